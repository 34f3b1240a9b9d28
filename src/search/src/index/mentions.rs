//! The places where a note is named in plain words, with no link.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use notes::marked_up_ranges;
use protocol::text::{decoded, shorten};
use protocol::{LinkEntry, VaultPath};
use serde_json::Value;

use super::catalog::Id;
use super::lookup::Lookup;
use super::search::may_hold_any;
use crate::query::searched_name;
use crate::text::{Form, continues_word, fold};

const MOST_NAMES: usize = 100;
const SHOWN_CHARS: usize = 1_000;
/// Folding makes no text this many times shorter.
const MOST_SHRINKAGE: usize = 64;

/// The mentions of a file's name and aliases in other notes, by source and then by offset.
pub fn unlinked_mentions<'a>(
    lookup: &'a Lookup<'_>,
    id: Id,
    path: &'a VaultPath,
) -> impl Iterator<Item = LinkEntry> {
    let mut names = vec![searched_name(path).to_owned()];
    names.extend(aliases(lookup, id));
    let names = names.iter().map(|name| fold(name.trim()));
    let names = names.filter(|name| !name.is_empty()).unique();
    let names = names.take(MOST_NAMES).collect_vec();

    let mut notes = may_hold_any(lookup, &names);
    notes.intersect_with(&lookup.catalog.notes);
    notes.remove(id);
    let sources = lookup.catalog.by_path(&notes).collect_vec();
    sources.into_iter().flat_map(move |source| {
        let mentions = mentions_by(lookup, source, path, &names);
        mentions.unwrap_or_default()
    })
}

/// A note's other names.
pub fn aliases(lookup: &Lookup<'_>, id: Id) -> Vec<String> {
    let values = match lookup.property(id, |name| name.eq_ignore_ascii_case("aliases")) {
        Some(Value::Array(items)) => items,
        other => Vec::from_iter(other),
    };
    let texts = values.iter().filter_map(Value::as_str);
    texts.map(str::to_owned).collect()
}

fn mentions_by(
    lookup: &Lookup<'_>,
    source: Id,
    target: &VaultPath,
    names: &[String],
) -> Option<Vec<LinkEntry>> {
    let (file, _) = lookup.open(source)?;
    let content = file.read_all().ok()?;
    let text = decoded(&content);
    let mut places = whole_words(&text, names);
    if places.is_empty() {
        return None;
    }
    let marked_up = marked_up_ranges(&text);
    places.retain(|place| {
        let next = marked_up.partition_point(|range| range.end <= place.start);
        marked_up
            .get(next)
            .is_none_or(|range| range.start >= place.end)
    });
    let entry = |place: Range<usize>| LinkEntry {
        source: file.path.clone(),
        target: Some(target.clone()),
        offset: place.start,
        text: shorten(&text[place], SHOWN_CHARS).into_owned(),
        line: None,
    };
    Some(places.into_iter().map(entry).collect())
}

/// Where one of the folded `names` stands as whole words. Of two that overlap, the first counts,
/// and then the longer.
fn whole_words(text: &str, names: &[String]) -> Vec<Range<usize>> {
    let folded = fold(text);
    let splits_word = |at: usize| {
        folded[..at].ends_with(continues_word) && folded[at..].starts_with(continues_word)
    };
    let mut found = Vec::new();
    for name in names {
        for start in memchr::memmem::find_iter(folded.as_bytes(), name) {
            let end = start + name.len();
            if !splits_word(start) && !splits_word(end) {
                found.push(start..end);
            }
        }
    }
    found.sort_by_key(|range| (range.start, Reverse(range.end)));

    // Each offset is worked out from the one before, so that the text is walked once.
    let advance = |source: usize, folded_bytes: usize| {
        let limit = text.floor_char_boundary(source + MOST_SHRINKAGE * (folded_bytes + 1));
        source + Form::Folded.source_offset(&text[source..limit], folded_bytes)
    };
    let mut places = Vec::new();
    let mut folded_end = 0;
    let mut source_end = 0;
    for range in found {
        if range.start >= folded_end {
            let start = advance(source_end, range.start - folded_end);
            source_end = advance(start, range.len());
            folded_end = range.end;
            places.push(start..source_end);
        }
    }
    places
}
