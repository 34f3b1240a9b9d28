//! `log`: every call, or those of one assistant, place or kind.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use clap::Args;
use itertools::Itertools;
use jiff::ZonedDateTime;
use protocol::calls::{Call, DescribeChanges, ReadLog};
use protocol::{LogEntry, Summary, VaultPath};

use super::output::{BAD, FAINT, GOOD, Line, say};
use super::{Context, Result, lookup, words};

const SHOWN: usize = 50;
const SUMMARIZED: usize = 500;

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
    /// What was done: one line for each change and for each read of an assistant, with its outcome
    #[arg(long)]
    activity: bool,
    /// Only the last COUNT calls [default: 50 without --since]
    #[arg(short = 'n', long, value_name = "COUNT")]
    limit: Option<NonZeroUsize>,
}

impl Log {
    pub async fn run(self, context: &Context) -> Result<()> {
        let most = match self.limit {
            Some(limit) => Some(limit.get()),
            None if self.since.is_none() => Some(SHOWN),
            None => None,
        };
        let mut call = ReadLog {
            since: self.since.map(as_date),
            assistant: self.assistant,
            changes: self.changes,
            activity: self.activity,
            newest_first: most.is_some(),
            ..ReadLog::default()
        };
        if let Some(typed) = self.path {
            // The log also knows of files that are gone.
            let path = lookup::note(context, &typed).await.unwrap_or(typed);
            call.path = Some(VaultPath::parse(&path)?);
        }
        let mut log = context.list(call, most).await?;
        if most.is_some() {
            log.entries.reverse();
        }
        let mut summaries = HashMap::new();
        if !context.json {
            summaries = summaries_of(context, &log.entries).await?;
        }
        context.show_each(&log, &log.entries, "The log has no such calls.", |entry| {
            let of_change = entry.change.and_then(|change| summaries.get(&change));
            say(line(entry, of_change.or(entry.summary.as_ref())))
        })
    }
}

/// The log holds no text of a note, so the summaries of the latest changes come from their
/// checkpoints. Those of a vault that is gone or out of reach are missing.
async fn summaries_of(context: &Context, entries: &[LogEntry]) -> Result<HashMap<i64, Summary>> {
    let changes = entries
        .iter()
        .rev()
        .filter_map(|entry| Some((&entry.vault, entry.change?)));
    let mut summaries = HashMap::new();
    for (vault, changes) in changes.take(SUMMARIZED).into_group_map() {
        let call = DescribeChanges {
            changes,
            brief: true,
            each: true,
        };
        if let Ok(described) = context
            .client()
            .await?
            .send(call.in_vault(vault.clone()))
            .await
        {
            summaries.extend(
                described
                    .each
                    .into_iter()
                    .map(|each| (each.change, each.meaning)),
            );
        }
    }
    Ok(summaries)
}

fn as_date(since: String) -> String {
    let today = ZonedDateTime::now().date();
    match since.to_ascii_lowercase().as_str() {
        "today" => today.to_string(),
        "yesterday" => today.yesterday().unwrap_or(today).to_string(),
        _ => since,
    }
}

fn line(entry: &LogEntry, summary: Option<&Summary>) -> Line {
    let outcome_style = if entry.outcome == "ok" { GOOD } else { BAD };
    let about = [&entry.path, &entry.destination, &entry.subject]
        .into_iter()
        .filter(|part| !part.is_empty())
        .join(" → ");
    let mut call = format!("{} {about}", entry.action);
    if let Some(summary) = summary {
        call = format!("{} ({summary})", call.trim_end());
    }
    let mut caller = client::words::caller(&entry.assistant, &entry.program, Some(&entry.vault));
    if !entry.decision.is_empty() {
        caller += &format!(", {}", entry.decision);
    }
    Line::styled(FAINT, format!("{}  ", words::second(entry.time)))
        .and_styled(outcome_style, format!("{:14}", entry.outcome))
        .and(format!(" {}", call.trim_end()))
        .and_styled(FAINT, format!("  by {caller}"))
}
