//! What a match shows: its snippet, its revision and the properties asked for.

use std::ops::ControlFlow;

use protocol::text::shorten;
use protocol::{Match, Revision, Room, json_chars};
use serde_json::{Map, Value};
use vault::VisibleFile;

use super::reading::Reader;
use super::reference::each_subject;
use crate::index::catalog::Id;
use crate::index::content::{Origin, SMALL_WINDOW, Searched, each_window, rewind};
use crate::index::lookup::Lookup;
use crate::query::{Haystack, Pattern, Query, Snippet, Test, snippet};
use crate::text::{Form, fold};

/// A snippet with its offset.
type Excerpt = (u64, String);

/// A larger attachment gets no revision, since hashing a film would take seconds.
const HASHED_ATTACHMENT_BYTES: u64 = 16 << 20;
/// For all of one match's properties, so that even a single match fits a reply.
const PROPERTY_CHARS: usize = 6_000;

pub fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1e4).round() / 1e4
}

/// With no snippet and no score. `revision` spares hashing the file again.
pub fn bare_match(
    view: &Lookup<'_>,
    file: &VisibleFile,
    revision: Option<Revision>,
) -> Option<Match> {
    let revision = match revision {
        None if file.path.is_markdown() || file.stamp.bytes <= HASHED_ATTACHMENT_BYTES => {
            Some(view.vault.digest(file).ok()?.revision)
        }
        known => known,
    };
    let modified = jiff::Timestamp::from_nanosecond(file.stamp.modified).unwrap_or_default();
    Some(Match {
        revision,
        ..Match::new(file.path.clone(), modified)
    })
}

/// Those of `names` that the note has, each under the name that was asked for. A value that is too
/// long is cut.
pub fn properties(view: &Lookup<'_>, id: Id, names: &[String]) -> Map<String, Value> {
    let found = view.metadata(id, |metadata| {
        names
            .iter()
            .filter_map(|name| Some((name.clone(), metadata.property(&fold(name))?)))
            .collect()
    });
    let mut found: Map<_, _> = found.unwrap_or_default();
    if json_chars(&found) > PROPERTY_CHARS {
        let room = PROPERTY_CHARS / found.len();
        found
            .values_mut()
            .filter(|value| json_chars(value) > room)
            .for_each(|value| cut(value, room));
    }
    found
}

fn cut(value: &mut Value, chars: usize) {
    if let Value::Array(items) = value {
        Room::chars(chars).keep_first(items);
        return items.push("…".into());
    }
    let text = value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned);
    // JSON spells some characters with several.
    let mut sizes = std::iter::successors(Some(chars), |size| (*size > 0).then_some(size / 2));
    *value = sizes
        .find_map(|size| Some(shorten(&text, size)).filter(|it| json_chars(it) <= chars + 3))
        .into();
}

pub struct Snippets<'a> {
    reader: &'a Reader<'a>,
    patterns: Vec<Pattern>,
}

impl<'a> Snippets<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Self {
        Self {
            reader,
            patterns: shown_patterns(reader.query),
        }
    }

    /// `None` for a file that has gone, or has changed and matches no more.
    pub fn found(&self, id: Id) -> Option<Match> {
        let view = self.reader.view;
        let (Searched { text, origin }, is_as_ranked) = view.searched(id)?;
        if let Origin::Name(file) = &origin {
            return Some(Match {
                snippet: Some(String::new()),
                offset: Some(0),
                ..bare_match(view, file, None)?
            });
        }
        if !is_as_ranked && (!self.reader.holds(&text) || rewind(&text).is_err()) {
            return None;
        }
        let mut shown = self.in_matching_part(&text);
        let mut revision = None;
        if shown.is_none() {
            (shown, revision) = self.in_text(&text)?;
        }
        let (offset, snippet) = shown.unwrap_or_default();
        let bare = bare_match(view, &text, origin.revision().or(revision))?;
        Some(origin.placed(
            Match {
                snippet: Some(snippet),
                offset: Some(offset),
                ..bare
            },
            offset,
        ))
    }

    /// For `line:`, `task:` and their like, the part that matched.
    fn in_matching_part(&self, file: &VisibleFile) -> Option<(u64, String)> {
        let query = self.reader.query;
        let mut shown = None;
        let parts = query
            .logic
            .tests()
            .into_iter()
            .filter_map(|test| match test {
                (Test::Within(unit, logic), false) => Some((*unit, logic)),
                _ => None,
            });
        let parts = Some(parts.collect::<Vec<_>>()).filter(|parts| !parts.is_empty())?;
        let read = each_subject(query, file, &|| self.reader.is_late(), |subject| {
            let Some(part) = parts
                .iter()
                .find_map(|(unit, logic)| subject.find(*unit, logic, &(0..usize::MAX)))
            else {
                return ControlFlow::Continue(());
            };
            let snippet = Snippet::within(subject.window.text(), part, &self.patterns);
            shown = Some((
                subject.window.start() + snippet.offset as u64,
                snippet.text.to_owned(),
            ));
            ControlFlow::Break(())
        });
        read.and_then(|()| rewind(file)).ok().and(shown)
    }

    /// Also the revision, if all of the note was read on the way.
    fn in_text(&self, file: &VisibleFile) -> Option<(Option<Excerpt>, Option<Revision>)> {
        let mut shown = None;
        let mut revision = None;
        let read = each_window(file, SMALL_WINDOW, |window| {
            let is_first = window.start() == 0;
            if is_first && window.is_last {
                revision = Some(Revision::of(window.bytes));
            }
            let hit = snippet(&Haystack::new(window.overlapping), &self.patterns);
            let is_done = hit.is_some() || self.patterns.is_empty() || self.reader.is_late();
            if let Some(snippet) =
                hit.or_else(|| is_first.then(|| Snippet::opening(window.overlapping)))
            {
                shown = Some((
                    window.offset + snippet.offset as u64,
                    snippet.text.to_owned(),
                ));
            }
            if is_done {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        read.ok().map(|()| (shown, revision))
    }
}

/// What a snippet should show: the words, or else the tag or property that was asked for.
fn shown_patterns(query: &Query) -> Vec<Pattern> {
    let mut shown: Vec<_> = query.wanted_patterns().cloned().collect();
    if shown.is_empty() {
        for test in query.tests() {
            match test {
                (Test::Tag(name), false) => shown.push(Pattern::text(name, Form::Folded)),
                (Test::Property(property), false) => shown.extend(property.names.iter().cloned()),
                _ => {}
            }
        }
    }
    shown
}
