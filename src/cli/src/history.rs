//! What was done, and taking it back.

use std::io::{IsTerminal, stdin, stdout};
use std::num::NonZeroUsize;

use clap::Subcommand;
use protocol::calls::{Call, Keep, ListRuns, Undo};
use protocol::{Changed, RunEntry, Undone, VaultPath};

use super::examples::examples;
use super::keyboard::Keyboard;
use super::output::{self, BAD, CAUTION, FAINT, GOOD, Line, NAME, STRONG, remark, say};
use super::runs::{self, choose};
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
    /// by its id to redo. On a terminal, a bare `undo` of several changes or of a rule asks first.
    #[command(after_help = examples("undo
        undo --last
        undo 3f9c21ab
        undo 3f9c21ab --path notes/idea.md"))]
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
    let if_none = "Nothing was changed in the last 30 days.";
    context.show_each(&found, &found.runs, if_none, say_run)
}

fn say_run(run: &RunEntry) -> Result<()> {
    say(headline(run))?;
    if let Some(meaning) = run.meaning.as_ref().map(ToString::to_string)
        && meaning != run.title
    {
        say(format!("    {meaning}"))?;
    }
    let listed = run.files.len().min(FILES_LISTED);
    for file in &run.files[..listed] {
        say(Line::from("    ").and(diff::headline(&file.change)))?;
    }
    if run.total_files > listed {
        say(Line::styled(
            FAINT,
            format!("    and {} more", run.total_files - listed),
        ))?;
    }
    Ok(())
}

fn headline(run: &RunEntry) -> Line {
    let caller = client::words::caller(&run.assistant, &run.program, Some(&run.vault));
    let line = Line::styled(NAME, words::short_id(&run.run))
        .and_styled(FAINT, format!("  {}  ", words::minute(run.changed_at)))
        .and_styled(STRONG, &run.title)
        .and_styled(FAINT, format!("  by {caller}"));
    if run.undone {
        line.and_styled(CAUTION, "  undone")
    } else if run.kept {
        line.and_styled(GOOD, "  kept")
    } else {
        line
    }
}

async fn show_diff(context: &Context, typed: Option<String>) -> Result<()> {
    let listed = choose(context, typed, |_| true, "show").await?;
    let call = ListRuns {
        run: Some(listed.run.clone()),
        ..ListRuns::default()
    };
    let mut found = context.send(call.in_vault(listed.vault.clone())).await?;
    let whole = found.runs.pop().unwrap_or(listed);
    context.show(&whole, |run| {
        say(headline(run))?;
        diff::show_all(&run.files)
    })
}

async fn keep(context: &Context, typed: Option<String>) -> Result<()> {
    let mut run = choose(context, typed, |_| true, "keep").await?;
    let call = Keep {
        run: run.run.clone(),
    };
    let reply = context.send(call.in_vault(run.vault.clone())).await?;
    run.kept = reply.kept;
    context.show(&reply, |_| say(headline(&run)))
}

async fn undo(
    context: &Context,
    typed: Option<String>,
    paths: Vec<String>,
    mut last: bool,
) -> Result<()> {
    let is_named = typed.is_some() || !paths.is_empty();
    let run = choose(context, typed, |run| !run.undone && !run.is_undo, "undo").await?;
    let can_ask = !context.json && stdin().is_terminal() && stdout().is_terminal();
    let changes_rules = run.files.iter().any(|file| file.change.path.is_rule_file());
    if changes_rules && can_ask && !is_named {
        if !ask_about_rules(&run).await? {
            return say("Nothing was undone.");
        }
    } else if can_ask && !is_named && !last && run.total_changes > 1 {
        match ask_how_much(&run).await? {
            HowMuch::All => {}
            HowMuch::Last => last = true,
            HowMuch::Nothing => return say("Nothing was undone."),
        }
    }
    let call = Undo {
        run: Some(run.run.clone()),
        paths: if paths.is_empty() { None } else { Some(paths) },
        last,
    };
    let undone = context.send(call.in_vault(run.vault.clone())).await?;
    context.show(&undone, |undone| {
        let opening = if last {
            "Undoing the last change of "
        } else {
            "Undoing "
        };
        say(Line::from(opening).and(headline(&run)))?;
        say_undone_files(undone)?;
        advise_after_undo(&run, undone);
        Ok(())
    })?;
    if undone.done.restored.iter().any(VaultPath::is_rule_file) {
        output::warn(
            "this has changed what is hidden or protected. `jarvis-vault rules` lists it.",
        );
    }
    if undone.done.conflicts.is_empty() {
        Ok(())
    } else {
        Err(Problem::Reported(Exit::Conflict))
    }
}

/// One `undo` too many must not show a private folder to the assistants.
async fn ask_about_rules(run: &RunEntry) -> Result<bool> {
    say(headline(run))?;
    diff::show_all(&run.files)?;
    let question = "Undoing this changes what is hidden or protected. Undo it [y/N]? ";
    let mut keyboard = Keyboard::new();
    output::prompt(Line::styled(STRONG, question))?;
    Ok(matches!(
        keyboard.line().await.as_deref(),
        Some("y" | "yes")
    ))
}

enum HowMuch {
    All,
    Last,
    Nothing,
}

/// A run can hold a whole task, which may be more than the user has in mind.
async fn ask_how_much(run: &RunEntry) -> Result<HowMuch> {
    say_run(run)?;
    let count = run.total_changes;
    let question = format!("Undo all {count} changes (y), only the last (l), or none [y/l/N]? ");
    let mut keyboard = Keyboard::new();
    output::prompt(Line::styled(STRONG, question))?;
    Ok(match keyboard.line().await.as_deref() {
        Some("y" | "yes") => HowMuch::All,
        Some("l" | "last") => HowMuch::Last,
        _ => HowMuch::Nothing,
    })
}

fn say_undone_files(undone: &Changed<Undone>) -> Result<()> {
    let Undone {
        restored,
        conflicts,
    } = &undone.done;
    for path in restored {
        say(Line::styled(GOOD, "    taken back  ").and(path))?;
    }
    for path in conflicts {
        say(Line::styled(BAD, "    left alone  ").and(path))?;
    }
    if let Some(total) = undone.total {
        let more = total.saturating_sub(restored.len() + conflicts.len());
        say(Line::styled(FAINT, format!("    and {more} more")))?;
    }
    Ok(())
}

fn advise_after_undo(run: &RunEntry, undone: &Changed<Undone>) {
    let Undone {
        restored,
        conflicts,
    } = &undone.done;
    // If a file was left alone for another cause, a warning names that cause.
    if !conflicts.is_empty() && undone.warnings.is_empty() {
        let id = words::short_id(&run.run);
        remark(format!(
            "What was left alone has changed since, in the same place. `jarvis-vault diff {id}` \
             shows what to take back by hand. To go further back, name an older run."
        ));
    }
    if !restored.is_empty()
        && let Some(undo_run) = &undone.run
    {
        let id = words::short_id(undo_run);
        remark(Line::styled(
            FAINT,
            format!("To redo: jarvis-vault undo {id}"),
        ));
    } else if conflicts.is_empty() {
        remark("It was all taken back already.");
    }
}
