//! `log`: every call, or those of one assistant, place or kind.

use std::num::NonZeroUsize;

use clap::Args;
use client::Request;
use jiff::ZonedDateTime;
use protocol::{Entries, LogEntry};

use super::output::{BAD, FAINT, GOOD, Line, say};
use super::{Context, Result, lookup, words};

const SHOWN: usize = 50;

#[derive(Args)]
pub struct Log {
    /// Everything from today, yesterday, a date, a time, or a while ago like 30m, 2h or 7d
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only this assistant's calls. Your own are those of "user"
    #[arg(long, visible_alias = "as", value_name = "NAME")]
    assistant: Option<String>,
    /// Only calls about this file, or anything in this folder
    #[arg(long)]
    path: Option<String>,
    /// Only calls that changed a vault, or tried to
    #[arg(long)]
    changes: bool,
    /// Only the last COUNT calls [default: 50 without --since]
    #[arg(short = 'n', long, value_name = "COUNT")]
    limit: Option<NonZeroUsize>,
}

impl Log {
    pub async fn run(self, context: &Context) -> Result<()> {
        let most = self
            .limit
            .map(usize::from)
            .or(self.since.is_none().then_some(SHOWN));
        let path = match &self.path {
            // The log also knows of files that are gone.
            Some(typed) => Some(
                lookup::note(context, typed)
                    .await
                    .unwrap_or_else(|_| typed.clone()),
            ),
            None => None,
        };
        let request = Request::new("log")
            .with("since", self.since.map(as_date))
            .with("assistant", self.assistant);
        let request = request
            .with("path", path)
            .with("changes", self.changes)
            .with("newestFirst", most.is_some());
        let mut log: Entries<LogEntry> = context.list(request, "entries", most).await?;
        if most.is_some() {
            log.entries.reverse();
        }
        context.show_each(&log, &log.entries, "The log has no such calls.", |entry| {
            say(line(entry))
        })
    }
}

fn as_date(since: String) -> String {
    let today = ZonedDateTime::now().date();
    match since.to_ascii_lowercase().as_str() {
        "today" => today.to_string(),
        "yesterday" => today.yesterday().unwrap_or(today).to_string(),
        _ => since,
    }
}

fn line(entry: &LogEntry) -> Line {
    let outcome = Line::styled(
        if entry.outcome == "ok" { GOOD } else { BAD },
        format!("{:14}", entry.outcome),
    );
    let about = [&entry.path, &entry.destination, &entry.subject].map(String::as_str);
    let about = about
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" → ");
    let allowed = if entry.decision.is_empty() {
        String::new()
    } else {
        format!(", {}", entry.decision)
    };
    let caller = client::words::caller(&entry.assistant, &entry.program, Some(&entry.vault));
    Line::styled(FAINT, format!("{}  ", words::second(entry.time)))
        .and(outcome)
        .and(format!(
            " {}",
            format!("{} {about}", entry.action).trim_end()
        ))
        .and_styled(FAINT, format!("  by {caller}{allowed}"))
}
