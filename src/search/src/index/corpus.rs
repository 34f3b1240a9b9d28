//! The index as search by question and `related` see it.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::time::{Duration, UNIX_EPOCH};

use protocol::{FileKind, Match, Matches, Result, VaultPath};

use super::attachments::pdf_warnings;
use super::catalog::{Id, IdSet};
use super::content::{Label, Origin, each_recall_term};
use super::engine::Terms;
use super::lookup::Lookup;
use super::parallel::in_parallel;
use super::pdfs::Pdfs;
use super::search::bare_match;
use super::visible::VisibleCatalog;
use crate::recall::{self, Asked, Corpus, Meaning, Note, NoteId};

pub fn answer(lookup: &Lookup<'_>, meaning: &Meaning, asked: &Asked<'_>) -> Result<Matches> {
    let scope = lookup.scope(asked.scope)?;
    let question = recall::question(asked.question)?;
    let files = lookup.catalog.searched(&lookup.catalog.files);
    let corpus = IndexedCorpus::new(lookup, files, question.needs());
    let warnings = pdf_warnings(lookup, &scope);
    let located = Asked {
        scope: &scope,
        page: asked.page.beside(&warnings),
        ..*asked
    };
    let mut found = recall::answer(&corpus, meaning, &question, &located);
    found.warnings.extend(warnings);
    Ok(found)
}

pub fn notes(catalog: &VisibleCatalog) -> Vec<Note<'_>> {
    as_notes(catalog, &catalog.notes)
}

/// The notes, canvases and PDFs, but for PDFs whose extraction was given up.
pub fn to_embed(catalog: &VisibleCatalog, pdfs: &Pdfs) -> IdSet {
    let attempts = pdfs.attempts.lock();
    let mut files = catalog.notes.clone();
    for id in catalog.files.difference(&catalog.notes) {
        let Some(file) = catalog.file(id) else {
            continue;
        };
        let has_text = match file.path.kind() {
            FileKind::Canvas => true,
            FileKind::Pdf | FileKind::Document => {
                !catalog.unindexed_pdfs.contains(id) || attempts.given_up(file.key).is_none()
            }
            _ => false,
        };
        files.set(id, has_text);
    }
    files
}

pub fn as_notes<'a>(catalog: &'a VisibleCatalog, files: &IdSet) -> Vec<Note<'a>> {
    let note = |id| {
        let file = catalog.file(id)?;
        // A PDF that waits for its text has no key yet. Otherwise its name alone would be embedded.
        let key = if catalog.backlog.contains(id) || catalog.unindexed_pdfs.contains(id) {
            None
        } else {
            Some(file.key)
        };
        let modified = UNIX_EPOCH + Duration::from_nanos(file.modified);
        // The set of notes is quicker to ask than a path's extension.
        let kind = if catalog.notes.contains(id) {
            FileKind::Note
        } else {
            file.path.kind()
        };
        let bytes = match kind {
            FileKind::Note | FileKind::Canvas => file.bytes,
            FileKind::Pdf | FileKind::Document => catalog.lengths()[id].text.into(),
            _ => 0,
        };
        Some(Note {
            id: id as NoteId,
            path: &file.path,
            key,
            bytes,
            modified,
        })
    };
    files.ones().filter_map(note).collect()
}

pub struct IndexedCorpus<'a> {
    lookup: &'a Lookup<'a>,
    /// The files that count as notes.
    files: IdSet,
    /// The postings of the notes whose terms the index doesn't hold.
    scanned: BTreeMap<String, Vec<(NoteId, u32)>>,
}

impl<'a> IndexedCorpus<'a> {
    /// Reads the notes that the index lacks, for the terms that will be `needed`.
    pub fn new(lookup: &'a Lookup<'a>, files: IdSet, needed: impl Fn(&str) -> bool + Sync) -> Self {
        let unlisted: IdSet = lookup.candidates(Label::UnlistedForRecall, &[""]);
        let terms_of = |id| {
            let mut counts = HashMap::<String, u32>::new();
            let read = each_recall_term(&lookup.open_text(id)?, &mut |term| {
                if needed(term) {
                    *counts.entry(term.to_owned()).or_default() += 1;
                }
            });
            read.ok().map(|()| counts)
        };
        let mut corpus = Self {
            lookup,
            files,
            scanned: BTreeMap::new(),
        };
        for (id, counts) in in_parallel(unlisted.intersection(&corpus.files), terms_of) {
            for (term, count) in counts {
                corpus
                    .scanned
                    .entry(term)
                    .or_default()
                    .push((id as NoteId, count));
            }
        }
        corpus
    }

    /// For the thread that embeds, which only lists and opens files.
    pub fn to_embed(lookup: &'a Lookup<'a>) -> Self {
        Self {
            lookup,
            files: to_embed(&lookup.catalog, lookup.pdfs),
            scanned: BTreeMap::new(),
        }
    }

    /// The notes that have just this term, and how often.
    pub fn holders(&self, term: &str) -> Vec<(Id, u32)> {
        let scanned = self.scanned.get(term).into_iter().flatten();
        let mut holders: Vec<_> = scanned.map(|&(id, count)| (id as Id, count)).collect();
        self.lookup
            .term(Terms::Recall, term, |id, count| holders.push((id, count)));
        holders.retain(|&(id, _)| self.files.contains(id));
        holders
    }
}

impl Corpus for IndexedCorpus<'_> {
    fn notes(&self) -> Vec<Note<'_>> {
        as_notes(&self.lookup.catalog, &self.files)
    }

    fn postings(
        &self,
        prefix: &str,
        wanted: &mut dyn FnMut(&str) -> bool,
        found: &mut dyn FnMut(&str, NoteId, u32),
    ) {
        self.lookup
            .terms(Terms::Recall, prefix, wanted, |term, id, count| {
                found(term, id as NoteId, count)
            });
        let terms = self
            .scanned
            .range(prefix.to_owned()..)
            .take_while(|(term, _)| term.starts_with(prefix));
        for (term, notes) in terms.filter(|(term, _)| wanted(term)) {
            for &(id, count) in notes {
                found(term, id, count);
            }
        }
    }

    fn open(&self, path: &VaultPath) -> Option<Box<dyn Read + '_>> {
        let id = self.lookup.catalog.id(path)?;
        Some(Box::new(self.lookup.open_text(id)?.file))
    }

    fn page_ends(&self, path: &VaultPath) -> Vec<u64> {
        if path.kind() != FileKind::Pdf {
            return Vec::new();
        }
        let id = self.lookup.catalog.id(path);
        let searched = id.and_then(|id| self.lookup.searched(id));
        let origin = searched.map(|(searched, _)| searched.origin);
        let Some(Origin::Pdf {
            contents: Ok(contents),
            ..
        }) = origin
        else {
            return Vec::new();
        };
        let pages = (1..=contents.pages()).filter_map(|page| contents.page_range(page));
        pages.map(|range| range.end).collect()
    }

    fn placed(&self, found: Match, spot: u64) -> Option<Match> {
        if found.path.is_markdown() {
            return Some(found);
        }
        let id = self.lookup.catalog.id(&found.path)?;
        let (searched, _) = self.lookup.searched(id)?;
        if let Origin::Name(file) = &searched.origin {
            let revision = bare_match(self.lookup, file, None)?.revision;
            return Some(Match { revision, ..found });
        }
        Some(searched.origin.placed(found, spot))
    }
}
