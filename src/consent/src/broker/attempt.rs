//! A call enters the broker, so that it is never asked or applied twice.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use protocol::{Resolution, Result, Signal, random_token};

use super::call::CallId;
use super::outcomes::{Outcome, SlotId, Waiter, Yield};
use super::requests::{OpenRequest, Request, RequestDetails};
use super::{Broker, after};

pub enum Entered<'a, W> {
    /// The call was made before.
    Joined(Waiter),
    New(Attempt<'a, W>),
}

/// A new call, until it ends or opens a request. If it is dropped before that, the calls that
/// joined it are told that it was withdrawn.
pub struct Attempt<'a, W> {
    broker: &'a Broker<W>,
    call: &'a CallId,
    yields: Yield,
    /// Only a call with a request id has a slot before it asks, and can be joined that early.
    slot: Option<SlotId>,
}

impl<W> Broker<W> {
    /// For a caller that doesn't come back for an outcome. With `may_repeat`, this call still gets
    /// the outcome of an equal call.
    pub fn begin_job(&self, call: &CallId, may_repeat: bool) {
        let outcomes = &mut self.state.lock().outcomes;
        outcomes.forget_uncollected(&call.assistant, may_repeat.then_some(call));
    }

    pub fn enter<'a>(&'a self, call: &'a CallId, yields: Yield) -> Result<Entered<'a, W>> {
        let mut state = self.state.lock();
        let now = Timestamp::now();
        state.expire(now);
        if let Some(waiter) = state.join(call, now)? {
            return Ok(Entered::Joined(waiter));
        }
        let mut slot = None;
        if call.has_request_id() {
            slot = Some(state.outcomes.issue(call, yields)?);
            self.deadline_added.notify_one();
        }
        Ok(Entered::New(Attempt {
            broker: self,
            call,
            yields,
            slot,
        }))
    }
}

impl<W> Attempt<'_, W> {
    /// Ends a call that didn't ask. A repeat of a failed call or of a read is tried anew.
    /// `outcome` runs only if a repeat could want it.
    pub fn end(mut self, outcome: impl FnOnce() -> Outcome) {
        let Some(slot) = self.slot.take() else {
            return;
        };
        let outcome = outcome();
        let is_kept = outcome.result.is_ok() && self.yields != Yield::Read;
        let outcomes = &mut self.broker.state.lock().outcomes;
        outcomes.settle(slot, outcome);
        if !is_kept {
            outcomes.forget(slot);
        }
    }

    /// Opens a request. Without a `timeout` it never expires.
    pub fn ask(&mut self, details: RequestDetails<W>, timeout: Option<Duration>) -> Result<Waiter> {
        let id = random_token(8)?;
        let now = Timestamp::now();
        let call = self.call;
        let mut state = self.broker.state.lock();
        // The same call may have been planned at the same time, and have asked first.
        if self.slot.is_none()
            && let Some(waiter) = state.join(call, now)?
        {
            return Ok(waiter);
        }
        state.check_owner_lasts(call)?;
        state.check_room(call, details.bytes)?;
        let slot = match self.slot.take() {
            Some(slot) => slot,
            None => state.outcomes.issue(call, self.yields)?,
        };
        let Some(waiter) = state.outcomes.begin_waiting(slot, &id) else {
            return Err(Resolution::Withdrawn.refusal());
        };
        let request = Request {
            id: id.clone(),
            call: call.clone(),
            expires_at: timeout.map(|timeout| after(now, timeout)),
            details,
            slot,
        };
        state.requests.push(OpenRequest {
            request: Arc::new(request),
            askers: HashSet::from([call.connection.name.clone()]),
        });
        let _ = state.signals.send(Signal::Requested(id));
        self.broker.deadline_added.notify_one();
        self.broker.request_opened.notify_one();
        Ok(waiter)
    }
}

impl<W> Drop for Attempt<'_, W> {
    fn drop(&mut self) {
        if let Some(slot) = self.slot {
            let outcomes = &mut self.broker.state.lock().outcomes;
            outcomes.settle(slot, Outcome::of(Resolution::Withdrawn));
            outcomes.forget(slot);
        }
    }
}
