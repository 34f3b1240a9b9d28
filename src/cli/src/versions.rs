//! `history` and `revert`: the versions of one note.

use clap::Args;
use client::{Changed, Request};
use protocol::{ErrorKind, Version, Versions};

use crate::output::{FAINT, Line, NAME, remark, say};
use crate::{Context, Result, lookup, reading, words};

#[derive(Args)]
pub struct History {
    /// The note or attachment, relative to the vault
    path: String,
    /// Print this version, by its id in the list
    revision: Option<String>,
}

#[derive(Args)]
pub struct Revert {
    /// The note or attachment, relative to the vault
    path: String,
    /// The version's id, as `history` shows it
    revision: String,
}

impl History {
    pub async fn run(self, context: &Context) -> Result<()> {
        let found = versions(context, &self.path).await?;
        match self.revision {
            Some(typed) => reading::print(context, about("history", &found, &typed)?).await,
            None => context.show_each(
                &found,
                &found.versions,
                "No change of the last 30 days touched it.",
                show,
            ),
        }
    }
}

impl Revert {
    pub async fn run(self, context: &Context) -> Result<()> {
        let found = versions(context, &self.path).await?;
        let reverted: Changed = context
            .command(&about("revert", &found, &self.revision)?)
            .await?;
        context.show(&reverted, |reverted| {
            say(format!(
                "Put version {} of {} back.",
                words::short_id(&self.revision),
                found.path
            ))?;
            let hint = |run: &String| {
                Line::styled(
                    FAINT,
                    format!("To undo: jarvis-vault undo {}", words::short_id(run)),
                )
            };
            reverted.run.iter().map(hint).for_each(remark);
            Ok(())
        })
    }
}

/// People leave out `.md`, and the note may be gone.
async fn versions(context: &Context, typed: &str) -> Result<Versions> {
    let path = lookup::note(context, typed).await?;
    match context
        .list(lookup::at("history", &path), "versions", None)
        .await
    {
        Err(problem) if problem.is(ErrorKind::NotFound) => context
            .list(
                lookup::at("history", &format!("{path}.md")),
                "versions",
                None,
            )
            .await
            .map_err(|_| problem),
        found => found,
    }
}

fn about(action: &str, found: &Versions, typed: &str) -> Result<Request> {
    let mut revisions: Vec<String> = found
        .versions
        .iter()
        .map(|version| version.revision.to_string())
        .collect();
    revisions.sort();
    revisions.dedup();
    let revision = words::complete_id(
        typed,
        revisions.iter().map(String::as_str),
        "version",
        "history",
    )?;
    Ok(lookup::at(action, found.path.as_str()).with("revision", revision))
}

fn show(version: &Version) -> Result<()> {
    let author = version.assistant.as_ref().zip(version.run.as_ref());
    let author =
        author.map(|(assistant, run)| format!("  by {assistant}, in run {}", words::short_id(run)));
    say(
        Line::styled(NAME, words::short_id(&version.revision.to_string()))
            .and_styled(FAINT, format!("  {}  ", words::second(version.at)))
            .and(version.kind)
            .and_styled(FAINT, author.unwrap_or_default()),
    )
}
