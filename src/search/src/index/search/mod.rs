//! `search`: the index narrows, ranks and sorts, and only the notes of the page are opened.

mod best;
mod hits;
mod narrow;
mod reading;
mod reference;
mod shown;
mod sort;
mod weigh;

use std::cell::Cell;
use std::cmp::Ordering;
use std::time::Instant;

pub use best::BestFirst;
use jiff::Timestamp;
use narrow::Bounds;
pub use narrow::may_hold_any;
use protocol::text::shorten;
use protocol::{Match, Matches, Result, Room, VaultPath};
use reading::{Reader, TIME_ALLOWED};
use shown::Snippets;
pub use shown::{bare_match, rounded};
pub use sort::Sort;
use weigh::Weights;

use super::attachments::pdf_warnings;
use super::catalog::{Id, IdSet};
use super::lookup::Lookup;
use super::paging::{Paged, Paging};
use crate::query::{self, Query};

const MOST_PROPERTY_WARNINGS: usize = 5;
const MORE_HITS: &str = "A match has more hits than fit. Send its \"path\", with \"limit\": 200.";

#[derive(Debug, Clone)]
pub struct SearchOptions {
    /// Without it, every note matches.
    pub query: Option<String>,
    pub literal: bool,
    pub scope: VaultPath,
    pub since: Option<Timestamp>,
    pub sort: Option<Sort>,
    /// The properties to show.
    pub fields: Vec<String>,
    pub hits: bool,
    pub paging: Paging,
}

pub fn search(lookup: &Lookup<'_>, options: &SearchOptions) -> Result<Matches> {
    let deadline = Instant::now() + TIME_ALLOWED;
    let query = options
        .query
        .as_ref()
        .map(|text| query::parse(text, options.literal, deadline))
        .transpose()?;
    let files = lookup.files_under(&lookup.scope(&options.scope)?);
    let mut notes = files.clone();
    notes.intersect_with(&lookup.catalog.notes);
    let mut warnings = unknown_properties(lookup, options, query.as_ref(), &notes);
    let asks_for_words = query
        .as_ref()
        .is_some_and(|query| query.wanted_patterns().next().is_some());
    if asks_for_words {
        warnings.extend(pdf_warnings(lookup, &lookup.scope(&options.scope)?));
    }
    let mut paging = options.paging.beside(&warnings);
    if options.hits {
        paging = paging.beside(&MORE_HITS);
    }
    let listing = Listing {
        lookup,
        options,
        paging,
    };
    let Paged {
        entries,
        next_offset,
        total,
    } = match &query {
        Some(query) => listing.matching(&Reader::new(lookup, query, deadline), &files, &notes)?,
        None => listing.all(notes),
    };
    if entries.iter().any(|found| found.more_hits.is_some()) {
        warnings.push(MORE_HITS.to_owned());
    }
    Ok(Matches {
        matches: entries,
        next_offset,
        total,
        warnings,
    })
}

struct Listing<'a> {
    lookup: &'a Lookup<'a>,
    options: &'a SearchOptions,
    paging: Paging,
}

