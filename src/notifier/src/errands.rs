//! What a button sets off. Each errand runs in a task of its own, so that Stop works while another
//! waits for a stalled vault.

use client::{Client, Failure, Outcome};
use protocol::calls::{Call, DescribeChanges, Stop, UndoChanges};
use protocol::{BUS_NAME, Decision, DescribedChanges, ErrorKind};
use serde_json::json;

use super::board::Topic;
use super::desktop;
use super::notice::{Notice, first_names};
use super::unasked::{Batch, Report};

/// What the user should learn of an errand.
pub enum Finding {
    Report(Report),
    Mention(Notice),
    Stopped(Batch),
    /// The button did nothing, for this reason.
    Failed(Topic, String),
}

/// Gives each request the same answer.
pub async fn answer(client: Client, requests: Vec<String>, decision: Decision) -> Option<Finding> {
    let mut gone = 0;
    let mut failures = Vec::new();
    for request in &requests {
        match client.decide(request, decision, Vec::new()).await {
            Ok(Outcome::Applied(_) | Outcome::Denied) => {}
            Ok(Outcome::Failed(error)) => failures.push(error),
            Err(Failure::Refused(error)) if error.kind == ErrorKind::NotFound => gone += 1,
            Err(failure) => {
                let topic = match &requests[..] {
                    [_] => Topic::Request(request.clone()),
                    _ => Topic::Queue(requests.clone()),
                };
                let remark = tr!("Your answer failed: {cause}", cause = cause(&failure));
                return Some(Finding::Failed(topic, remark));
            }
        }
    }
    if let Some(first) = failures.first() {
        let title = tr_count!(
            "The change failed",
            "{count} changes failed",
            failures.len()
        );
        let line = tr!(
            "You allowed it, but {cause}",
            cause = first.without_advice()
        );
        return Some(mention(&title, &line));
    }
    if gone < requests.len() {
        return None;
    }
    Some(mention(
        tr!("Your answer came too late"),
        tr!("The request had already expired, been withdrawn, or been answered elsewhere."),
    ))
}

pub async fn describe(client: Client, batch: Batch) -> Option<Finding> {
    let call = DescribeChanges {
        changes: batch.changes.clone(),
        brief: true,
        each: false,
    };
    let described = client
        .send(call.in_vault(batch.author.vault.clone()))
        .await
        .ok();
    let is_gone =
        |described: &DescribedChanges| described.undone || described.meaning.parts.is_empty();
    if described.as_ref().is_some_and(is_gone) {
        return None;
    }
    let described = described.map(Box::new);
    Some(Finding::Report(Report {
        batch,
        described,
        is_stopped: false,
    }))
}

pub async fn undo(client: Client, batch: Batch) -> Option<Finding> {
    let call = UndoChanges {
        changes: batch.changes,
    };
    let undone = match client.send(call.in_vault(batch.author.vault)).await {
        Ok(undone) => undone,
        Err(failure) => {
            return Some(mention(
                tr!("Could not undo"),
                &tr!("Nothing was changed: {cause}", cause = cause(&failure)),
            ));
        }
    };
    let conflicts = &undone.done.conflicts;
    let has_restored = !undone.done.restored.is_empty();
    if conflicts.is_empty() && has_restored {
        return None;
    }
    if conflicts.is_empty() {
        return Some(mention(
            tr!("Nothing to undo"),
            tr!("It was all taken back already."),
        ));
    }
    let title = if has_restored {
        tr!("Could not undo all of it")
    } else {
        tr!("Could not undo")
    };
    let line = tr_count!(
        "{names} has changed since, and stays as it is",
        "{names} have changed since, and stay as they are",
        conflicts.len(),
        names = first_names(conflicts)
    );
    Some(mention(title, &line))
}

pub async fn stop(client: Client, batch: Batch) -> Option<Finding> {
    let call = Stop {
        assistant: Some(batch.author.assistant.clone()),
    };
    Some(match client.send(call).await {
        Ok(_) => Finding::Stopped(batch),
        Err(failure) => {
            let remark = tr!("It could not be stopped: {cause}", cause = cause(&failure));
            Finding::Failed(Topic::Changes(batch), remark)
        }
    })
}

/// `token` lets the app's window take the focus on Wayland.
pub async fn review(client: Client, topic: Topic, token: Option<String>) -> Option<Finding> {
    let of_requests = tr!("The app did not open. Run “jarvis-vault watch” in a terminal.");
    let of_changes = tr!("The app did not open. Run “jarvis-vault runs” in a terminal.");
    let (action, argument, advice) = match &topic {
        Topic::Request(id) => ("review", id.clone(), of_requests),
        Topic::Queue(ids) => ("review", ids.first()?.clone(), of_requests),
        Topic::Changes(Batch { author, changes }) => {
            let argument = json!({"vault": author.vault, "changes": changes});
            ("review-changes", argument.to_string(), of_changes)
        }
        Topic::Mention(_) => return None,
    };
    let daemon = client.approvals.inner();
    // The app that the bus starts shows the daemon of the usual name.
    let has_opened = daemon.destination().as_str() == BUS_NAME
        && desktop::activate_app(daemon.connection(), action, &argument, token)
            .await
            .is_ok();
    if has_opened {
        None
    } else {
        Some(Finding::Failed(topic, advice.to_owned()))
    }
}

fn mention(title: &str, line: &str) -> Finding {
    let mut notice = Notice::new(title);
    notice.add_line(line);
    Finding::Mention(notice)
}

fn cause(failure: &Failure) -> String {
    match failure {
        Failure::Refused(error) => error.without_advice(),
        Failure::Unreachable(_) => failure.to_string(),
    }
}
