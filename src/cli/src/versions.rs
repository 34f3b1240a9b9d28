//! `history` and `revert`: the versions of one note.

use clap::Args;
use itertools::Itertools;
use protocol::calls::{self, ListVersions, ReadVersion};
use protocol::{ErrorKind, FilePath, Version, Versions};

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
        let Some(typed) = self.revision else {
            let if_none = "No change of the last 30 days touched it.";
            return context.show_each(&found, &found.versions, if_none, show);
        };
        let revision = whole_revision(&found, &typed)?;
        reading::print(context, ReadVersion::new(found.path, revision)).await
    }
}

impl Revert {
    pub async fn run(self, context: &Context) -> Result<()> {
        let found = versions(context, &self.path).await?;
        let call = calls::Revert {
            path: found.path.clone().into(),
            revision: whole_revision(&found, &self.revision)?,
        };
        let reverted = context.send(call).await?;
        context.show(&reverted, |reverted| {
            let version = words::short_id(&self.revision);
            say(format!("Put version {version} of {} back.", found.path))?;
            if let Some(run) = &reverted.run {
                let run = words::short_id(run);
                remark(Line::styled(
                    FAINT,
                    format!("To undo: jarvis-vault undo {run}"),
                ));
            }
            Ok(())
        })
    }
}

/// People leave out `.md`, and the note may be gone.
async fn versions(context: &Context, typed: &str) -> Result<Versions> {
    let path = lookup::note(context, typed).await?;
    match versions_at(context, &path).await {
        Err(problem) if problem.is(ErrorKind::NotFound) => {
            let of_note = versions_at(context, &format!("{path}.md")).await;
            of_note.map_err(|_| problem)
        }
        found => found,
    }
}

async fn versions_at(context: &Context, path: &str) -> Result<Versions> {
    let call = ListVersions::new(path.parse::<FilePath>()?);
    context.list(call, None).await
}

/// The revision whose start was typed. A file may have had one revision several times.
fn whole_revision(found: &Versions, typed: &str) -> Result<String> {
    let revisions = found
        .versions
        .iter()
        .map(|version| version.revision.to_string())
        .unique()
        .collect_vec();
    let ids = revisions.iter().map(String::as_str);
    words::complete_id(typed, ids, "version", "history")
}

fn show(version: &Version) -> Result<()> {
    let revision = version.revision.to_string();
    let mut line = Line::styled(NAME, words::short_id(&revision))
        .and_styled(FAINT, format!("  {}  ", words::second(version.at)))
        .and(version.kind);
    if let Some(assistant) = &version.assistant
        && let Some(run) = &version.run
    {
        let run = words::short_id(run);
        line = line.and_styled(FAINT, format!("  by {assistant}, in run {run}"));
    }
    say(line)
}
