//! The catalog as one caller sees it. A query gets only this catalog, so a file that a profile
//! hides has no id in any query.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use notes::{Resolver, link_key};
use parking_lot::Mutex;
use protocol::VaultPath;
use vault::View;

use super::catalog::{Attached, Catalog, File, Id, IdSet, Lengths};
use super::engine::Segment;

#[derive(Clone)]
pub struct VisibleCatalog {
    shared: Arc<Catalog>,
    /// The visible files of any kind.
    pub files: IdSet,
    /// These five are the visible part of the [`Catalog`]'s sets.
    pub notes: IdSet,
    pub pdfs: IdSet,
    pub unindexed: IdSet,
    pub unindexed_pdfs: IdSet,
    pub backlog: IdSet,
    view: View,
    resolver: OnceLock<Resolver>,
    /// By link key, the visible files of a name that a hidden file has too.
    namesakes: Arc<Mutex<HashMap<String, Resolver>>>,
}

impl VisibleCatalog {
    pub fn new(shared: Arc<Catalog>, view: &View) -> Self {
        let shows = |id| {
            shared
                .file(id)
                .is_some_and(|file| !view.hides_from_caller(&file.path, false))
        };
        let files = match view.callers_fingerprint() {
            Some(fingerprint) => shared.masks.shown(fingerprint, &shared.live, shows),
            None => shared.live.clone(),
        };
        let visible_part = |set: &IdSet| {
            let mut set = set.clone();
            set.intersect_with(&files);
            set
        };
        Self {
            notes: visible_part(&shared.notes),
            pdfs: visible_part(&shared.pdfs),
            unindexed: visible_part(&shared.unindexed),
            unindexed_pdfs: visible_part(&shared.unindexed_pdfs),
            backlog: visible_part(&shared.backlog),
            shared,
            files,
            view: view.clone(),
            resolver: OnceLock::new(),
            namesakes: Arc::default(),
        }
    }

    /// The length of a table by id. It is no count of files.
    pub fn id_count(&self) -> usize {
        self.shared.id_count()
    }

    pub fn no_ids(&self) -> IdSet {
        IdSet::with_capacity(self.id_count())
    }

    /// Those of `files` that a search by words can find.
    pub fn searched(&self, files: &IdSet) -> IdSet {
        let mut searched = files.clone();
        searched.difference_with(&self.unindexed_pdfs);
        searched
    }

    pub fn file(&self, id: Id) -> Option<&File> {
        if !self.files.contains(id) {
            return None;
        }
        self.shared.file(id)
    }

    pub fn path(&self, id: Id) -> Option<&VaultPath> {
        self.file(id).map(|file| &*file.path)
    }

    pub fn id(&self, path: &VaultPath) -> Option<Id> {
        self.shared.id(path).filter(|&id| self.files.contains(id))
    }

    /// The file at `top`, or those below it, by path.
    pub fn under(&self, top: &VaultPath) -> impl Iterator<Item = Id> + use<'_> {
        self.shared.under(top).filter(|&id| self.files.contains(id))
    }

    pub fn by_path<'a>(&'a self, ids: &'a IdSet) -> impl Iterator<Item = Id> {
        self.under(&VaultPath::root())
            .filter(|&id| ids.contains(id))
            .take(ids.count_ones(..))
    }

    pub fn row(&self, id: Id) -> Option<(&Segment, u32)> {
        if !self.files.contains(id) {
            return None;
        }
        self.shared.row(id)
    }

    /// Each segment, and the visible file that a row of it stands for.
    pub fn segments(&self) -> impl Iterator<Item = (&Segment, impl Fn(u32) -> Option<Id>)> {
        self.shared.segments.iter().map(|attached: &Attached| {
            (&*attached.segment, |row| {
                attached.id(row).filter(|&id| self.files.contains(id))
            })
        })
    }

    /// By id.
    pub fn lengths(&self) -> &[Lengths] {
        &self.shared.lengths
    }

    /// Folders and files that aren't hidden, and that the system failed to show.
    pub fn unlisted(&self) -> impl Iterator<Item = &VaultPath> {
        self.shared
            .unlisted
            .iter()
            .filter(|path| !self.view.hides_from_caller(path, true))
    }

    /// The files that have this [`link_key`].
    pub fn with_key<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a VaultPath> {
        self.shared
            .resolver()
            .with_key(key)
            .filter(|path| self.id(path).is_some())
    }

    /// The file that a link's `target` means in the file `source`.
    pub fn resolve(&self, target: &str, source: &VaultPath) -> Option<Id> {
        // If the best of all files is visible, it is also the best of the visible files.
        let best = self.shared.resolver().resolve(target, source)?;
        if let Some(id) = self.id(best) {
            return Some(id);
        }
        let mut known = self.namesakes.lock();
        let namesakes = known
            .entry(link_key(target))
            .or_insert_with_key(|key| self.with_key(key).cloned().collect());
        self.id(namesakes.resolve(target, source)?)
    }

    /// A resolver of all visible files, for a move. Under a profile it is built anew, so
    /// [`Self::resolve`] is far cheaper.
    pub fn resolver(&self) -> &Resolver {
        if self.files == self.shared.live {
            return self.shared.resolver();
        }
        self.resolver.get_or_init(|| {
            self.files
                .ones()
                .filter_map(|id| self.path(id))
                .cloned()
                .collect()
        })
    }
}
