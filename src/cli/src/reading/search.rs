//! `search`, `memory-search` and `related`.

use std::num::NonZeroUsize;

use clap::Args;
use itertools::Itertools;
use protocol::calls::{self, Paged};
use protocol::{Hit, Match, Matches};
use regex::{Regex, RegexBuilder};
use serde_json::Value;

use crate::output::{CAUTION, FAINT, Line, NAME, remark, say};
use crate::{Context, Result, lookup, words};

const SEARCH_SHOWN: usize = 20;
const ANSWERS_SHOWN: usize = 5;
const RELATED_SHOWN: usize = 10;

#[derive(Args)]
pub struct Search {
    /// What to look for
    #[arg(required_unless_present_any = ["path", "since", "sort"])]
    words: Vec<String>,
    /// Only in this folder or note
    #[arg(long)]
    path: Option<String>,
    /// Take the words as a question, and show the passages that best answer it
    #[arg(long, requires = "words", conflicts_with_all = ["sort", "fields", "count", "hits"])]
    question: bool,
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
    /// Show every matching line of each note
    #[arg(long)]
    hits: bool,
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
    /// Show at most this many notes [default: 20 for search, 5 for a question, 10 for related]
    #[arg(short = 'n', long, value_name = "COUNT")]
    limit: Option<NonZeroUsize>,
    /// Show every match
    #[arg(long, conflicts_with = "limit")]
    all: bool,
}

impl Shown {
    async fn fetch<C: Paged<Reply = Matches>>(
        &self,
        context: &Context,
        call: C,
        usual: usize,
    ) -> Result<Matches> {
        let most = if self.all {
            None
        } else {
            Some(self.limit.map_or(usual, usize::from))
        };
        context.list::<C>(call, most).await
    }
}

impl Search {
    pub async fn run(self, context: &Context) -> Result<()> {
        if self.question {
            let call = calls::Search {
                question: Some(self.words.join(" ")),
                path: Some(lookup::scope(context, self.path).await?),
                since: self.since,
                ..calls::Search::default()
            };
            return show_answers(
                context,
                &self.shown.fetch(context, call, ANSWERS_SHOWN).await?,
            );
        }
        // The daemon takes an empty query for none.
        let query = self.words.join(" ");
        let marker = marker(&query);
        let sorts_by_time = self
            .sort
            .as_ref()
            .is_some_and(|key| key.ends_with("modified"));
        let shows_time = self.since.is_some() || sorts_by_time;
        let call = calls::Search {
            query: Some(query),
            path: Some(lookup::scope(context, self.path).await?),
            since: self.since,
            sort: self.sort,
            fields: self.fields.clone(),
            literal: self.literal,
            hits: self.hits,
            count: self.count,
            ..calls::Search::default()
        };
        let found = self.shown.fetch(context, call, SEARCH_SHOWN).await?;

        let widths = column_widths(&found.matches, &self.fields);
        context.show_each(&found, &found.matches, "No note matches.", |note| {
            let mut line = Line::default();
            if shows_time {
                line = Line::styled(FAINT, format!("{}  ", words::minute(note.modified)));
            }
            say(line.and(table_row(&cells(note, &self.fields), &widths)))?;
            match &note.hits {
                Some(hits) => say_hits(hits, note.more_hits, marker.as_ref()),
                None => say_snippet(note, marker.as_ref()),
            }
        })?;
        if context.json {
            return Ok(());
        }
        if let Some(total) = found.total {
            say(format!("{} in all.", words::count(total, "note")))?;
        }
        if found.next_offset.is_some() {
            remark(Line::styled(FAINT, "More notes match: --all shows them."));
        }
        Ok(())
    }
}

impl Question {
    pub async fn run(self, context: &Context) -> Result<()> {
        let mut call = calls::MemorySearch::new(self.words.join(" "));
        call.path = lookup::scope(context, self.path).await?;
        let found = self.shown.fetch(context, call, ANSWERS_SHOWN).await?;
        show_answers(context, &found)
    }
}

