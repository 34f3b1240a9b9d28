//! The vault for one query: indexed notes from the index, the others from the disk.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use notes::{can_hold_links, has_dataview};
use parking_lot::Mutex;
use protocol::{Deadline, Error, ErrorKind, Result, VaultPath};
use serde_json::Value;
use vault::VisibleFile;

use super::backlinks::Backlinks;
use super::catalog::{Catalog, Id, IdSet, key_of};
use super::content::{Encoded, Facts, Label, Metadata, Parsed, Searched, encoded_property};
use super::engine::Terms;
use super::parallel::in_parallel;
use super::pdfs::Pdfs;
use super::visible::VisibleCatalog;
use crate::text::fold;

/// A query spends at most this long on extracting PDFs again whose text was deleted from the cache.
const EXTRACTION_TIME: Duration = Duration::from_secs(3);

pub struct Lookup<'a> {
    pub view: &'a vault::View,
    pub catalog: VisibleCatalog,
    pub pdfs: &'a Pdfs,
    /// Past the deadline, no file opens and no file has facts. So every loop over files soon ends.
    pub deadline: Deadline,
    whole_catalog: Arc<Catalog>,
    started: Instant,
    lost_text: AtomicBool,
    /// The metadata of the unindexed notes that this query has parsed.
    metadata: Mutex<HashMap<Id, Arc<Metadata<'static>>>>,
    /// Whether inline fields count as properties. It is found out when a note first has some.
    counts_inline_fields: OnceLock<bool>,
    stale: AtomicBool,
    damaged: AtomicBool,
}

impl<'a> Lookup<'a> {
    pub fn new(view: &'a vault::View, catalog: Arc<Catalog>, pdfs: &'a Pdfs) -> Self {
        Self {
            view,
            catalog: VisibleCatalog::new(catalog.clone(), view),
            pdfs,
            deadline: Deadline::default(),
            whole_catalog: catalog,
            started: Instant::now(),
            lost_text: AtomicBool::new(false),
            metadata: Mutex::default(),
            counts_inline_fields: OnceLock::new(),
            stale: AtomicBool::new(false),
            damaged: AtomicBool::new(false),
        }
    }

    /// The disk turned out to differ from the catalog.
    pub fn was_stale(&self) -> bool {
        self.stale.load(Relaxed)
    }

    /// The index could not be read, so the answer is worthless.
    pub fn was_damaged(&self) -> bool {
        self.damaged.load(Relaxed)
    }

    /// A PDF was left out, since its text had gone from the cache.
    pub fn has_lost_text(&self) -> bool {
        self.lost_text.load(Relaxed)
    }

    /// Notes a failure as damage.
    pub fn checked<T>(&self, read: tantivy::Result<T>) -> Option<T> {
        if read.is_err() {
            self.damaged.store(true, Relaxed);
        }
        read.ok()
    }

    /// `path` as it is spelled on disk, or `NotFound`.
    pub fn located(&self, path: &VaultPath) -> Result<VaultPath> {
        match self.view.locate(path)? {
            Some(entry) => Ok(entry.path),
            None => Err(Error::not_found(path)),
        }
    }

    /// The file or folder that a request is limited to.
    pub fn scope(&self, scope: &VaultPath) -> Result<VaultPath> {
        if scope.is_root() {
            Ok(scope.clone())
        } else {
            self.located(scope)
        }
    }

    pub fn files_under(&self, top: &VaultPath) -> IdSet {
        if top.is_root() {
            return self.catalog.files.clone();
        }
        let mut files = self.catalog.no_ids();
        files.extend(self.catalog.under(top));
        files
    }

    pub fn notes_under(&self, top: &VaultPath) -> IdSet {
        let mut notes = self.files_under(top);
        notes.intersect_with(&self.catalog.notes);
        notes
    }

    /// The file as it is now, and whether that is as the catalog has it.
    pub fn open(&self, id: Id) -> Option<(VisibleFile, bool)> {
        if self.deadline.has_passed() {
            return None;
        }
        let known = self.catalog.file(id)?;
        let file = match self.view.open_file(&known.path) {
            Ok(file) => file,
            Err(error) => {
                let is_gone = error.kind != ErrorKind::Io;
                if is_gone {
                    self.stale.store(true, Relaxed);
                }
                return None;
            }
        };
        let is_same = key_of(&file.path, &file.stamp) == known.key;
        if !is_same && !self.catalog.unindexed.contains(id) {
            self.stale.store(true, Relaxed);
        }
        Some((file, is_same))
    }

