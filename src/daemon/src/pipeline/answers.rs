//! Showing open requests to the user, and acting on their answers.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use consent::{Connection, Request, RequestDetails};
use protocol::{
    Amendments, Answer, AnswerOutcome, Decided, Decision, DescribedRequest, Error, ErrorKind,
    OpenRequest, OpenRequests, Resolution, Result, VaultPath, parse_object, text, to_json,
};
use serde_json::Value;
use vault::{Detail, Previewer, View, chains};

use super::serve::{Begun, serve};
use super::session::user;
use crate::audit::{Record, outcome_name};
use crate::permissions::remember;
use crate::service::{Service, Work};

/// A list waits no longer for a vault. Showing a request and allowing it both look again whether it
/// is hidden.
const LIST_PATIENCE: Duration = Duration::from_secs(2);

type Given = (String, Decision, Option<Amendments>);

pub async fn list_requests(
    service: &Arc<Service>,
    connection: Arc<Connection>,
) -> Result<OpenRequests> {
    service
        .blocking(move |service| service.assistants.check_user(&connection))
        .await??;
    let _ = tokio::time::timeout(LIST_PATIENCE, service.blocking(withdraw_hidden)).await;
    let outlines = |service: &Service| {
        service
            .broker
            .requests()
            .iter()
            .map(|it| outline(service, it))
            .collect()
    };
    Ok(OpenRequests {
        requests: service.blocking(outlines).await?,
    })
}

/// It hands out note text, so it is audited.
pub async fn describe_request(
    service: &Arc<Service>,
    connection: Arc<Connection>,
    id: String,
) -> Result<String> {
    serve(service, connection.clone(), move |service, record| {
        record.entry.action = "describe_request".to_owned();
        user(service, connection, record)?;
        let request = still_visible(service, &id)?;
        describe(record, &request);
        let mut files = Vec::new();
        if let Some(plan) = &request.details.work.plan {
            let mut previewer = Previewer::new(Detail::Full, |revision| {
                plan.contents.get(&revision).cloned()
            });
            let listed = chains(&plan.steps)
                .into_iter()
                .filter(|chain| !chain.is_implied);
            files.extend(listed.map(|chain| previewer.file(&chain)));
        }
        Ok(Begun::Done(to_json(&DescribedRequest {
            request: outline(service, &request),
            files,
        })))
    })
    .await
}

pub async fn answer(
    service: &Arc<Service>,
    answerer: Arc<Connection>,
    id: String,
    decision: String,
) -> Result<()> {
    let unknown = move |name: &str| {
        Error::invalid(format!("\"{}\" is no decision.", text::shorten(name, 80)))
    };
    answering(service, answerer, move || {
        Ok((id, decision.parse().map_err(|_| unknown(&decision))?, None))
    })
    .await
    .map(drop)
}

pub async fn answer_with_edits(
    service: &Arc<Service>,
    answerer: Arc<Connection>,
    id: String,
    json: String,
) -> Result<()> {
    answering(service, answerer, move || {
        Ok((id, Decision::Once, Some(parse_object(&json)?)))
    })
    .await
    .map(drop)
}

pub async fn decide(
    service: &Arc<Service>,
    answerer: Arc<Connection>,
    json: String,
) -> Result<String> {
    answering(service, answerer, move || {
        let Answer {
            id,
            decision,
            files,
        } = parse_object(&json)?;
        let amendments = files.filter(|files| !files.is_empty() && decision != Decision::Deny);
        if amendments.is_some() && decision != Decision::Once {
            return Err(Error::invalid("\"files\" go only with the decision once."));
        }
        Ok((id, decision, amendments.map(|files| Amendments { files })))
    })
    .await
}

/// Withdraws the requests that their assistant could no longer make, since a note or the vault is
/// now hidden from it.
pub fn withdraw_hidden(service: &Service) {
    let hidden = service
        .broker
        .requests()
        .into_iter()
        .filter(|request| is_hidden(service, request).unwrap_or(false));
    let ids: Vec<String> = hidden.map(|request| request.id.clone()).collect();
    service
        .broker
        .end_where(|_| false, |request| ids.contains(&request.id));
}

/// Fails while the rules can't be read.
fn still_visible(service: &Service, id: &str) -> Result<Arc<Request<Work>>> {
    if is_hidden(service, &service.broker.request(id)?)? {
        service
            .broker
            .end_where(|_| false, |request| request.id == id);
    }
    service.broker.request(id)
}

