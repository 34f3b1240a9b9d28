//! `search`: the index narrows, ranks and sorts, and only the notes of the page are opened.

mod best;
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
use protocol::text::shorten;
use protocol::{Match, Matches, Result, VaultPath};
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
    pub paging: Paging,
}

pub fn search(view: &Lookup<'_>, options: &SearchOptions) -> Result<Matches> {
    let deadline = Instant::now() + TIME_ALLOWED;
    let query = options
        .query
        .as_ref()
        .map(|text| query::parse(text, options.literal, deadline))
        .transpose()?;
    let files = view.files_under(&view.scope(&options.scope)?);
    let mut notes = files.clone();
    notes.intersect_with(&view.catalog.notes);
    let mut warnings = unknown_properties(view, options, query.as_ref(), &notes);
    if query
        .as_ref()
        .is_some_and(|query| query.wanted_patterns().next().is_some())
    {
        warnings.extend(pdf_warnings(view, &view.scope(&options.scope)?));
    }
    let listing = Listing {
        view,
        options,
        paging: options.paging.beside(&warnings),
    };
    let Paged {
        entries,
        next_offset,
        total,
    } = match &query {
        Some(query) => listing.matching(&Reader::new(view, query, deadline), &files, &notes)?,
        None => listing.all(notes),
    };
    Ok(Matches {
        matches: entries,
        next_offset,
        total,
        warnings,
    })
}

struct Listing<'a> {
    view: &'a Lookup<'a>,
    options: &'a SearchOptions,
    paging: Paging,
}

impl Listing<'_> {
    /// The newest first with `since`, and else by path.
    fn all(&self, mut notes: IdSet) -> Paged<Match> {
        self.keep_recent(&mut notes);
        let newest_first = self.options.since.map(|_| Sort::NEWEST_FIRST);
        let total = notes.count_ones(..);
        let ranked = self.ranked(
            notes,
            self.options.sort.as_ref().or(newest_first.as_ref()),
            &[],
        );
        self.page(ranked, total, |id| {
            bare_match(self.view, &self.view.open(id)?.0, None)
        })
    }

    fn matching(&self, reader: &Reader<'_>, files: &IdSet, notes: &IdSet) -> Result<Paged<Match>> {
        let searched = self.view.catalog.searched(files);
        let weights = Weights::of(self.view, reader.query, &searched);
        let mut bounds = Bounds::of(self.view, reader.query, &searched, &weights);
        let mut scores = weights.scores;
        for id in attachments(self.view, reader.query, files, notes) {
            bounds.certain.insert(id);
            bounds.possible.insert(id);
        }
        self.keep_recent(&mut bounds.possible);
        bounds.certain.intersect_with(&bounds.possible);
        if self.paging.count {
            bounds = reader.settle(bounds);
        }
        if let Some(exact) = reader.spelled_exactly(&bounds.possible) {
            let best = notes.ones().map(|id| scores[id]).fold(0.0, f32::max).ceil() + 1.0;
            exact.into_iter().for_each(|id| scores[id] += best);
        }
        let snippets = Snippets::new(reader);
        let total = bounds.certain.count_ones(..);
        let ranked = self.ranked(bounds.possible, self.options.sort.as_ref(), &scores);
        let found = |id| {
            Some(Match {
                score: Some(rounded(scores[id])),
                ..snippets.found(id)?
            })
        };
        let paged = self.page(reader.matching(ranked, &bounds.certain), total, found);
        reader.finish().map(|()| paged)
    }

    fn keep_recent(&self, files: &mut IdSet) {
        let Some(since) = self.options.since.map(Timestamp::as_nanosecond) else {
            return;
        };
        let is_old = |&id: &Id| {
            self.view
                .catalog
                .file(id)
                .is_none_or(|file| i128::from(file.modified) < since)
        };
        files
            .clone()
            .ones()
            .filter(is_old)
            .for_each(|id| files.remove(id));
    }

    /// By `sort`, then by score, then by path.
    fn ranked<'s>(
        &'s self,
        files: IdSet,
        sort: Option<&'s Sort>,
        scores: &'s [f32],
    ) -> impl Iterator<Item = Id> {
        let sorted = sort.map(|sort| sort.order(self.view, &files));
        let catalog = &self.view.catalog;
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
        let (entries, next_offset) =
            self.paging
                .page
                .cut_with(ids.inspect(|&id| last.set(Some(id))), |id| {
                    let properties =
                        (!fields.is_empty()).then(|| shown::properties(self.view, id, fields));
                    Some(Match {
                        properties,
                        ..found(id)?
                    })
                });
        // That another page follows tells of a note, so it must still be visible.
        next_offset
            .and(last.get())
            .and_then(|id| self.view.open(id));
        Paged {
            entries,
            next_offset,
            total: self.paging.count.then_some(total),
        }
    }
}

/// The files other than notes that the query finds by their paths.
fn attachments(view: &Lookup<'_>, query: &Query, files: &IdSet, notes: &IdSet) -> Vec<Id> {
    let alternatives = query.by_path_alone();
    let passes = |path: &VaultPath| {
        alternatives
            .iter()
            .any(|logic| logic.holds(&mut |test| test.passes_by_path(path)))
    };
    let others = files.difference(notes).take(if alternatives.is_empty() {
        0
    } else {
        usize::MAX
    });
    others
        .filter(|&id| view.catalog.path(id).is_some_and(passes))
        .collect()
}

/// A mistyped name would otherwise find, sort and show nothing, in silence.
fn unknown_properties(
    view: &Lookup<'_>,
    options: &SearchOptions,
    query: Option<&Query>,
    notes: &IdSet,
) -> Vec<String> {
    let queried = query
        .into_iter()
        .flat_map(Query::property_names)
        .map(|name| (name, "query"));
    let sorted = options
        .sort
        .as_ref()
        .and_then(Sort::property)
        .map(|name| (name, "sort"));
    let asked = queried
        .chain(sorted)
        .chain(options.fields.iter().map(|name| (name.as_str(), "fields")));
    let warning = |(name, field): (&str, &str)| {
        let name = shorten(name, 60);
        format!(
            "No note here has the property \"{name}\" of \"{field}\". The action properties lists those in use."
        )
    };
    asked
        .filter(|(name, _)| !view.is_property_used(name, notes))
        .take(5)
        .map(warning)
        .collect()
}
