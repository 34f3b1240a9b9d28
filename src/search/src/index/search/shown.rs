//! What a match shows: its snippet, its revision and the properties asked for.

use std::ops::ControlFlow;

use protocol::text::shorten;
use protocol::{Match, Revision, Room, json_chars};
use serde_json::{Map, Value};
use vault::VisibleFile;

use super::hits::add_hits;
use super::reading::Reader;
use super::reference::each_subject;
use crate::index::catalog::Id;
use crate::index::content::{Origin, SMALL_WINDOW, Searched, each_window, rewind};
use crate::index::lookup::Lookup;
use crate::query::{Haystack, Pattern, Query, Snippet, Test, snippet};
use crate::text::{Form, fold};

/// A snippet, with its offset in the whole text.
#[derive(Default)]
struct Excerpt {
    offset: u64,
    text: String,
}

impl Excerpt {
    /// `start` is the offset of the text that the snippet was taken from.
    fn new(start: u64, snippet: &Snippet<'_>) -> Self {
        Self {
            offset: start + snippet.offset as u64,
            text: snippet.text.to_owned(),
        }
    }
}

/// What reading a text for its snippet has found.
#[derive(Default)]
struct Reading {
    excerpt: Option<Excerpt>,
    /// The text's revision, if all of the text was read on the way.
    revision: Option<Revision>,
}

/// A larger attachment gets no revision, since hashing a film would take seconds.
const HASHED_ATTACHMENT_BYTES: u64 = 16 << 20;
/// For all of one match's properties, so that even a single match fits a reply.
pub const PROPERTY_CHARS: usize = 6_000;

pub fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1e4).round() / 1e4
}

/// A match with no snippet and no score. Giving the `revision` spares hashing the file again.
pub fn bare_match(
    lookup: &Lookup<'_>,
    file: &VisibleFile,
    revision: Option<Revision>,
) -> Option<Match> {
    let revision = match revision {
        None if file.path.is_markdown() || file.stamp.bytes <= HASHED_ATTACHMENT_BYTES => {
            Some(lookup.view.digest(file).ok()?.revision)
        }
        known => known,
    };
    let modified = jiff::Timestamp::from_nanosecond(file.stamp.modified).unwrap_or_default();
    Some(Match {
        revision,
        ..Match::new(file.path.clone(), modified)
    })
}

/// The note's properties among `names`, each under the name that was asked for. A value that is too
/// long is cut.
pub fn properties(lookup: &Lookup<'_>, id: Id, names: &[String]) -> Map<String, Value> {
    let found = lookup.metadata(id, |metadata| {
        names
            .iter()
            .filter_map(|name| Some((name.clone(), metadata.property(&fold(name))?)))
            .collect()
    });
    let mut found: Map<_, _> = found.unwrap_or_default();
    if json_chars(&found) > PROPERTY_CHARS {
        let room = PROPERTY_CHARS / found.len();
        for value in found.values_mut() {
            if json_chars(value) > room {
                cut(value, room);
            }
        }
    }
    found
}

fn cut(value: &mut Value, chars: usize) {
    let text = match &mut *value {
        Value::Array(items) => {
            Room::chars(chars).keep_first(items);
            items.push("…".into());
            return;
        }
        Value::String(text) => std::mem::take(text),
        other => other.to_string(),
    };
    // JSON spells some characters with several, so the first cut may still be too long.
    let mut kept_chars = chars;
    *value = loop {
        let short = shorten(&text, kept_chars);
        if json_chars(&short) <= chars + 3 {
            break short.into();
        }
        if kept_chars == 0 {
            break Value::Null;
        }
        kept_chars /= 2;
    };
}

pub struct Snippets<'a> {
    reader: &'a Reader<'a>,
    patterns: Vec<Pattern>,
    /// Set where hits are asked for.
    room_for_hits: Option<Room>,
}