fn is_hidden(service: &Service, request: &Arc<Request<Work>>) -> Result<bool> {
    let Request { call, details, .. } = &**request;
    let loaded = service.loaded();
    let Ok(caller) = service
        .assistants
        .caller(call.connection.clone(), &call.assistant)
    else {
        return Ok(true);
    };
    let Some(key) = &details.vault else {
        return Ok(false);
    };
    let Ok(host) = loaded.host(&caller.principal, Some(&key.name)) else {
        return Ok(true);
    };
    let source = host.source.clone();
    let share = caller.shares.in_vault(&host.name);
    let request = request.clone();
    let look = move || Ok(is_hidden_in(&source.open()?.view(share), &request.details));
    let silent =
        || Err(ErrorKind::Busy.because("the disk of this request's vault does not answer."));
    disk::unless_stalled(host.source.location(), look).unwrap_or_else(silent)
}

fn is_hidden_in(view: &View, details: &RequestDetails<Work>) -> bool {
    let is_gone = |path: &VaultPath| {
        (view.hides(path, false) || view.hides(path, true)) && matches!(view.locate(path), Ok(None))
    };
    match &details.work.plan {
        Some(plan) => chains(&plan.steps)
            .iter()
            .any(|chain| !chain.is_implied && !chain.is_unseen && chain.is_hidden(view)),
        None => details.paths.iter().any(is_gone),
    }
}

/// Returns once an allowed change is on disk, or has failed.
async fn answering(
    service: &Arc<Service>,
    answerer: Arc<Connection>,
    parse: impl FnOnce() -> Result<Given> + Send + 'static,
) -> Result<String> {
    serve(service, answerer.clone(), move |service, record| {
        record.entry.action = "answer".to_owned();
        user(service, answerer.clone(), record)?;
        let (id, decision, amendments) = parse()?;
        // A no need not wait for the vault. With that out of reach, a yes fails later, with the
        // cause.
        if decision != Decision::Deny {
            let _ = still_visible(service, &id);
        }
        let accept = |work: &Work, amendments: &Amendments| match &work.plan {
            Some(plan) => plan.check_amendments(amendments),
            None => Err(Error::invalid(
                "this request has no files to amend. Use Answer.",
            )),
        };
        let answer = service.broker.answer(
            &id,
            &answerer,
            (decision, amendments),
            service.loaded().settings(),
            accept,
        )?;
        let request = answer.request.clone();
        let decision = answer.decision();
        let remembered = remember(service, &request, decision);
        let (resolution, result) = match &remembered {
            _ if decision == Decision::Deny => {
                (Resolution::Denied, Err(Resolution::Denied.refusal()))
            }
            Err(error) => (Resolution::Withdrawn, Err(error.clone())),
            Ok(()) => (
                Resolution::Allowed,
                (request.details.work.on_yes)(service, &answer),
            ),
        };
        // The caller may never come back for its outcome, so this entry tells of it too.
        describe(record, &request);
        record.entry.subject = format!("{}: {}", request.details.action, outcome_name(&result));
        record.entry.decision = answer.reason();
        let decided = decided(resolution, &result);
        answer.settle(resolution, result);
        remembered.map(|()| Begun::Done(to_json(&decided)))
    })
    .await
}

fn decided(resolution: Resolution, result: &Result<Value>) -> Decided {
    let run = result
        .as_ref()
        .ok()
        .and_then(|reply| reply["run"].as_str())
        .map(str::to_owned);
    match result {
        Ok(_) => Decided {
            outcome: AnswerOutcome::Applied,
            error: None,
            run,
        },
        Err(error) if resolution == Resolution::Denied && error.kind == ErrorKind::Denied => {
            Decided {
                outcome: AnswerOutcome::Denied,
                error: None,
                run,
            }
        }
        Err(error) => Decided {
            outcome: AnswerOutcome::Failed,
            error: Some(error.to_string()),
            run,
        },
    }
}

fn describe(record: &mut Record, request: &Request<Work>) {
    record.describe_plan(&request.details.paths);
    record.entry.vault = request
        .details
        .vault
        .as_ref()
        .map(|vault| vault.name.clone())
        .unwrap_or_default();
}

fn outline(service: &Service, request: &Request<Work>) -> OpenRequest {
    let Request {
        id,
        call,
        expires_at,
        details,
        ..
    } = request;
    let decisions = request.decisions(service.loaded().settings());
    OpenRequest {
        id: id.clone(),
        action: details.action.to_owned(),
        effects: Vec::from_iter(
            details
                .needs
                .iter()
                .map(|need| need.effect)
                .collect::<BTreeSet<_>>(),
        ),
        summary: text::printable_line(&details.summary),
        paths: details.paths.clone(),
        caller: call.connection.name.clone(),
        program: call.connection.program().to_owned(),
        assistant: call.assistant.name.clone(),
        vault: details.vault.as_ref().map(|vault| vault.name.clone()),
        warnings: details
            .warnings
            .iter()
            .map(|warning| text::printable_line(warning))
            .collect(),
        expires_at: *expires_at,
        folder: request
            .folder_offer()
            .filter(|_| decisions.contains(&Decision::Folder)),
        decisions,
    }
}