    /// Like [`Self::open`], but gives the text that a search sees of the file.
    pub fn searched(&self, id: Id) -> Option<(Searched, bool)> {
        let (file, is_same) = self.open(id)?;
        let extracted = |file: &VisibleFile| {
            let patience = EXTRACTION_TIME.saturating_sub(self.started.elapsed());
            let text = self.pdfs.text(self.view.id(), file, patience);
            if text.is_err() {
                self.lost_text.store(true, Relaxed);
            }
            text.ok()
        };
        let has_no_text_yet = self.catalog.unindexed_pdfs.contains(id)
            || (self.catalog.pdfs.contains(id) && !is_same);
        let searched = if has_no_text_yet {
            Searched::by_name(file)
        } else {
            Searched::of(file, extracted)
        };
        Some((searched.ok()?, is_same))
    }

    pub fn open_text(&self, id: Id) -> Option<VisibleFile> {
        let (searched, _) = self.searched(id)?;
        Some(searched.text)
    }

    /// A second hard link hides a file and brings no event, so each file that a reply names is
    /// looked at.
    pub fn is_still_visible(&self, path: &VaultPath) -> bool {
        let is_visible = matches!(self.view.locate_exactly(path), Ok(Some(_)));
        if !is_visible {
            self.stale.store(true, Relaxed);
        }
        is_visible
    }

    /// Calls `found(term, id, count)` for the indexed files.
    pub fn terms(
        &self,
        terms: Terms,
        prefix: &str,
        wanted: &mut dyn FnMut(&str) -> bool,
        mut found: impl FnMut(&str, Id, u32),
    ) {
        for (segment, id_of) in self.catalog.segments() {
            self.checked(segment.terms(terms, prefix, wanted, |term, row, count| {
                if let Some(id) = id_of(row) {
                    found(term, id, count);
                }
            }));
        }
    }

    /// Calls `found(id, count)` for the indexed files that have just this term.
    pub fn term(&self, terms: Terms, term: &str, mut found: impl FnMut(Id, u32)) {
        for (segment, id_of) in self.catalog.segments() {
            self.checked(segment.term(terms, term, |row, count| {
                if let Some(id) = id_of(row) {
                    found(id, count);
                }
            }));
        }
    }

    /// The indexed files with one of these labels.
    pub fn labelled(&self, kind: Label, values: &[&str]) -> IdSet {
        let mut files = self.catalog.no_ids();
        for value in values {
            self.term(Terms::Labels, &kind.with(value), |id, _| files.insert(id));
        }
        files
    }

    /// The files that may have one of these labels.
    pub fn candidates(&self, kind: Label, values: &[&str]) -> IdSet {
        let mut files = self.labelled(kind, values);
        files.union_with(&self.catalog.unindexed);
        files
    }

    /// Calls `found(value, id)` for the `wanted` labels of this kind in `scope`. It parses the
    /// files that the index lacks.
    pub fn each_label(
        &self,
        kind: Label,
        scope: &IdSet,
        wanted: impl Fn(&str) -> bool + Sync,
        mut found: impl FnMut(&str, Id),
    ) {
        let prefix = kind.with("");
        let is_wanted = |label: &str| label.strip_prefix(&prefix).is_some_and(&wanted);
        self.terms(Terms::Labels, &prefix, &mut &is_wanted, |label, id, _| {
            if scope.contains(id) {
                found(&label[prefix.len()..], id);
            }
        });
        let labels_of = |id| {
            let mut labels = self.parse(id)?.labels;
            labels.retain(|label| is_wanted(label));
            Some(labels)
        };
        let unindexed = scope.intersection(&self.catalog.unindexed);
        for (id, labels) in in_parallel(unindexed, labels_of) {
            for label in &labels {
                found(&label[prefix.len()..], id);
            }
        }
    }

    pub fn parse(&self, id: Id) -> Option<Parsed> {
        if !can_hold_links(self.catalog.path(id)?) {
            return Some(Parsed::default());
        }
        let (file, _) = self.open(id)?;
        Parsed::of(&file).ok()
    }