fn show_answers(context: &Context, found: &Matches) -> Result<()> {
    context.show_each(found, &found.matches, "No note matches.", |note| {
        say(Line::styled(NAME, &note.path))?;
        say_snippet(note, None)
    })
}

impl Related {
    pub async fn run(self, context: &Context) -> Result<()> {
        let call = calls::Related::new(lookup::note_path(context, &self.path).await?);
        let found = self.shown.fetch(context, call, RELATED_SHOWN).await?;
        context.show_each(
            &found,
            &found.matches,
            "No note is like this one.",
            |note| {
                let score = format!("{:.2}  ", note.score.unwrap_or(0.0));
                say(Line::styled(FAINT, score).and_styled(NAME, &note.path))
            },
        )
    }
}

/// The path, then a cell for each of `fields`.
fn cells(note: &Match, fields: &[String]) -> Vec<String> {
    let mut cells = vec![note.path.to_string()];
    for name in fields {
        let value = note
            .properties
            .as_ref()
            .and_then(|properties| properties.get(name));
        cells.push(match value {
            None | Some(Value::Null) => "-".to_owned(),
            Some(Value::String(text)) => one_line(text),
            Some(value) => value.to_string(),
        });
    }
    cells
}

fn column_widths(notes: &[Match], fields: &[String]) -> Vec<usize> {
    let mut widths = vec![0; fields.len() + 1];
    for note in notes {
        for (width, cell) in widths.iter_mut().zip(cells(note, fields)) {
            *width = cell.chars().count().max(*width);
        }
    }
    widths
}

fn table_row(cells: &[String], widths: &[usize]) -> Line {
    let mut line = Line::default();
    let mut padding = 0;
    for (column, (cell, width)) in cells.iter().zip(widths).enumerate() {
        line = line.and(" ".repeat(padding));
        line = if column == 0 {
            line.and_styled(NAME, cell)
        } else {
            line.and(cell)
        };
        padding = width + 2 - cell.chars().count();
    }
    line
}

fn one_line(text: &str) -> String {
    text.split_whitespace().join(" ")
}

fn say_snippet(note: &Match, marker: Option<&Regex>) -> Result<()> {
    let snippet = note.snippet.as_deref().unwrap_or_default();
    say_excerpt(snippet, note.page, marker)
}

fn say_hits(hits: &[Hit], more: Option<usize>, marker: Option<&Regex>) -> Result<()> {
    for hit in hits {
        say_excerpt(&hit.text, hit.page, marker)?;
    }
    match more {
        Some(more) => say(Line::styled(FAINT, format!("    and {more} more"))),
        None => Ok(()),
    }
}

fn say_excerpt(text: &str, page: Option<u32>, marker: Option<&Regex>) -> Result<()> {
    let snippet = one_line(text);
    if snippet.is_empty() {
        return Ok(());
    }
    let mut line = Line::from("    ");
    if let Some(page) = page {
        line = line.and_styled(FAINT, format!("page {page}: "));
    }
    match marker {
        Some(marker) => say(line.and(marked(&snippet, marker))),
        None => say(line.and(snippet)),
    }
}

/// Finds the query's plain words, only to colour them.
fn marker(query: &str) -> Option<Regex> {
    let pattern = query
        .split_whitespace()
        .filter(|word| *word != "OR" && !word.starts_with('-'))
        .map(|word| word.trim_matches('"'))
        .filter(|word| !word.is_empty())
        .map(regex::escape)
        .join("|");
    if pattern.is_empty() {
        return None;
    }
    RegexBuilder::new(&pattern)
        .case_insensitive(true)
        .build()
        .ok()
}

fn marked(snippet: &str, marker: &Regex) -> Line {
    let mut line = Line::default();
    let mut done = 0;
    for word in marker.find_iter(snippet) {
        line = line
            .and(&snippet[done..word.start()])
            .and_styled(CAUTION.bold(), word.as_str());
        done = word.end();
    }
    line.and(&snippet[done..])
}
