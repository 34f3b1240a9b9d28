//! A request while the user's answer is acted on.

use std::sync::Arc;

use protocol::{Amendments, Decision, Error, ErrorKind, Resolution, Result, Settings};
use serde_json::Value;

use super::Broker;
use super::outcomes::Outcome;
use super::requests::{Request, no_such_request};
use crate::approved::{Approved, Proposal};
use crate::connection::Connection;

/// The part of a request's work that the user was shown.
pub trait Shows {
    type Plan: Proposal;

    fn shown(&self) -> Option<&Self::Plan>;
}

type Amended<W> = <<W as Shows>::Plan as Proposal>::Amended;
type ApprovedPlan<W> = Approved<<W as Shows>::Plan>;

/// No longer open to other answers. Dropped before [`Self::settle`], it is withdrawn, so no caller
/// waits for ever.
pub struct Answering<'a, W> {
    broker: &'a Broker<W>,
    pub request: Arc<Request<W>>,
    decision: Decision,
    amendments: Option<Amendments>,
    is_settled: bool,
}

impl<W> Broker<W> {
    /// `accept` may refuse amendments, or tell that they leave nothing to do, which makes the answer a no.
    pub fn answer(
        &self,
        id: &str,
        answerer: &Connection,
        (decision, amendments): (Decision, Option<Amendments>),
        settings: &Settings,
        accept: impl FnOnce(&W, &Amendments) -> Result<bool>,
    ) -> Result<Answering<'_, W>> {
        let request = self.request(id)?;
        let accepted = check_offered(decision, &request.decisions(settings)).and_then(|()| {
            amendments
                .as_ref()
                .map_or(Ok(true), |given| accept(&request.details.work, given))
        });
        let mut state = self.state.lock();
        let position = state
            .requests
            .iter()
            .position(|open| open.request.id == id)
            .ok_or_else(no_such_request)?;
        if state.requests[position].askers.contains(&answerer.name) {
            return Err(ErrorKind::Forbidden
                .because("a caller can't answer its own request. Wait for the user."));
        }
        let decision = if accepted? { decision } else { Decision::Deny };
        state.requests.remove(position);
        Ok(Answering {
            broker: self,
            request,
            decision,
            amendments,
            is_settled: false,
        })
    }
}

impl<W> Answering<'_, W> {
    pub fn decision(&self) -> Decision {
        self.decision
    }

    /// For the audit entry.
    pub fn reason(&self) -> String {
        format!("user:{}", self.decision)
    }

    pub fn settle(mut self, resolution: Resolution, result: Result<Value>) {
        self.is_settled = true;
        self.broker.state.lock().resolve(
            &self.request,
            resolution,
            Outcome {
                result,
                decision: self.reason(),
            },
        );
    }
}

impl<W: Shows> Answering<'_, W> {
    /// Approves `plan` if the answer is a yes and it is what was shown, with the user's amendments
    /// made.
    pub fn approve(&self, mut plan: W::Plan) -> Result<(ApprovedPlan<W>, Option<Amended<W>>)> {
        let shown = self
            .request
            .details
            .work
            .shown()
            .filter(|_| self.decision != Decision::Deny);
        let shown = shown.ok_or_else(|| Resolution::Denied.refusal())?;
        plan.check_is_as_shown(shown)?;
        let amended = self
            .amendments
            .as_ref()
            .map(|amendments| plan.amend(shown, amendments))
            .transpose()?;
        Ok((Approved::new(plan, self.reason()), amended))
    }
}

impl<W> Drop for Answering<'_, W> {
    fn drop(&mut self) {
        if !self.is_settled {
            let withdrawn = Resolution::Withdrawn;
            self.broker
                .state
                .lock()
                .resolve(&self.request, withdrawn, Outcome::of(withdrawn));
        }
    }
}

fn check_offered(decision: Decision, offered: &[Decision]) -> Result<()> {
    if offered.contains(&decision) {
        return Ok(());
    }
    let names: Vec<String> = offered.iter().map(Decision::to_string).collect();
    Err(Error::invalid(format!(
        "{decision} is not on offer here. Use one of: {}.",
        names.join(", ")
    )))
}
