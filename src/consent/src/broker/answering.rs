//! A request while its answer is acted on.

use std::sync::Arc;

use protocol::{Amendments, Decision, Error, ErrorKind, Hint, Resolution, Result, Settings};
use serde_json::Value;

use super::outcomes::Outcome;
use super::requests::Request;
use super::{Broker, State};
use crate::approved::{Approved, Proposal};
use crate::connection::Connection;
use crate::decide::{Policy, Verdict};

/// The part of a request's work that the user was shown.
pub trait Shows {
    type Plan: Proposal;

    fn shown(&self) -> Option<&Self::Plan>;

    /// Refuses amendments that don't fit. Gives false if they leave nothing to do.
    fn check_amendments(&self, amendments: &Amendments) -> Result<bool>;
}

type Amended<W> = <<W as Shows>::Plan as Proposal>::Amended;
type ApprovedPlan<W> = Approved<<W as Shows>::Plan>;

pub struct UsersAnswer {
    /// The request's id.
    pub id: String,
    pub decision: Decision,
    pub amendments: Option<Amendments>,
}

/// A request that is no longer open to other answers. If it is dropped before [`Self::settle`], it
/// is withdrawn, so that no caller waits for ever.
pub struct Answering<'a, W> {
    broker: &'a Broker<W>,
    pub request: Arc<Request<W>>,
    decision: Decision,
    amendments: Option<Amendments>,
    /// Who or what decided, for the log.
    reason: String,
    is_settled: bool,
}

impl<W: Shows> Broker<W> {
    /// An answer that is refused leaves the request open.
    pub fn answer(
        &self,
        answer: UsersAnswer,
        answerer: &Connection,
        settings: &Settings,
    ) -> Result<Answering<'_, W>> {
        let request = self.request(&answer.id)?;
        // Checking amendments can take long, so it happens before the lock is taken.
        let decision = decision_meant(&answer, &request, settings);
        let mut state = self.state.lock();
        let position = state.position_of(&answer.id)?;
        if state.requests[position].askers.contains(&answerer.name) {
            let fact = "a caller can't answer its own request.";
            return Err(ErrorKind::Forbidden.because(fact).hint(Hint::WaitForUser));
        }
        let decision = decision?;
        Ok(Answering {
            broker: self,
            request: state.take_to_answer(position),
            decision,
            amendments: answer.amendments,
            reason: format!("user:{decision}"),
            is_settled: false,
        })
    }

    /// Says yes to an open request that the grants have come to cover. `policy` is that of the
    /// request's call. Gives `None` if the request still needs the user, or has ended.
    pub fn answer_by_grants(
        &self,
        request: &Request<W>,
        policy: &Policy,
    ) -> Option<Answering<'_, W>> {
        let Verdict::Allow(reason) = policy.decide(&request.details.needs) else {
            return None;
        };
        let mut state = self.state.lock();
        let position = state.position_of(&request.id).ok()?;
        Some(Answering {
            broker: self,
            request: state.take_to_answer(position),
            decision: Decision::Once,
            amendments: None,
            reason,
            is_settled: false,
        })
    }
}

impl<W> State<W> {
    fn take_to_answer(&mut self, position: usize) -> Arc<Request<W>> {
        let request = self.requests.remove(position).request;
        self.keep_task_open(&request.call);
        request
    }
}

impl<W> Answering<'_, W> {
    pub fn decision(&self) -> Decision {
        self.decision
    }

    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Gives the calls that wait their outcome.
    pub fn settle(mut self, resolution: Resolution, result: Result<Value>) {
        self.is_settled = true;
        let outcome = Outcome {
            result,
            decision: self.reason.clone(),
        };
        let mut state = self.broker.state.lock();
        state.resolve(&self.request, resolution, outcome);
    }
}

impl<W: Shows> Answering<'_, W> {
    /// Approves `plan` if the answer is a yes, and the plan is the one that was shown. The user's
    /// amendments are made here.
    pub fn approve(&self, mut plan: W::Plan) -> Result<(ApprovedPlan<W>, Option<Amended<W>>)> {
        let shown = match self.request.details.work.shown() {
            Some(shown) if self.decision != Decision::Deny => shown,
            _ => return Err(Resolution::Denied.refusal()),
        };
        plan.check_is_as_shown(shown)?;
        let amended = match &self.amendments {
            Some(amendments) => Some(plan.amend(shown, amendments)?),
            None => None,
        };
        Ok((Approved::new(plan, self.reason.clone()), amended))
    }
}

impl<W> Drop for Answering<'_, W> {
    fn drop(&mut self) {
        if !self.is_settled {
            let withdrawn = Resolution::Withdrawn;
            let mut state = self.broker.state.lock();
            state.resolve(&self.request, withdrawn, Outcome::of(withdrawn));
            state.request_closed.notify_one();
        }
    }
}

/// A yes whose amendments leave nothing to do is a no.
fn decision_meant<W: Shows>(
    answer: &UsersAnswer,
    request: &Request<W>,
    settings: &Settings,
) -> Result<Decision> {
    check_offered(answer.decision, &request.decisions(settings))?;
    if let Some(amendments) = &answer.amendments
        && !request.details.work.check_amendments(amendments)?
    {
        return Ok(Decision::Deny);
    }
    Ok(answer.decision)
}

fn check_offered(decision: Decision, offered: &[Decision]) -> Result<()> {
    if offered.contains(&decision) {
        return Ok(());
    }
    let names: Vec<String> = offered.iter().map(Decision::to_string).collect();
    let hint = Hint::UseOneOf {
        choices: names.join(", "),
    };
    Err(Error::invalid(format!("{decision} is not on offer here.")).hint(hint))
}
