//! What was done, and taking it back.

use std::num::NonZeroUsize;

use clap::Subcommand;
use client::Changed;
use protocol::{RunEntry, Runs};
use serde_json::Value;

use super::examples::examples;
use super::output::{BAD, CAUTION, FAINT, GOOD, Line, NAME, STRONG, remark, say};
use super::runs::{self, about, choose};
use super::{Context, Exit, Problem, Result, diff, versions, words};

const FILES_LISTED: usize = 5;

#[derive(Subcommand)]
pub enum Command {
    /// List what assistants and you changed, newest first
    ///
    /// A run is one task of an assistant, one MCP connection, or one change made by itself. Runs
    /// are kept for 30 days.
    Runs {
        /// Show at most this many
        #[arg(short = 'n', long, value_name = "COUNT", default_value = "20")]
        limit: NonZeroUsize,
    },
    /// Show what a run changed
    Diff {
        /// Its id as `runs` shows it [default: the newest run]
        run: Option<String>,
    },
    /// Take back a run, or some of its files
    ///
    /// What was typed since is kept. A file where that overlaps with the run's change is left
    /// alone, and the exit code is 4. Repeat it to go further back. An undo is a run too: undo it
    /// by its id to redo.
    #[command(after_help = examples("undo\nundo --last\nundo 3f9c21ab\nundo 3f9c21ab --path notes/idea.md"))]
    Undo {
        /// Its id as `runs` shows it [default: the newest run that is neither undone nor an undo]
        run: Option<String>,
        /// Only this file; may be repeated
        #[arg(long = "path", value_name = "PATH")]
        paths: Vec<String>,
        /// Only the run's latest change that still stands
        #[arg(long)]
        last: bool,
    },
    /// List a note's versions, newest first, or print one
    #[command(after_help = examples("history ideas\nhistory ideas 3f9c21ab"))]
    History(versions::History),
    /// Put an earlier version of a note back
    #[command(after_help = examples("revert ideas 3f9c21ab"))]
    Revert(versions::Revert),
    /// Mark a run as reviewed
    Keep {
        /// Its id as `runs` shows it [default: the newest run]
        run: Option<String>,
    },
    /// Show every call: who, what, and what allowed it
    #[command(after_help = examples("log
        log --assistant coder --since today
        log --changes --path Journal --since 7d --json"))]
    Log(crate::log::Log),
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Runs { limit } => list_runs(context, limit.into()).await,
            Self::Diff { run } => show_diff(context, run).await,
            Self::Undo { run, paths, last } => undo(context, run, paths, last).await,
            Self::History(history) => history.run(context).await,
            Self::Revert(revert) => revert.run(context).await,
            Self::Keep { run } => keep(context, run).await,
            Self::Log(log) => log.run(context).await,
        }
    }
}

async fn list_runs(context: &Context, most: usize) -> Result<()> {
    let found = runs::list(context, Some(most)).await?;
    context.show_each(
        &found,
        &found.runs,
        "Nothing was changed in the last 30 days.",
        |run| {
            say(headline(run))?;
            let listed = run.files.iter().take(FILES_LISTED);
            listed
                .clone()
                .try_for_each(|file| say(Line::from("    ").and(diff::headline(&file.change))))?;
            match run.total_files.saturating_sub(listed.len()) {
                0 => Ok(()),
                more => say(Line::styled(FAINT, format!("    and {more} more"))),
            }
        },
    )
}

fn headline(run: &RunEntry) -> Line {
    let state = match (run.undone, run.kept) {
        (true, _) => Line::styled(CAUTION, "  undone"),
        (_, true) => Line::styled(GOOD, "  kept"),
        _ => Line::default(),
    };
    Line::styled(NAME, words::short_id(&run.run))
        .and_styled(FAINT, format!("  {}  ", words::minute(run.changed_at)))
        .and_styled(STRONG, &run.title)
        .and_styled(
            FAINT,
            format!(
                "  by {}",
                client::words::caller(&run.assistant, &run.program, Some(&run.vault))
            ),
        )
        .and(state)
}

async fn show_diff(context: &Context, typed: Option<String>) -> Result<()> {
    let listed = choose(context, typed, |_| true, "show").await?;
    let whole = context
        .command::<Runs>(&about("runs", &listed))
        .await?
        .runs
        .pop()
        .unwrap_or(listed);
    context.show(&whole, |run| {
        say(headline(run))?;
        diff::show_all(&run.files)
    })
}

async fn keep(context: &Context, typed: Option<String>) -> Result<()> {
    let run = choose(context, typed, |_| true, "keep").await?;
    let reply: Value = context.command(&about("keep", &run)).await?;
    context.show(&reply, |_| say(headline(&RunEntry { kept: true, ..run })))
}

async fn undo(
    context: &Context,
    typed: Option<String>,
    paths: Vec<String>,
    last: bool,
) -> Result<()> {
    let run = choose(context, typed, |run| !run.undone && !run.is_undo, "undo").await?;
    let request = about("undo", &run).with("paths", (!paths.is_empty()).then_some(paths));
    let undone: Changed = context
        .command(&request.with("last", last.then_some(true)))
        .await?;
    let restored = undone.restored.as_deref().unwrap_or(&[]);
    let conflicts = undone.conflicts.as_deref().unwrap_or(&[]);
    context.show(&undone, |undone| {
        say(Line::from(if last { "Undoing the last change of " } else { "Undoing " }).and(headline(&run)))?;
        restored.iter().try_for_each(|path| say(Line::styled(GOOD, "    taken back  ").and(path)))?;
        conflicts.iter().try_for_each(|path| say(Line::styled(BAD, "    left alone  ").and(path)))?;
        if let Some(total) = undone.total {
            say(Line::styled(
                FAINT,
                format!("    and {} more", total.saturating_sub(restored.len() + conflicts.len())),
            ))?;
        }
        // A warning names any other cause.
        if !conflicts.is_empty() && undone.warnings.is_none() {
            let id = words::short_id(&run.run);
            remark(format!(
                "What was left alone has changed since, in the same place. `jarvis-vault diff {id}` shows what to \
                 take back by hand. To go further back, name an older run."
            ));
        }
        match &undone.run {
            Some(id) if !restored.is_empty() => {
                remark(Line::styled(FAINT, format!("To redo: jarvis-vault undo {}", words::short_id(id))));
            }
            _ if conflicts.is_empty() => remark("It was all taken back already."),
            _ => {}
        }
        Ok(())
    })?;
    if conflicts.is_empty() {
        Ok(())
    } else {
        Err(Problem::Reported(Exit::Conflict))
    }
}
