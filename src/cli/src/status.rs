//! How things stand: `status`, `verify` and `index`.

use std::time::Duration;

use client::IndexWork;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use protocol::calls::{List, Verify};
use protocol::{IndexProgress, RuntimeStatus, Status};

use super::output::{self, BAD, CAUTION, FAINT, GOOD, Line, say};
use super::{Context, Exit, Problem, Result, settings, words};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

pub async fn show(context: &Context) -> Result<()> {
    let status = context.runtime_status().await?;
    let paranoid = !context.json
        && settings::current(context)
            .await
            .is_ok_and(|now| now.settings.always_ask);
    context.show(&status, |status| {
        for (label, value) in rows(status, paranoid) {
            say(Line::styled(FAINT, format!("{label:10}")).and(value))?;
        }
        for warning in status.obsidian.warnings_for_person() {
            output::warn(warning);
        }
        Ok(())
    })
}

fn rows(status: &RuntimeStatus, paranoid: bool) -> Vec<(&'static str, Line)> {
    let vault = &status.obsidian;
    let state = match vault.error_for_person() {
        Some(error) => Line::styled(BAD, error),
        None if is_ready(vault) => Line::styled(GOOD, "ready"),
        None if vault.enabled => {
            Line::styled(CAUTION, "not set up").and(": `jarvis-vault init` does that")
        }
        None => Line::styled(CAUTION, "off").and(": `jarvis-vault init` turns it on"),
    };
    let mut mode = Line::from(vault.mode);
    if paranoid {
        mode = mode.and(", paranoid: every change asks");
    }
    let mut rows = vec![
        ("Vault", Line::from(&vault.vault_path)),
        ("State", state),
        ("Mode", mode),
        ("Memory", words::on_or_off(vault.memory_enabled).into()),
    ];
    if is_ready(vault) {
        rows.push((
            "Search",
            format!("by {}; {}", vault.search_by, index_in_words(&status.index)).into(),
        ));
    }
    if let Some(note) = &vault.active_note {
        rows.push(("Open note", Line::from(note)));
    }
    if !vault.stopped.is_empty() {
        let names = Line::styled(CAUTION, vault.stopped.join(", "));
        rows.push(("Stopped", names.and(": `jarvis-vault resume` ends that")));
    }
    let waiting = match status.open_requests {
        0 => Line::from("none"),
        open => Line::styled(CAUTION, format!("{open} waiting"))
            .and(": `jarvis-vault watch` shows them"),
    };
    rows.extend([
        ("Requests", waiting),
        ("Daemon", Line::from(&status.version)),
    ]);
    rows
}

fn is_ready(vault: &Status) -> bool {
    vault.enabled && vault.accessible && vault.initialized
}

/// What the daemon is still doing.
struct Stage {
    doing: &'static str,
    done: usize,
    total: usize,
    noun: &'static str,
}

fn stage(index: &IndexProgress) -> Option<Stage> {
    Some(match IndexWork::of(index)? {
        IndexWork::Notes(done, total) => Stage {
            doing: "indexing",
            done,
            total,
            noun: "note",
        },
        IndexWork::Pdfs(done, total) => Stage {
            doing: "reading",
            done,
            total,
            noun: "PDF",
        },
        IndexWork::Embedding(done, total) => Stage {
            doing: "embedding",
            done,
            total,
            noun: "note",
        },
    })
}

fn index_in_words(index: &IndexProgress) -> String {
    let notes = words::count(index.total, "note");
    match stage(index) {
        Some(Stage {
            doing,
            done,
            total,
            noun,
        }) => format!("{doing}, {done} of {} so far", words::count(total, noun)),
        None if index.pdfs > 0 => {
            format!("{notes} and {} indexed", words::count(index.pdfs, "PDF"))
        }
        None => format!("{notes} indexed"),
    }
}

pub async fn verify(context: &Context) -> Result<()> {
    let verified = context.send(Verify {}).await?;
    context.show_each(
        &verified,
        &verified.checks,
        "Nothing was checked.",
        |check| {
            let result = if check.ok {
                Line::styled(GOOD, "ok      ")
            } else {
                Line::styled(BAD, "failed  ")
            };
            say(result.and(&check.name))
        },
    )?;
    if verified.ok {
        Ok(())
    } else {
        Err(Problem::Reported(Exit::Failed))
    }
}

pub async fn follow_index(context: &Context) -> Result<()> {
    let target = if context.json {
        ProgressDrawTarget::hidden()
    } else {
        ProgressDrawTarget::stderr()
    };
    let style =
        ProgressStyle::with_template("{msg:9} {wide_bar} {pos}/{len} {prefix}s, {percent}%");
    let bar = ProgressBar::with_draw_target(None, target)
        .with_style(style.unwrap_or(ProgressStyle::default_bar()));
    let index = loop {
        // The Session interface knows only `main`, but asking it so often leaves the log alone.
        let RuntimeStatus {
            obsidian, index, ..
        } = match context.vault {
            Some(_) => context.runtime_status().await?,
            None => context.client().await?.runtime_status().await?,
        };
        if !is_ready(&obsidian) {
            bar.finish_and_clear();
            // Any call on the vault fails with the reason, under its proper name.
            context.send(List::default()).await?;
        }
        let Some(Stage {
            doing,
            done,
            total,
            noun,
        }) = stage(&index)
        else {
            break index;
        };
        if bar.message() != doing {
            bar.reset();
            bar.set_message(doing);
            bar.set_prefix(noun);
        }
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        tokio::time::sleep(PROGRESS_INTERVAL).await;
    };
    bar.finish_and_clear();
    context.show(&index, |index| {
        say(format!("Up to date: {}.", index_in_words(index)))
    })
}
