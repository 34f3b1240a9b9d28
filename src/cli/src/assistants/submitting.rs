//! `submit`, and the same call at the end of `work`. A model may read what `submit` prints.

use client::Assistant;
use protocol::calls::{Call, Envelope, Submit};
use protocol::{Changed, ErrorKind, Submitted, random_token, words};

use crate::output::{self, CAUTION, Line};
use crate::setup::vault_of_copy;
use crate::{Context, Problem, Result};

type Reply = Changed<Submitted>;

/// One call of `submit`, which is sent again for as long as the user hasn't answered.
pub struct Submission<'a> {
    assistant: &'a Assistant,
    call: Envelope<Submit>,
}

impl<'a> Submission<'a> {
    pub fn new(assistant: &'a Assistant, vault: Option<String>) -> Result<Self> {
        let nonce = Some(random_token(8)?);
        let mut call = Submit {
            nonce: nonce.clone(),
        }
        .in_vault(vault);
        // With an id, the request outlives this program also for the assistant `default`.
        call.request_id = nonce;
        Ok(Self { assistant, call })
    }

    /// `None` if the user must be asked.
    pub async fn at_once(&self) -> Result<Option<Reply>> {
        self.send(Some(0)).await
    }

    pub async fn answered(&self) -> Result<Reply> {
        loop {
            if let Some(reply) = self.send(None).await? {
                return Ok(reply);
            }
        }
    }

    async fn send(&self, wait_ms: Option<u64>) -> Result<Option<Reply>> {
        let mut call = self.call.clone();
        call.wait_ms = wait_ms;
        match self.assistant.send(call).await.map_err(Problem::from) {
            Err(problem) if problem.is(ErrorKind::Pending) => Ok(None),
            reply => reply.map(Some),
        }
    }
}

pub async fn submit(context: &Context, assistant: &Assistant) -> Result<()> {
    let vault = context.vault.clone().or_else(vault_of_copy);
    let submission = Submission::new(assistant, vault)?;
    let reply = match submission.at_once().await.map_err(Problem::verbatim)? {
        Some(reply) => reply,
        None => {
            if !context.json {
                output::remark("Waiting for the user's answer.");
            }
            submission.answered().await.map_err(Problem::verbatim)?
        }
    };
    context.show(&reply, |reply| {
        report(reply).into_iter().try_for_each(output::say)
    })
}

/// What came of a submission, in words.
pub fn report(reply: &Reply) -> Vec<Line> {
    let left_out = &reply.done.left_out;
    let skipped = reply.skipped.as_deref().unwrap_or_default();
    let changes = words::count(reply.done.changed, "change");
    let outcome = match reply.done.changed {
        0 if left_out.is_empty() && skipped.is_empty() => "Nothing has changed.".to_owned(),
        0 => "Nothing was applied.".to_owned(),
        _ if reply.amended => format!("Applied {changes}. The user has amended the request."),
        _ => format!("Applied {changes}."),
    };
    let mut lines = vec![Line::from(outcome)];
    for file in left_out {
        let line = Line::styled(CAUTION, "Left out: ");
        lines.push(line.and(format!("{}: {}", file.path, file.reason)));
    }
    for path in skipped {
        lines.push(Line::styled(CAUTION, "Skipped: ").and(path));
    }
    for warning in &reply.warnings {
        lines.push(Line::styled(CAUTION, "warning: ").and(warning));
    }
    if reply.truncated {
        lines.push(Line::from("There is more than can be listed."));
    }
    lines
}
