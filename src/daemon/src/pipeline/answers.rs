//! Acting on the user's answers.

use std::sync::Arc;

use consent::{Connection, Grant, Policy, Reach, Request, UsersAnswer, only_edits_notes};
use protocol::{
    Amendments, Answer, AnswerOutcome, Decided, Decision, Error, Resolution, Result, parse_object,
    text, to_json,
};
use serde_json::Value;
use tokio::sync::oneshot;

use super::hidden::still_visible;
use super::once::Begun;
use super::serve::serve;
use super::session::user;
use crate::audit::{Record, outcome_name};
use crate::permissions;
use crate::service::{Service, Work, Yes};

const DECISION_CHARS: usize = 80;

/// The method `Answer`.
pub async fn answer(
    service: &Arc<Service>,
    answerer: Arc<Connection>,
    id: String,
    decision: String,
) -> Result<()> {
    let parse = move || {
        let Ok(decision) = decision.parse() else {
            let name = text::shorten(&decision, DECISION_CHARS);
            return Err(Error::invalid(format!("\"{name}\" is no decision.")));
        };
        Ok(UsersAnswer {
            id,
            decision,
            amendments: None,
        })
    };
    act_on_answer(service, answerer, parse).await.map(drop)
}

/// The method `Decide`, which can also amend the change, and tells how it went.
pub async fn decide(
    service: &Arc<Service>,
    answerer: Arc<Connection>,
    json: String,
) -> Result<String> {
    let parse = move || {
        let answer: Answer = parse_object(&json)?;
        let files = answer.files.unwrap_or_default();
        let amendments = match answer.decision {
            _ if files.is_empty() => None,
            Decision::Deny => None,
            Decision::Once => Some(Amendments { files }),
            _ => return Err(Error::invalid("\"files\" go only with the decision once.")),
        };
        Ok(UsersAnswer {
            id: answer.id,
            decision: answer.decision,
            amendments,
        })
    };
    act_on_answer(service, answerer, parse).await
}

/// Returns once all that the answer allows is on disk, or has failed.
async fn act_on_answer(
    service: &Arc<Service>,
    answerer: Arc<Connection>,
    parse: impl FnOnce() -> Result<UsersAnswer> + Send + 'static,
) -> Result<String> {
    let (tell_granted, mut granted) = oneshot::channel();
    let reply = serve(service, answerer.clone(), move |service, record| {
        record.entry.action = "answer".to_owned();
        user(service, answerer.clone(), record)?;
        let (decided, grants) = settle_answered(service, parse()?, &answerer, record)?;
        let _ = tell_granted.send(grants);
        Ok(Begun::Done(to_json(&decided)))
    })
    .await?;

    // A lasting yes also settles the other open requests that it covers, oldest first. Each takes a
    // trip of its own, as the call that it belongs to would.
    let granted: Arc<[Grant]> = granted.try_recv().unwrap_or_default().into();
    for request in service.broker.requests() {
        if granted.iter().any(|grant| request.is_helped_by(grant)) {
            let granted = granted.clone();
            let settling = move |service: &Service| settle_if_covered(service, &request, &granted);
            let _ = service.blocking(settling).await;
        }
    }
    Ok(reply)
}

/// Also gives the grants that the answer has made.
fn settle_answered(
    service: &Service,
    answer: UsersAnswer,
    answerer: &Connection,
    record: &mut Record,
) -> Result<(Decided, Vec<Grant>)> {
    // A no need not wait for the vault. If the vault is out of reach, a yes fails later, with the
    // cause.
    if answer.decision != Decision::Deny {
        let _ = still_visible(service, &answer.id);
    }
    let loaded = service.loaded();
    let answering = service.broker.answer(answer, answerer, loaded.settings())?;
    let request = answering.request.clone();
    let granted = permissions::remember(service, &request, answering.decision());
    let (resolution, result) = match (answering.decision(), &granted) {
        (Decision::Deny, _) => (Resolution::Denied, Err(Resolution::Denied.refusal())),
        (_, Err(unsaved)) => (Resolution::Withdrawn, Err(unsaved.clone())),
        (_, Ok(_)) => (Resolution::Allowed, carry_out(service, &answering)),
    };

    record.describe_request(&request);
    record.entry.subject = format!("{}: {}", request.details.action, outcome_name(&result));
    record.entry.decision = answering.reason().to_owned();
    let decided = decided(resolution, &result);
    answering.settle(resolution, result);
    Ok((decided, granted?))
}

fn settle_if_covered(service: &Service, request: &Request<Work>, granted: &[Grant]) -> Result<()> {
    still_visible(service, &request.id)?;
    let loaded = service.loaded();
    let principal = service.assistants.caller_of(&request.call)?.principal;
    let mut grants = service.grants_of(&principal, &loaded);
    // Only the open vault can tell whether a `here` grant is still for the note of that name. That
    // is sure for a grant that was just made, unless the request moves or deletes something.
    let only_edits = only_edits_notes(&request.details.needs);
    let is_new = |grant: &Grant| granted.iter().any(|new| new.id == grant.id);
    grants.retain(|grant| grant.reach != Reach::Here || (only_edits && is_new(grant)));
    let policy = Policy {
        settings: loaded.settings(),
        principal: &principal,
        grants: &grants,
        origin: request.origin(),
    };
    if let Some(yes) = service.broker.answer_by_grants(request, &policy) {
        let result = carry_out(service, &yes);
        yes.settle(Resolution::Allowed, result);
        service.log_ended_requests();
    }
    Ok(())
}

fn carry_out(service: &Service, yes: &Yes) -> Result<Value> {
    let work = &yes.request.details.work;
    (work.on_yes)(service, yes, &mut work.record.lock())
}

fn decided(resolution: Resolution, result: &Result<Value>) -> Decided {
    let mut decided = Decided {
        outcome: AnswerOutcome::Applied,
        error: None,
        run: None,
    };
    match result {
        Ok(reply) => decided.run = reply["run"].as_str().map(str::to_owned),
        Err(_) if resolution == Resolution::Denied => decided.outcome = AnswerOutcome::Denied,
        Err(error) => {
            decided.outcome = AnswerOutcome::Failed;
            decided.error = Some(error.to_string());
        }
    }
    decided
}
