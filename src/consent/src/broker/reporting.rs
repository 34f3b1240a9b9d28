//! Each request's outcome gets into the log once: by the call that waits for it, or else by the
//! daemon.

use std::sync::Arc;

use super::call::CallId;
use super::outcomes::{Outcome, Waiter};
use super::requests::Request;
use super::{Broker, State};

pub struct EndedRequest<W> {
    pub request: Arc<Request<W>>,
    pub outcome: Outcome,
}

pub struct Collected<W> {
    /// False if the caller has gone. The outcome is then still owed.
    pub is_given: bool,
    pub report: Report<W>,
}

/// What the log lacks when a call gets its outcome.
pub enum Report<W> {
    /// The outcome of this request is not in the log yet.
    Due(Arc<Request<W>>),
    /// The daemon has logged the outcome for this very connection, which now comes to collect it.
    MadeForThisCaller,
    /// The outcome is in the log, and this call repeats the one that is logged.
    Repeat,
}

impl<W> Broker<W> {
    /// To be called once `waiter` has its outcome.
    pub fn collected(&self, call: &CallId, waiter: Waiter) -> Collected<W> {
        let mut state = self.state.lock();
        let report = state.claim_report(call, &waiter);
        let is_given = !call.connection.is_gone();
        if is_given {
            state.outcomes.note_given(waiter.slot, call);
        }
        Collected { is_given, report }
    }

    /// The ended requests that no call waits for. The caller must log them.
    pub fn take_unreported(&self) -> Vec<EndedRequest<W>> {
        let state = &mut *self.state.lock();
        let is_unheard =
            |ended: &mut EndedRequest<W>| !state.outcomes.has_waiters(ended.request.slot);
        let unheard: Vec<_> = state.unreported.extract_if(.., is_unheard).collect();
        for EndedRequest { request, .. } in &unheard {
            let connection = &request.call.connection.name;
            state.outcomes.set_reported_for(request.slot, connection);
        }
        unheard
    }
}

impl<W> State<W> {
    fn claim_report(&mut self, call: &CallId, waiter: &Waiter) -> Report<W> {
        let is_awaited = |ended: &EndedRequest<W>| ended.request.slot == waiter.slot;
        if let Some(position) = self.unreported.iter().position(is_awaited) {
            return Report::Due(self.unreported.remove(position).request);
        }
        match self.outcomes.take_reported_for(waiter.slot) {
            Some(connection) if connection == call.connection.name => Report::MadeForThisCaller,
            _ => Report::Repeat,
        }
    }
}
