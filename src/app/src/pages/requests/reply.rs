//! Sending answers, and telling the user what came of them.

use std::collections::BTreeMap;
use std::rc::Rc;

use client::{Outcome, Result};
use protocol::calls::{self, Call};
use protocol::{Amendment, Decision, ErrorKind, OpenRequest};

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{errors, words};
use crate::undoing;

const FAILURES_NAMED: usize = 4;
/// A toast lasts for seconds, so its requests are among the latest entries of the log.
const LOG_ENTRIES_SEARCHED: usize = 500;

/// Returns whether all went as the user wished.
pub async fn send(
    shell: &Rc<Shell>,
    request: &OpenRequest,
    decision: Decision,
    files: Vec<Amendment>,
) -> bool {
    let reply = decide(shell, request, decision, files).await;
    shell.changed(Topic::Requests);
    match &reply {
        Ok(Outcome::Applied(_)) => tell_allowed(shell, &[request]),
        Ok(Outcome::Denied) => shell.toast(tr!("Request denied")),
        Ok(Outcome::Failed(error)) => shell
            .dialog(tr!("Nothing Was Changed"), &errors::describe(error))
            .tell(),
        Err(failure) if words::kind(failure) == Some(ErrorKind::NotFound) => tell_gone(shell),
        Err(failure) => shell
            .dialog(tr!("Could Not Send Your Answer"), &words::failure(failure))
            .tell(),
    }
    matches!(reply, Ok(Outcome::Applied(_) | Outcome::Denied))
}

/// Gives each request the same answer, in their order. One failure doesn't hold up the others.
pub async fn send_to_all(shell: &Rc<Shell>, requests: &[OpenRequest], decision: Decision) {
    let mut allowed = Vec::new();
    let mut denied = 0;
    let mut failures = Vec::new();
    for request in requests {
        let mut fail = |cause: String| failures.push(format!("{}: {cause}", request.in_words()));
        match decide(shell, request, decision, Vec::new()).await {
            Ok(Outcome::Applied(_)) => allowed.push(request),
            Ok(Outcome::Denied) => denied += 1,
            Ok(Outcome::Failed(error)) => fail(errors::describe(&error)),
            // The request has ended meanwhile.
            Err(failure) if words::kind(&failure) == Some(ErrorKind::NotFound) => {}
            Err(failure) => fail(words::failure(&failure)),
        }
    }
    shell.changed(Topic::Requests);
    if !allowed.is_empty() {
        tell_allowed(shell, &allowed);
    } else if denied > 0 {
        shell.toast(&tr_count!(
            "{count} request denied",
            "{count} requests denied",
            denied
        ));
    }
    if !failures.is_empty() {
        let body = words::first_few(failures.into_iter(), FAILURES_NAMED);
        shell.dialog(tr!("Not Everything Was Done"), &body).tell();
    }
}

pub fn tell_gone(shell: &Shell) {
    shell.toast(tr!("This request is no longer open"));
}

async fn decide(
    shell: &Shell,
    request: &OpenRequest,
    decision: Decision,
    files: Vec<Amendment>,
) -> Result<Outcome> {
    let id = request.id.clone();
    shell
        .call(move |client| async move { client.decide(&id, decision, files).await })
        .await
}

fn tell_allowed(shell: &Rc<Shell>, requests: &[&OpenRequest]) {
    let message = match requests.len() {
        1 => tr!("Request allowed").to_owned(),
        count => tr_count!("{count} request allowed", "{count} requests allowed", count),
    };
    let changing = requests.iter().filter(|request| request.meaning.is_some());
    let ids: Vec<String> = changing.map(|request| request.id.clone()).collect();
    if ids.is_empty() {
        return shell.toast(&message);
    }
    shell.toast_with_undo(&message, async move |shell| {
        undo_requests(shell, &ids).await
    });
}

/// Takes back just the changes of these requests, whatever else their tasks have done.
async fn undo_requests(shell: &Rc<Shell>, ids: &[String]) {
    let log = calls::ReadLog {
        activity: true,
        changes: true,
        newest_first: true,
        ..Default::default()
    };
    let reply = shell.list(log.into(), LOG_ENTRIES_SEARCHED).await;
    let Some(listing) = shell.checked(tr!("Could Not Undo"), reply) else {
        return;
    };
    let mut changes_by_vault = BTreeMap::<String, Vec<i64>>::new();
    for entry in listing.items {
        if let Some(change) = entry.change
            && entry.request.is_some_and(|id| ids.contains(&id))
        {
            changes_by_vault
                .entry(entry.vault)
                .or_default()
                .push(change);
        }
    }
    if changes_by_vault.is_empty() {
        let advice = tr!("The change isn’t in the log. Look for it under Tasks, in Activity.");
        return shell.dialog(tr!("Could Not Undo"), advice).tell();
    }
    for (vault, changes) in changes_by_vault {
        let call = calls::UndoChanges { changes };
        undoing::undo(shell, call.in_vault(vault)).await;
    }
}