impl<'a> Snippets<'a> {
    pub fn new(reader: &'a Reader<'a>, room_for_hits: Option<Room>) -> Self {
        Self {
            reader,
            patterns: shown_patterns(reader.query),
            room_for_hits,
        }
    }

    /// `None` for a file that has gone, or has changed and matches no more.
    pub fn found(&self, id: Id) -> Option<Match> {
        let lookup = self.reader.lookup;
        let (searched, is_as_ranked) = lookup.searched(id)?;
        let mut found = self.with_snippet(&searched, is_as_ranked)?;
        if let Some(room) = self.room_for_hits {
            add_hits(self.reader, &searched, &mut found, room);
        }
        Some(found)
    }

    fn with_snippet(&self, searched: &Searched, is_as_ranked: bool) -> Option<Match> {
        let lookup = self.reader.lookup;
        let Searched { text, origin } = searched;
        if let Origin::Name(file) = origin {
            return Some(Match {
                snippet: Some(String::new()),
                offset: Some(0),
                ..bare_match(lookup, file, None)?
            });
        }
        if !is_as_ranked && (!self.reader.holds(text) || rewind(text).is_err()) {
            return None;
        }
        let reading = match self.in_matching_part(text) {
            Some(excerpt) => Reading {
                excerpt: Some(excerpt),
                revision: None,
            },
            None => self.in_text(text)?,
        };
        let excerpt = reading.excerpt.unwrap_or_default();
        let mut found = bare_match(lookup, text, origin.revision().or(reading.revision))?;
        found.snippet = Some(excerpt.text);
        found.offset = Some(excerpt.offset);
        Some(origin.placed(found, excerpt.offset))
    }

    /// The line, block, section or task that matched, if the query has `line:` or the like.
    fn in_matching_part(&self, file: &VisibleFile) -> Option<Excerpt> {
        let query = self.reader.query;
        let mut wanted_parts = Vec::new();
        for (test, is_negated) in query.logic.tests() {
            if let Test::Within(unit, logic) = test
                && !is_negated
            {
                wanted_parts.push((*unit, logic));
            }
        }
        if wanted_parts.is_empty() {
            return None;
        }
        let mut excerpt = None;
        each_subject(self.reader, file, |subject| {
            for (unit, logic) in &wanted_parts {
                if let Some(part) = subject.find(*unit, logic, &(0..usize::MAX)) {
                    let snippet = Snippet::within(subject.window.text(), part, &self.patterns);
                    excerpt = Some(Excerpt::new(subject.window.start(), &snippet));
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        })
        .ok()?;
        rewind(file).ok()?;
        excerpt
    }

    /// Looks for the first place that shows the patterns, and otherwise takes the text's opening.
    fn in_text(&self, file: &VisibleFile) -> Option<Reading> {
        let mut reading = Reading::default();
        each_window(file, SMALL_WINDOW, |window| {
            let is_first = window.start() == 0;
            if is_first && window.is_last {
                reading.revision = Some(Revision::of(window.bytes));
            }
            if let Some(hit) = snippet(&Haystack::new(window.overlapping), &self.patterns) {
                reading.excerpt = Some(Excerpt::new(window.offset, &hit));
                return ControlFlow::Break(());
            }
            if is_first {
                let opening = Snippet::opening(window.overlapping);
                reading.excerpt = Some(Excerpt::new(window.offset, &opening));
            }
            if self.patterns.is_empty() || self.reader.is_late() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })
        .ok()?;
        Some(reading)
    }
}

/// What a snippet should show: the words, or else the tag or property that was asked for.
fn shown_patterns(query: &Query) -> Vec<Pattern> {
    let mut shown: Vec<_> = query.wanted_patterns().cloned().collect();
    if shown.is_empty() {
        for (test, is_negated) in query.tests() {
            match test {
                _ if is_negated => {}
                Test::Tag(name) => shown.push(Pattern::text(name, Form::Folded)),
                Test::Property(property) => shown.extend(property.names.iter().cloned()),
                _ => {}
            }
        }
    }
    shown
}