    /// `None` for a file that can't be read, or holds no facts.
    pub fn facts<T>(&self, id: Id, read: impl FnOnce(Facts<'_>) -> T) -> Option<T> {
        if self.deadline.has_passed() {
            return None;
        }
        if let Some((segment, row)) = self.catalog.row(id) {
            let decode = |bytes: &[u8]| postcard::from_bytes(bytes).ok().map(read);
            return self.checked(segment.facts(row, decode))?;
        }
        if !self.catalog.unindexed.contains(id) {
            return None;
        }
        Some(read(self.parse(id)?.facts))
    }

    /// The backlinks that an earlier query has worked out, if no file has changed since.
    pub fn kept_backlinks(&self) -> Option<Arc<Backlinks>> {
        self.whole_catalog.backlinks.among(&self.catalog.files)
    }

    fn find_backlinks(&self) -> Backlinks {
        let catalog = &self.catalog;
        let targets_of = |id| {
            let source = catalog.path(id)?;
            let mut targets: Vec<Id> = self.facts(id, |facts| {
                // A link into its own note, such as `[[#Heading]]`, is no backlink.
                let links = facts.links.iter().filter(|link| !link.target.is_empty());
                links
                    .filter_map(|link| catalog.resolve(&link.target, source))
                    .collect()
            })?;
            targets.sort_unstable();
            targets.dedup();
            Some(targets)
        };
        let mut targets = vec![Vec::new(); catalog.id_count()];
        for (id, own) in in_parallel(catalog.files.ones(), targets_of) {
            targets[id] = own;
        }
        Backlinks::new(
            catalog.files.clone(),
            &targets,
            catalog.by_path(&catalog.files),
        )
    }

    pub fn all_backlinks(&self) -> Arc<Backlinks> {
        let backlinks = Arc::new(self.find_backlinks());
        // A file that the index lacks is read from the disk, which may fail once and work the next
        // time.
        let is_closed = |id| {
            self.catalog
                .path(id)
                .is_some_and(|path| self.view.is_closed(path))
        };
        let is_repeatable = self.catalog.unindexed.ones().all(is_closed);
        if is_repeatable && !self.was_damaged() && !self.deadline.has_passed() {
            self.whole_catalog.backlinks.keep(backlinks.clone());
        }
        backlinks
    }

    /// Makes this query see only the frontmatter, as Obsidian does. It must come before any look at
    /// a note's properties.
    pub fn leave_out_inline_fields(&self) {
        self.counts_inline_fields.get_or_init(|| false);
    }

    pub fn counts_inline_fields(&self) -> bool {
        let read = |name: &str| Ok(self.view.obsidian_settings(name)?.unwrap_or_default());
        *self
            .counts_inline_fields
            .get_or_init(|| has_dataview(&read))
    }

    /// The first of the note's properties whose name is `wanted`.
    pub fn property(&self, id: Id, wanted: impl Fn(&str) -> bool) -> Option<Value> {
        if let Some((segment, row)) = self.catalog.row(id)
            && let Encoded::Property(value) =
                self.checked(segment.metadata(row, |bytes| encoded_property(bytes, &wanted)))??
        {
            return value;
        }
        self.metadata(id, |metadata| Some(metadata.named(&wanted).next()?.value()))?
    }

    /// Whether one of `notes` has this property, in any letter case.
    pub fn is_property_used(&self, name: &str, notes: &IdSet) -> bool {
        let name = fold(name);
        let has_it =
            |id| self.metadata(id, |metadata| metadata.property(&name).is_some()) == Some(true);
        self.candidates(Label::Property, &[&name])
            .intersection(notes)
            .any(has_it)
    }

    /// Like [`Self::facts`], but cheap enough to ask of every note, and more than once.
    pub fn metadata<T>(&self, id: Id, read: impl FnOnce(&Metadata<'_>) -> T) -> Option<T> {
        if let Some((segment, row)) = self.catalog.row(id) {
            return self.checked(segment.metadata(row, |bytes| {
                let mut metadata: Metadata<'_> = postcard::from_bytes(bytes).ok()?;
                metadata.settle_inline_fields(|| self.counts_inline_fields());
                Some(read(&metadata))
            }))?;
        }
        if !(self.catalog.unindexed.contains(id) && self.catalog.notes.contains(id)) {
            return None;
        }
        let known = self.metadata.lock().get(&id).cloned();
        let metadata = match known {
            Some(metadata) => metadata,
            None => {
                let mut metadata = self.parse(id)?.metadata;
                metadata.settle_inline_fields(|| self.counts_inline_fields());
                Arc::new(metadata)
            }
        };
        self.metadata.lock().insert(id, metadata.clone());
        Some(read(&metadata))
    }
}
