//! Which parts of a note are no plain prose, so that a link could not be put there.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::frontmatter::body_start;
use crate::lines::slice;
use crate::note::Note;

/// The frontmatter, code, HTML, links, tags and web addresses. The ranges are in order, and don't
/// overlap.
pub fn marked_up_ranges(text: &str) -> Vec<Range<usize>> {
    let start = body_start(text);
    let note = Note::parse_body(text, start);
    let mut ranges = note.code;
    ranges.push(0..start);
    ranges.extend(note.markup);
    ranges.extend(note.links.into_iter().map(|link| link.range));
    for tag in note.tags {
        ranges.push(tag.offset..tag.offset + 1 + tag.name.len());
    }
    // A note's own links leave out those to the web.
    for (event, range) in Parser::new(slice(text, start..text.len())).into_offset_iter() {
        if matches!(event, Event::Start(Tag::Link { .. } | Tag::Image { .. })) {
            ranges.push(start + range.start..start + range.end);
        }
    }
    let mut word_start = 0;
    for word in text.split_inclusive(char::is_whitespace) {
        if word.contains("://") || word.starts_with("www.") {
            ranges.push(word_start..word_start + word.len());
        }
        word_start += word.len();
    }
    joined(ranges)
}

fn joined(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => joined.push(range),
        }
    }
    joined
}
