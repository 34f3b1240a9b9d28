//! The index as `memory_search` and `related` see it.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::time::{Duration, UNIX_EPOCH};

use protocol::{FileKind, Match, Matches, Page, Result, VaultPath};

use super::attachments::pdf_warnings;
use super::catalog::{Id, IdSet};
use super::content::{Label, Origin, each_recall_term};
use super::engine::Terms;
use super::lookup::Lookup;
use super::parallel::in_parallel;
use super::search::bare_match;
use super::visible::VisibleCatalog;
use crate::recall::{self, Corpus, Meaning, Note, NoteId};

pub fn memory_search(
    lookup: &Lookup<'_>,
    meaning: &Meaning,
    text: &str,
    scope: &VaultPath,
    page: Page,
) -> Result<Matches> {
    let scope = lookup.scope(scope)?;
    let question = recall::question(text)?;
    let corpus = IndexedCorpus::new(
        lookup,
        lookup.catalog.searched(&lookup.catalog.files),
        question.needs(),
    );
    let warnings = pdf_warnings(lookup, &scope);
    let mut found = recall::answer(&corpus, meaning, &question, &scope, page.beside(&warnings));
    found.warnings.extend(warnings);
    Ok(found)
}

pub fn notes(catalog: &VisibleCatalog) -> Vec<Note<'_>> {
    as_notes(catalog, &catalog.notes)
}

fn as_notes<'a>(catalog: &'a VisibleCatalog, files: &IdSet) -> Vec<Note<'a>> {
    let note = |id| {
        let file = catalog.file(id)?;
        let key = if catalog.backlog.contains(id) {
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
            FileKind::Pdf => catalog.lengths()[id].text.into(),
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

    /// For a reader that only lists and opens notes.
    pub fn without_terms(lookup: &'a Lookup<'a>) -> Self {
        Self {
            lookup,
            files: lookup.catalog.notes.clone(),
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