impl Listing<'_> {
    /// A search without a query. Unless it has a `sort`, it puts the newest note first if it has
    /// `since`, and otherwise orders by path.
    fn all(&self, mut notes: IdSet) -> Paged<Match> {
        self.keep_recent(&mut notes);
        let newest_first = self.options.since.map(|_| Sort::NEWEST_FIRST);
        let total = notes.count_ones(..);
        let sort = self.options.sort.as_ref().or(newest_first.as_ref());
        let ranked = self.ranked(notes, sort, &[]);
        self.page(ranked, total, |id| {
            let (file, _) = self.lookup.open(id)?;
            Some(Match {
                hits: self.options.hits.then(Vec::new),
                ..bare_match(self.lookup, &file, None)?
            })
        })
    }

    fn matching(&self, reader: &Reader<'_>, files: &IdSet, notes: &IdSet) -> Result<Paged<Match>> {
        let searched = self.lookup.catalog.searched(files);
        let weights = Weights::of(self.lookup, reader.query, &searched);
        let mut bounds = Bounds::of(self.lookup, reader.query, &searched, &weights);
        let mut scores = weights.scores;
        for id in attachments(self.lookup, reader.query, files, notes) {
            bounds.certain.insert(id);
            bounds.possible.insert(id);
        }
        self.keep_recent(&mut bounds.possible);
        bounds.certain.intersect_with(&bounds.possible);
        if self.paging.count {
            bounds = reader.settle(bounds);
        }
        if let Some(exact) = reader.spelled_exactly(&bounds.possible) {
            // The bonus lifts these notes above all others.
            let best = notes.ones().map(|id| scores[id]).fold(0.0, f32::max);
            let bonus = best.ceil() + 1.0;
            for id in exact {
                scores[id] += bonus;
            }
        }
        let snippets = Snippets::new(reader, self.room_for_hits());
        let total = bounds.certain.count_ones(..);
        let ranked = self.ranked(bounds.possible, self.options.sort.as_ref(), &scores);
        let found = |id| {
            Some(Match {
                score: Some(rounded(scores[id])),
                ..snippets.found(id)?
            })
        };
        let paged = self.page(reader.matching(ranked, &bounds.certain), total, found);
        reader.finish()?;
        Ok(paged)
    }

    /// `None` unless hits are asked for. One match may fill the page.
    fn room_for_hits(&self) -> Option<Room> {
        let mut room = Room::chars(self.paging.page.room);
        if !self.options.fields.is_empty() {
            room = room
                .less(shown::PROPERTY_CHARS)
                .beside(&self.options.fields);
        }
        self.options.hits.then_some(room)
    }

    fn keep_recent(&self, files: &mut IdSet) {
        let Some(since) = self.options.since.map(Timestamp::as_nanosecond) else {
            return;
        };
        for id in files.clone().ones() {
            let file = self.lookup.catalog.file(id);
            if file.is_none_or(|file| i128::from(file.modified) < since) {
                files.remove(id);
            }
        }
    }

    /// By `sort`, then by score, then by path.
    fn ranked<'s>(
        &'s self,
        files: IdSet,
        sort: Option<&'s Sort>,
        scores: &'s [f32],
    ) -> impl Iterator<Item = Id> {
        let sorted = sort.map(|sort| sort.order(self.lookup, &files));
        let catalog = &self.lookup.catalog;
        BestFirst::new(files, self.paging.page, move |a, b| {
            let by_score = || {
                scores
                    .get(b)
                    .partial_cmp(&scores.get(a))
                    .unwrap_or(Ordering::Equal)
            };
            let first = sorted.as_ref().map_or(Ordering::Equal, |order| order(a, b));
            first
                .then_with(by_score)
                .then_with(|| catalog.path(a).cmp(&catalog.path(b)))
        })
    }

    fn page(
        &self,
        ids: impl Iterator<Item = Id>,
        total: usize,
        found: impl Fn(Id) -> Option<Match>,
    ) -> Paged<Match> {
        let last = Cell::new(None);
        let fields = &self.options.fields;
        let ids = ids.inspect(|&id| last.set(Some(id)));
        let with_properties = |id| {
            let mut found = found(id)?;
            if !fields.is_empty() {
                found.properties = Some(shown::properties(self.lookup, id, fields));
            }
            Some(found)
        };
        let (entries, next_offset) = self.paging.page.cut_with(ids, with_properties);
        // A next page reveals that one more note matches. Opening that note checks that it is still
        // visible, and marks the lookup as stale if it isn't.
        if next_offset.is_some()
            && let Some(id) = last.get()
        {
            self.lookup.open(id);
        }
        Paged {
            entries,
            next_offset,
            total: self.paging.count.then_some(total),
        }
    }
}

/// The files other than notes that the query finds by their paths.
fn attachments(lookup: &Lookup<'_>, query: &Query, files: &IdSet, notes: &IdSet) -> Vec<Id> {
    let alternatives = query.by_path_alone();
    if alternatives.is_empty() {
        return Vec::new();
    }
    let passes = |path: &VaultPath| {
        alternatives
            .iter()
            .any(|logic| logic.holds(&mut |test| test.passes_by_path(path)))
    };
    files
        .difference(notes)
        .filter(|&id| lookup.catalog.path(id).is_some_and(passes))
        .collect()
}

/// Warns of properties that no note has. A mistyped name would otherwise silently find, sort and
/// show nothing.
fn unknown_properties(
    lookup: &Lookup<'_>,
    options: &SearchOptions,
    query: Option<&Query>,
    notes: &IdSet,
) -> Vec<String> {
    // Each property's name, with the field of the call that names it.
    let mut asked: Vec<(&str, &str)> = Vec::new();
    if let Some(query) = query {
        for name in query.property_names() {
            asked.push((name, "query"));
        }
    }
    if let Some(name) = options.sort.as_ref().and_then(Sort::property) {
        asked.push((name, "sort"));
    }
    for name in &options.fields {
        asked.push((name, "fields"));
    }

    let mut warnings = Vec::new();
    for (name, field) in asked {
        if warnings.len() == MOST_PROPERTY_WARNINGS {
            break;
        }
        if !lookup.is_property_used(name, notes) {
            let name = shorten(name, 60);
            warnings.push(format!(
                "No note here has the property \"{name}\" of \"{field}\". \
                 The action properties lists those in use."
            ));
        }
    }
    warnings
}
