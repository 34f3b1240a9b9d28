//! Open requests, from asking until they are answered, withdrawn or expire.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use protocol::{
    Decision, ErrorKind, FolderOffer, Resolution, Result, Settings, Signal, VaultPath, limits,
    random_token,
};

use super::call::CallId;
use super::outcomes::{Attempt, Outcome, Waiter};
use super::{Broker, Owner, State, after};
use crate::decide::{folder_offer, offered};
use crate::grant::VaultKey;
use crate::need::Need;

/// What the user is asked about.
pub struct RequestDetails<W> {
    pub action: &'static str,
    pub needs: Vec<Need>,
    pub summary: String,
    pub paths: Vec<VaultPath>,
    pub warnings: Vec<String>,
    pub vault: Option<VaultKey>,
    /// What it counts for against the limit of all open requests.
    pub bytes: usize,
    pub work: W,
}

pub struct Request<W> {
    pub id: String,
    pub call: CallId,
    pub expires_at: Option<Timestamp>,
    pub details: RequestDetails<W>,
    pub(super) slot: u64,
}

pub(super) struct OpenRequest<W> {
    pub request: Arc<Request<W>>,
    /// The connections that have made this call. None of them may answer.
    pub askers: HashSet<String>,
}

impl<W> Request<W> {
    /// By the settings as they are now, so that paranoid mode binds requests that were open before
    /// it.
    pub fn decisions(&self, settings: &Settings) -> Vec<Decision> {
        offered(&self.details.needs, settings, self.call.run().is_some())
    }

    pub fn folder_offer(&self) -> Option<FolderOffer> {
        folder_offer(&self.details.needs)
    }
}

impl<W> Attempt<'_, W> {
    /// Opens a request. Without a `timeout` it waits without end.
    pub fn ask(
        &mut self,
        details: RequestDetails<W>,
        is_permission: bool,
        timeout: Option<Duration>,
    ) -> Result<Waiter> {
        let id = random_token(8)?;
        let now = Timestamp::now();
        let call = self.call;
        let mut state = self.broker.state.lock();
        // The same call may have been planned at the same time.
        if self.slot.is_none()
            && let Some(waiter) = state.join(call, now)?
        {
            return Ok(waiter);
        }
        state.check_owner(call)?;
        state.check_room(&call.owner, details.bytes)?;
        let slot = self
            .slot
            .take()
            .map_or_else(|| state.outcomes.issue(call), Ok)?;
        let waiter = state
            .outcomes
            .mark(slot, true, is_permission)
            .ok_or_else(|| Resolution::Withdrawn.refusal())?;
        let expires_at = timeout.map(|timeout| after(now, timeout));
        let request = Arc::new(Request {
            id: id.clone(),
            call: call.clone(),
            expires_at,
            details,
            slot,
        });
        state.requests.push(OpenRequest {
            request,
            askers: HashSet::from([call.connection.name.clone()]),
        });
        let _ = state.signals.send(Signal::Requested(id));
        self.broker.deadline_added.notify_one();
        self.broker.request_opened.notify_one();
        Ok(waiter)
    }
}

impl<W> Broker<W> {
    /// Oldest first.
    pub fn requests(&self) -> Vec<Arc<Request<W>>> {
        let mut state = self.state.lock();
        state.expire(Timestamp::now());
        state
            .requests
            .iter()
            .map(|open| open.request.clone())
            .collect()
    }

    pub fn request(&self, id: &str) -> Result<Arc<Request<W>>> {
        self.requests()
            .into_iter()
            .find(|request| request.id == id)
            .ok_or_else(no_such_request)
    }

    /// Withdraws the request that has the call's request id or, if that names none, all of its
    /// owner's.
    pub fn cancel(&self, call: &CallId) -> usize {
        let mut state = self.state.lock();
        let named = state
            .outcomes
            .slot_of(call)
            .filter(|_| call.has_request_id());
        state.close(Resolution::Withdrawn, |request| {
            match (named, &call.owner) {
                (Some(slot), _) => request.slot == slot,
                (None, Owner::Assistant(assistant)) => request.call.assistant == *assistant,
                (None, owner) => request.call.owner == *owner,
            }
        })
    }
}

impl<W> State<W> {
    /// Ends requests without a yes, and counts them.
    pub(super) fn close(
        &mut self,
        resolution: Resolution,
        ends: impl Fn(&Request<W>) -> bool,
    ) -> usize {
        let ended: Vec<OpenRequest<W>> = self
            .requests
            .extract_if(.., |open| ends(&open.request))
            .collect();
        ended
            .iter()
            .for_each(|open| self.resolve(&open.request, resolution, Outcome::of(resolution)));
        ended.len()
    }

    pub(super) fn join(&mut self, call: &CallId, now: Timestamp) -> Result<Option<Waiter>> {
        let waiter = self.outcomes.join(call, now)?;
        let slot = waiter.as_ref().map(Waiter::slot);
        if let Some(open) = self
            .requests
            .iter_mut()
            .find(|open| Some(open.request.slot) == slot)
        {
            open.askers.insert(call.connection.name.clone());
        }
        Ok(waiter)
    }

    pub(super) fn resolve(
        &mut self,
        request: &Request<W>,
        resolution: Resolution,
        outcome: Outcome,
    ) {
        let _ = self
            .signals
            .send(Signal::Resolved(request.id.clone(), resolution));
        self.outcomes.settle(request.slot, outcome);
    }

    fn check_owner(&self, call: &CallId) -> Result<()> {
        let has_ended = match &call.owner {
            Owner::Run(run) => !self.runs.contains_key(run),
            Owner::Assistant(_) => false,
            Owner::Connection(_) => call.connection.is_gone() && !call.has_request_id(),
        };
        if has_ended {
            Err(Resolution::Withdrawn.refusal())
        } else {
            Ok(())
        }
    }

    /// A plan that is over the limit by itself, like an edit of a huge note, is let in while no
    /// other is open.
    fn check_room(&self, owner: &Owner, bytes: usize) -> Result<()> {
        let requests = self.requests.iter().map(|open| &open.request);
        let own = requests
            .clone()
            .filter(|request| request.call.owner == *owner)
            .count();
        let used: usize = requests.map(|request| request.details.bytes).sum();
        let is_full = self.requests.len() >= limits::OPEN_REQUESTS
            || used + bytes > limits::OPEN_REQUEST_BYTES;
        if own >= limits::OPEN_REQUESTS_PER_OWNER || (is_full && !self.requests.is_empty()) {
            return Err(ErrorKind::Busy
                .because("too many requests wait for the user. Wait for answers, or cancel."));
        }
        Ok(())
    }
}

pub(super) fn no_such_request() -> protocol::Error {
    ErrorKind::NotFound
        .because("no such request is open. It may have been answered, withdrawn or have expired.")
}
