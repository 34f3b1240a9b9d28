//! Open requests, until they are answered, are withdrawn or expire.

use std::collections::HashSet;
use std::sync::Arc;

use jiff::Timestamp;
use protocol::{
    Decision, ErrorKind, Fact, FolderOffer, Grantable, Hint, Resolution, Result, Settings, Signal,
    VaultPath, limits,
};

use super::call::{CallId, Owner};
use super::outcomes::{Outcome, SlotId, Waiter};
use super::reporting::EndedRequest;
use super::{Broker, State};
use crate::decide::{folder_offer, offered};
use crate::grant::{Grant, Origin, Reach, VaultKey};
use crate::need::Need;

/// What the user is asked about.
pub struct RequestDetails<W> {
    pub action: &'static str,
    pub needs: Vec<Need>,
    pub summary: String,
    pub paths: Vec<VaultPath>,
    pub warnings: Vec<String>,
    pub vault: Option<VaultKey>,
    /// What the request counts for against the limit of all open requests.
    pub bytes: usize,
    pub work: W,
}

pub struct Request<W> {
    pub id: String,
    pub call: CallId,
    pub expires_at: Option<Timestamp>,
    pub details: RequestDetails<W>,
    pub(super) slot: SlotId,
}

pub(super) struct OpenRequest<W> {
    pub request: Arc<Request<W>>,
    /// The connections that have made this call. None of them may answer.
    pub askers: HashSet<String>,
}

impl<W> Request<W> {
    /// Follows the settings as they are now, so that paranoid mode also binds older requests.
    pub fn decisions(&self, settings: &Settings) -> Vec<Decision> {
        offered(&self.details.needs, settings, self.call.run().is_some())
    }

    pub fn folder_offer(&self) -> Option<FolderOffer> {
        folder_offer(&self.details.needs)
    }

    pub fn origin(&self) -> Origin<'_> {
        Origin {
            run: self.call.run(),
            connection: &self.call.connection.name,
            vault: self.details.vault.as_ref(),
        }
    }

    /// Whether a grant covers any of the request's needs.
    pub fn is_helped_by(&self, grant: &Grant) -> bool {
        let is_covered = |need| grant.covers(need, &self.call.assistant, self.origin());
        self.details.needs.iter().any(is_covered)
    }

    /// What a decision grants beyond this request. It may block, to learn the program's name.
    pub fn grants_for(&self, decision: Decision) -> Result<Vec<Grant>> {
        let Some(reach) = self.reach_of(decision) else {
            return Ok(Vec::new());
        };
        let folder = match reach {
            Reach::Folder => self.folder_offer(),
            _ => None,
        };
        let mut granted = Vec::new();
        for need in &self.details.needs {
            let is_by_subject =
                reach == Reach::Here || need.effect.grantable() != Grantable::Wholly;
            let subject = match &folder {
                Some(folder) => Some(format!("{}/", folder.path)),
                None if is_by_subject => need.subject.clone(),
                None => None,
            };
            granted.push((need.effect, subject));
        }
        granted.sort();
        granted.dedup();

        let program = self.call.connection.program();
        let origin = format!("request {} ({}) of {program}", self.id, self.details.action);
        let mut grants = Vec::new();
        for (effect, subject) in granted {
            grants.push(Grant {
                subject,
                reach: reach.clone(),
                only_adds: folder.as_ref().is_some_and(|folder| folder.only_adds),
                vault: self.details.vault.clone(),
                origin: origin.clone(),
                ..Grant::always(effect, self.call.assistant.clone())?
            });
        }
        Ok(grants)
    }

    fn reach_of(&self, decision: Decision) -> Option<Reach> {
        match decision {
            Decision::Once | Decision::Deny => None,
            Decision::Run => self.call.run().map(|run| Reach::Run(run.to_owned())),
            Decision::Session => Some(Reach::Session(self.call.connection.name.clone())),
            Decision::Here => Some(Reach::Here),
            Decision::Folder => Some(Reach::Folder),
            Decision::Always => Some(Reach::Always),
        }
    }
}

impl<W> Broker<W> {
    /// Oldest first.
    pub fn requests(&self) -> Vec<Arc<Request<W>>> {
        let mut state = self.state.lock();
        state.expire(Timestamp::now());
        let open = state.requests.iter();
        open.map(|open| open.request.clone()).collect()
    }

