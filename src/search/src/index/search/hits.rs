//! Each line of a match that shows why it matched.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use protocol::{Hit, Match, Room};

use super::reading::Reader;
use super::reference::{Subject, each_subject};
use crate::index::content::{Searched, rewind};
use crate::index::excerpt::line_around;
use crate::query::{Haystack, Pattern, Test, Unit, best_place, tag_is_within};
use crate::text::Form;

/// Gives `found` the hits that fit into `room`, and counts the others.
pub fn add_hits(reader: &Reader<'_>, searched: &Searched, found: &mut Match, room: Room) {
    let mut room = room.beside(found);
    let mut hits = Vec::new();
    let mut left_out = 0;
    let take_window = |subject: &Subject<'_>| {
        let text = subject.window.text();
        for place in places(reader, subject) {
            let line = line_around(text, place);
            let offset = subject.window.start() + line.start as u64;
            let hit = placed(searched, &text[line], offset);
            if left_out == 0 && room.take_entry(&hit) {
                hits.push(hit);
            } else {
                left_out += 1;
            }
        }
        if reader.is_late() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let file = &searched.text;
    let read = rewind(file).and_then(|()| each_subject(reader, file, take_window));
    if read.is_ok() {
        found.hits = Some(hits);
        found.more_hits = (left_out > 0).then_some(left_out);
    }
}

/// A hit gets its offset and its page as a snippet does.
fn placed(searched: &Searched, line: &str, offset: u64) -> Hit {
    let mut as_match = Match::new(searched.text.path.clone(), jiff::Timestamp::default());
    as_match.snippet = Some(line.to_owned());
    as_match.offset = Some(offset);
    let placed = searched.origin.placed(as_match, offset);
    Hit {
        text: placed.snippet.unwrap_or_default(),
        offset: placed.offset.unwrap_or(offset),
        page: placed.page,
    }
}

/// The best place of each matching line, in order.
fn places(reader: &Reader<'_>, subject: &Subject<'_>) -> Vec<usize> {
    let text = subject.window.text();
    let whole = 0..text.len();
    let mut lines = Lines {
        subject,
        places: BTreeMap::new(),
    };
    let mut words = Vec::new();
    for (test, is_negated) in reader.query.logic.tests() {
        match test {
            _ if is_negated => {}
            Test::Text(pattern) | Test::Content(pattern) => words.push(pattern.clone()),
            Test::Within(unit, logic) => {
                let wanted = logic.tests().into_iter().filter(|(_, negated)| !negated);
                let patterns = wanted.filter_map(|(test, _)| test.text_pattern().cloned());
                let patterns: Vec<Pattern> = patterns.collect();
                for part in subject.parts(*unit, logic, &whole) {
                    if !lines.add_holding(part.clone(), &patterns) {
                        lines.add(part.start);
                    }
                }
            }
            Test::Tag(wanted) => lines.add_tagged(wanted),
            Test::Property(property) => lines.add_keys(|name| property.is_about(name)),
            Test::Path(_) | Test::File(_) => {}
        }
    }
    let holds_words = lines.add_holding(whole, &words);
    // A phrase or a regex may match only across a line end.
    if !holds_words && let Some(place) = best_place(&Haystack::new(text), &words) {
        lines.add(place);
    }
    lines.places.into_values().collect()
}

/// The matching lines of one window.
struct Lines<'a> {
    subject: &'a Subject<'a>,
    /// By the start of the line.
    places: BTreeMap<usize, usize>,
}

impl Lines<'_> {
    fn add(&mut self, place: usize) {
        let before = &self.subject.window.text().as_bytes()[..place];
        // The search ends at the last place, so that a long line is not walked again and again.
        let known = self.places.range(..=place).next_back();
        let from = known.map_or(0, |(_, known)| place.min(*known));
        match memchr::memrchr(b'\n', &before[from..]) {
            Some(line_end) => self.places.insert(from + line_end + 1, place),
            None if known.is_none() => self.places.insert(0, place),
            None => None,
        };
    }

    /// Returns whether any line of `range` holds a pattern.
    fn add_holding(&mut self, range: Range<usize>, patterns: &[Pattern]) -> bool {
        let text = self.subject.window.text();
        let mut holds_any = false;
        for line in Unit::Line.ranges(text, range, || self.subject.note()) {
            if let Some(place) = best_place(&Haystack::new(&text[line.clone()]), patterns) {
                self.add(line.start + place);
                holds_any = true;
            }
        }
        holds_any
    }

    fn add_tagged(&mut self, wanted: &str) {
        let note = self.subject.note();
        let yaml = note.frontmatter.as_ref().map_or(0..0, |it| it.yaml.clone());
        let mut key = None;
        for tag in note
            .tags
            .iter()
            .filter(|tag| tag_is_within(&tag.name, wanted))
        {
            if yaml.contains(&tag.offset) {
                key = Some(tag.offset);
            } else {
                self.add(tag.offset);
            }
        }
        // A tag of the frontmatter has the offset of its key, and may stand on a later line.
        if let Some(key) = key {
            let rest = Haystack::new(&self.subject.window.text()[key..yaml.end]);
            let place = best_place(&rest, &[Pattern::text(wanted, Form::Folded)]);
            self.add(key + place.unwrap_or(0));
        }
    }

    /// Adds the lines of the frontmatter and of the inline fields that start a `wanted` property.
    fn add_keys(&mut self, wanted: impl Fn(&str) -> bool) {
        let text = self.subject.window.text();
        let note = self.subject.note();
        let yaml = note.frontmatter.as_ref().map_or(0..0, |it| it.yaml.clone());
        for line in Unit::Line.ranges(text, 0..text.len(), || note) {
            let written = &text[line.clone()];
            let is_wanted = if yaml.contains(&line.start) {
                let key = written.split_once(':');
                key.is_some_and(|(key, _)| wanted(key.trim_end().trim_matches(['"', '\''])))
            } else {
                let mut before_colons = written.rsplit("::").skip(1);
                before_colons.any(|before| {
                    let key = before.rsplit(['[', '(']).next().unwrap_or(before);
                    wanted(key.trim_matches([' ', '\t', '-', '*', '_', '>']))
                })
            };
            if is_wanted {
                self.add(line.start);
            }
        }
    }
}
