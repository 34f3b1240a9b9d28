//! `search`, `memory-search` and `related`.

use std::num::NonZeroUsize;

use clap::Args;
use client::Request;
use protocol::{Match, Matches};
use regex::{Regex, RegexBuilder};

use crate::output::{CAUTION, FAINT, Line, NAME, remark, say};
use crate::{Context, Result, lookup, words};

const SEARCH_SHOWN: usize = 20;
const MEMORY_SHOWN: usize = 5;
const RELATED_SHOWN: usize = 10;

#[derive(Args)]
pub struct Search {
    /// What to look for
    #[arg(required_unless_present_any = ["path", "since", "sort"])]
    words: Vec<String>,
    /// Only in this folder or note
    #[arg(long)]
    path: Option<String>,
    /// Take the whole query as plain text, with no operators
    #[arg(long)]
    literal: bool,
    /// Only notes changed since a date, a time, or a span like 7d
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Order by modified, created, name or a property. A leading - makes it fall
    #[arg(long, value_name = "KEY", allow_hyphen_values = true)]
    sort: Option<String>,
    /// Show these properties of each note
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    fields: Vec<String>,
    /// Tell how many notes match in all
    #[arg(long)]
    count: bool,
    #[command(flatten)]
    shown: Shown,
}

#[derive(Args)]
pub struct Question {
    /// What to look for
    #[arg(required = true)]
    words: Vec<String>,
    /// Only in this folder or note
    #[arg(long)]
    path: Option<String>,
    #[command(flatten)]
    shown: Shown,
}

#[derive(Args)]
pub struct Related {
    /// The note, relative to the vault
    path: String,
    #[command(flatten)]
    shown: Shown,
}

#[derive(Args)]
struct Shown {
    /// Show at most this many notes [default: 20 for search, 5 for memory-search, 10 for related]
    #[arg(short = 'n', long, value_name = "COUNT")]
    limit: Option<NonZeroUsize>,
    /// Show every match
    #[arg(long, conflicts_with = "limit")]
    all: bool,
}

impl Shown {
    async fn fetch(&self, context: &Context, request: Request, usual: usize) -> Result<Matches> {
        let most = (!self.all).then(|| self.limit.map_or(usual, usize::from));
        context.list(request, "matches", most).await
    }
}

impl Search {
    pub async fn run(self, context: &Context) -> Result<()> {
        let query = (!self.words.is_empty()).then(|| self.words.join(" "));
        let marker = query.as_deref().and_then(marker);
        let shows_time = self.since.is_some()
            || self
                .sort
                .as_ref()
                .is_some_and(|key| key.ends_with("modified"));
        let request = Request::new("search")
            .with("query", query)
            .with("path", lookup::scope(context, self.path).await?)
            .with("literal", self.literal.then_some(true))
            .with("since", self.since)
            .with("sort", self.sort)
            .with("fields", (!self.fields.is_empty()).then_some(&self.fields))
            .with("count", self.count.then_some(true));
        let found = self.shown.fetch(context, request, SEARCH_SHOWN).await?;
        let rows: Vec<_> = found
            .matches
            .iter()
            .map(|found| (found, cells(found, &self.fields)))
            .collect();
        let width = |column: usize| {
            rows.iter()
                .map(|(_, cells)| cells[column].chars().count())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<_> = (0..=self.fields.len()).map(width).collect();
        context.show_each(&found, &rows, "No note matches.", |(found, cells)| {
            let time = if shows_time {
                format!("{}  ", words::minute(found.modified))
            } else {
                String::new()
            };
            let mut line = Line::styled(FAINT, time).and_styled(NAME, &cells[0]);
            for (pair, width) in cells.windows(2).zip(&widths) {
                line = line
                    .and(" ".repeat(width + 2 - pair[0].chars().count()))
                    .and(&pair[1]);
            }
            say(line).and_then(|()| say_snippet(found, marker.as_ref()))
        })?;
        if let Some(total) = found.total.filter(|_| !context.json) {
            say(format!("{} in all.", words::count(total, "note")))?;
        }
        if found.next_offset.is_some() && !context.json {
            remark(Line::styled(FAINT, "More notes match: --all shows them."));
        }
        Ok(())
    }
}

impl Question {
    pub async fn run(self, context: &Context) -> Result<()> {
        let path = lookup::scope(context, self.path).await?;
        let request = Request::new("memory_search")
            .with("query", self.words.join(" "))
            .with("path", path);
        let found = self.shown.fetch(context, request, MEMORY_SHOWN).await?;
        context.show_each(&found, &found.matches, "No note matches.", |found| {
            say(Line::styled(NAME, &found.path)).and_then(|()| say_snippet(found, None))
        })
    }
}

impl Related {
    pub async fn run(self, context: &Context) -> Result<()> {
        let request = lookup::at("related", &lookup::note(context, &self.path).await?);
        let found = self.shown.fetch(context, request, RELATED_SHOWN).await?;
        context.show_each(
            &found,
            &found.matches,
            "No note is like this one.",
            |found| {
                say(
                    Line::styled(FAINT, format!("{:.2}  ", found.score.unwrap_or(0.0)))
                        .and_styled(NAME, &found.path),
                )
            },
        )
    }
}

/// The path, then a cell for each of `fields`.
fn cells(found: &Match, fields: &[String]) -> Vec<String> {
    let cell = |name: &String| match found
        .properties
        .as_ref()
        .and_then(|properties| properties.get(name))
    {
        None | Some(serde_json::Value::Null) => "-".to_owned(),
        Some(serde_json::Value::String(text)) => one_line(text),
        Some(value) => value.to_string(),
    };
    [found.path.to_string()]
        .into_iter()
        .chain(fields.iter().map(cell))
        .collect()
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn say_snippet(found: &Match, marker: Option<&Regex>) -> Result<()> {
    let snippet = one_line(found.snippet.as_deref().unwrap_or_default());
    let page = found
        .page
        .map(|page| format!("page {page}: "))
        .unwrap_or_default();
    if snippet.is_empty() {
        Ok(())
    } else {
        say(Line::from("    ")
            .and_styled(FAINT, page)
            .and(marked(&snippet, marker)))
    }
}

/// Finds the query's plain words, only to colour them.
fn marker(query: &str) -> Option<Regex> {
    let plain = query
        .split_whitespace()
        .filter(|word| *word != "OR" && !word.starts_with('-'));
    let words = plain
        .map(|word| word.trim_matches('"'))
        .filter(|word| !word.is_empty())
        .map(regex::escape);
    let pattern = words.collect::<Vec<_>>().join("|");
    RegexBuilder::new(&pattern)
        .case_insensitive(true)
        .build()
        .ok()
        .filter(|_| !pattern.is_empty())
}

fn marked(snippet: &str, marker: Option<&Regex>) -> Line {
    let mut line = Line::default();
    let mut done = 0;
    for word in marker.iter().flat_map(|marker| marker.find_iter(snippet)) {
        line = line
            .and(snippet.get(done..word.start()).unwrap_or_default())
            .and_styled(CAUTION.bold(), word.as_str());
        done = word.end();
    }
    line.and(snippet.get(done..).unwrap_or_default())
}