    pub fn request(&self, id: &str) -> Result<Arc<Request<W>>> {
        let mut state = self.state.lock();
        state.expire(Timestamp::now());
        let position = state.position_of(id)?;
        Ok(state.requests[position].request.clone())
    }

    /// Withdraws the request that has the call's request id. If there is no such request, it
    /// withdraws all requests of the call's owner. Gives their number.
    pub fn cancel(&self, call: &CallId) -> usize {
        let mut state = self.state.lock();
        if call.has_request_id()
            && let Some(slot) = state.outcomes.slot_of(call)
        {
            return state.withdraw(|request| request.slot == slot);
        }
        match call.owner() {
            // A named assistant also reaches the requests in its runs.
            Owner::Assistant(assistant) => {
                state.withdraw(|request| request.call.assistant == assistant)
            }
            owner => state.withdraw(|request| request.call.owner() == owner),
        }
    }
}

impl<W> State<W> {
    pub(super) fn position_of(&self, request_id: &str) -> Result<usize> {
        let has_id = |open: &OpenRequest<W>| open.request.id == request_id;
        let position = self.requests.iter().position(has_id);
        position.ok_or_else(|| ErrorKind::NotFound.of(Fact::NoSuchRequest))
    }

    pub(super) fn withdraw(&mut self, ends: impl Fn(&Request<W>) -> bool) -> usize {
        let withdrawn = Resolution::Withdrawn;
        self.close(withdrawn, &Outcome::of(withdrawn), ends)
    }

    /// Ends requests that nobody has answered, and gives their number.
    pub(super) fn close(
        &mut self,
        resolution: Resolution,
        outcome: &Outcome,
        ends: impl Fn(&Request<W>) -> bool,
    ) -> usize {
        let ended: Vec<OpenRequest<W>> = self
            .requests
            .extract_if(.., |open| ends(&open.request))
            .collect();
        for open in &ended {
            self.resolve(&open.request, resolution, outcome.clone());
            self.request_closed.notify_one();
        }
        ended.len()
    }

    /// Every request ends here.
    pub(super) fn resolve(
        &mut self,
        request: &Arc<Request<W>>,
        resolution: Resolution,
        outcome: Outcome,
    ) {
        let signal = Signal::Resolved(request.id.clone(), resolution);
        let _ = self.signals.send(signal);
        self.keep_task_open(&request.call);
        self.outcomes.settle(request.slot, outcome.clone());
        self.unreported.push(EndedRequest {
            request: request.clone(),
            outcome,
        });
    }

    /// A call that joins an open request becomes one of its askers.
    pub(super) fn join(&mut self, call: &CallId, now: Timestamp) -> Result<Option<Waiter>> {
        let Some(waiter) = self.outcomes.join(call, now)? else {
            return Ok(None);
        };
        let is_joined = |open: &&mut OpenRequest<W>| open.request.slot == waiter.slot;
        if let Some(open) = self.requests.iter_mut().find(is_joined) {
            open.askers.insert(call.connection.name.clone());
        }
        Ok(Some(waiter))
    }

    /// The call's run or connection may have ended while the call was planned.
    pub(super) fn check_owner_lasts(&self, call: &CallId) -> Result<()> {
        let has_lost_its_run = call.run().is_some_and(|run| !self.runs.contains_key(run));
        let has_lost_its_connection = call.ends_with_its_connection() && call.connection.is_gone();
        if has_lost_its_run || has_lost_its_connection {
            return Err(Resolution::Withdrawn.refusal());
        }
        Ok(())
    }

    pub(super) fn check_room(&self, call: &CallId, bytes: usize) -> Result<()> {
        // A plan that is over the limit by itself, like an edit of a huge note, is let in alone.
        if self.requests.is_empty() {
            return Ok(());
        }
        let owner = call.owner();
        let mut of_this_owner = 0;
        let mut total_bytes = bytes;
        for OpenRequest { request, .. } in &self.requests {
            total_bytes += request.details.bytes;
            if request.call.owner() == owner {
                of_this_owner += 1;
            }
        }
        if of_this_owner >= limits::OPEN_REQUESTS_PER_OWNER
            || self.requests.len() >= limits::OPEN_REQUESTS
            || total_bytes > limits::OPEN_REQUEST_BYTES
        {
            let fact = "too many requests wait for the user.";
            return Err(ErrorKind::Busy.because(fact).hint(Hint::WaitForAnswers));
        }
        Ok(())
    }
}
