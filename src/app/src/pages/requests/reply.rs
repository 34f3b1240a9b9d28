//! Sending an answer, and telling the user what came of it.

use client::Outcome;
use protocol::{Amendment, Decision, ErrorKind};

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::words;

/// Returns whether all went as the user wished.
pub async fn send(shell: &Shell, id: &str, decision: Decision, files: Vec<Amendment>) -> bool {
    let id = id.to_owned();
    let reply = shell
        .call(move |client| async move { client.decide(&id, decision, files).await })
        .await;
    shell.changed(Topic::Requests);
    match &reply {
        Ok(Outcome::Applied(_)) => shell.toast(tr!("Request allowed")),
        Ok(Outcome::Denied) => shell.toast(tr!("Request denied")),
        Ok(Outcome::Failed(error)) => shell
            .dialog(tr!("Nothing Was Changed"), &words::cause(&error.message))
            .tell(),
        Err(failure) if words::kind(failure) == Some(ErrorKind::NotFound) => tell_gone(shell),
        Err(failure) => shell
            .dialog(tr!("Could Not Send Your Answer"), &words::failure(failure))
            .tell(),
    }
    reply.is_ok_and(|outcome| !matches!(outcome, Outcome::Failed(_)))
}

pub fn tell_gone(shell: &Shell) {
    shell.toast(tr!("This request is no longer open"));
}
