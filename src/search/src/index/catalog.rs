//! Every visible file, and which row of the index holds it as it is now.
//!
//! A row counts only while its key is that of a file here. So a changed, deleted or hidden note
//! leaves every answer and statistic at once, whatever the saved index still holds.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound;
use std::sync::{Arc, OnceLock};

use disk::Stamp;
use fixedbitset::FixedBitSet;
use notes::Resolver;
use protocol::VaultPath;
use sha2::{Digest, Sha256};

use super::backlinks::KeptBacklinks;
use super::content::folded_name;
use super::engine::{Part, Segment};
use super::mask::Masks;
use crate::text::printed_length;

/// A small number that stands for a file. It is reused once the file is gone.
pub type Id = usize;
/// Every set is as long as [`Catalog::id_count`].
pub type IdSet = FixedBitSet;

/// This id lies beyond every table, so a lookup with it finds nothing.
const DEAD_ROW: u32 = u32::MAX;

/// A number that changes whenever the file's path or content does. It leaves out the device,
/// whose number can change with a reboot.
pub fn key_of(path: &VaultPath, stamp: &Stamp) -> u64 {
    let numbers = [
        stamp.inode,
        stamp.bytes,
        stamp.modified as u64,
        stamp.changed as u64,
    ]
    .map(u64::to_le_bytes);
    let digest = Sha256::new_with_prefix(numbers.as_flattened())
        .chain_update(path.as_str())
        .finalize();
    digest
        .first_chunk()
        .map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

#[derive(Clone)]
pub struct File {
    pub path: Arc<VaultPath>,
    pub key: u64,
    pub bytes: u64,
    /// Both in nanoseconds since 1970.
    pub modified: u64,
    pub created: u64,
    /// Where the index holds the file, if it does.
    row: Option<RowAddress>,
}

#[derive(Clone, Copy)]
struct RowAddress {
    /// A position in [`Catalog::segments`].
    segment: u32,
    row: u32,
}

/// How long a note's text and name are.
#[derive(Debug, Clone, Copy, Default)]
pub struct Lengths {
    pub text: u32,
    pub name: u32,
}

/// A segment, and the id that each of its rows stands for.
#[derive(Clone)]
pub struct Attached {
    pub segment: Arc<Segment>,
    ids: Vec<u32>,
}

impl Attached {
    pub fn id(&self, row: u32) -> Option<Id> {
        self.ids
            .get(row as usize)
            .filter(|&&id| id != DEAD_ROW)
            .map(|&id| id as Id)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ByPath(Arc<VaultPath>);

impl Borrow<str> for ByPath {
    fn borrow(&self) -> &str {
        self.0.as_str()
    }
}

#[derive(Clone, Default)]
pub struct Catalog {
    files: Vec<Option<File>>,
    free: Vec<Id>,
    by_path: BTreeMap<ByPath, u32>,
    resolver: OnceLock<Resolver>,
    pub lengths: Vec<Lengths>,
    /// The ids that stand for a file.
    pub live: IdSet,
    pub notes: IdSet,
    pub pdfs: IdSet,
    /// The files other than PDFs that no row holds. Queries read these themselves.
    pub unindexed: IdSet,
    /// Queries leave these out, since reading them all would slow each one down.
    pub unindexed_pdfs: IdSet,
    /// What the worker has yet to try. A PDF joins once its text is extracted.
    pub backlog: IdSet,
    pub segments: Vec<Attached>,
    /// Keys of rows that stand for no file.
    pub obsolete: Vec<u64>,
    /// Folders and files that no rule hides, and that the system failed to show.
    pub unlisted: BTreeSet<VaultPath>,
    pub masks: Masks,
    pub backlinks: KeptBacklinks,
}

impl Catalog {
    pub fn id_count(&self) -> usize {
        self.files.len()
    }

    pub fn file_count(&self) -> usize {
        self.by_path.len()
    }

    pub fn file(&self, id: Id) -> Option<&File> {
        self.files.get(id)?.as_ref()
    }

    pub fn id(&self, path: &VaultPath) -> Option<Id> {
        self.by_path.get(path.as_str()).map(|&id| id as Id)
    }

    /// The file's id, if it is here with just this key.
    pub fn current(&self, path: &VaultPath, key: u64) -> Option<Id> {
        self.id(path)
            .filter(|&id| self.file(id).is_some_and(|file| file.key == key))
    }

    /// The file at `top`, or the files below it, ordered by path.
    pub fn under(&self, top: &VaultPath) -> impl Iterator<Item = Id> + use<'_> {
        let first = format!("{top}/");
        // `0` is the character after `/`.
        let after_last = format!("{top}0");
        let bounds = if top.is_root() {
            (Bound::Unbounded, Bound::Unbounded)
        } else {
            (
                Bound::Included(first.as_str()),
                Bound::Excluded(after_last.as_str()),
            )
        };
        let below = self
            .by_path
            .range::<str, _>(bounds)
            .map(|(_, &id)| id as Id);
        self.id(top).into_iter().chain(below)
    }

    pub fn row(&self, id: Id) -> Option<(&Segment, u32)> {
        let RowAddress { segment, row } = self.file(id)?.row?;
        Some((&self.segments.get(segment as usize)?.segment, row))
    }

    /// The resolver is built when a link is first resolved, and is kept current from then on.
    pub fn resolver(&self) -> &Resolver {
        self.resolver.get_or_init(|| {
            self.by_path
                .keys()
                .map(|path| VaultPath::clone(&path.0))
                .collect()
        })
    }

    /// Adds a file, or replaces what was known of it.
    pub fn insert(&mut self, path: VaultPath, stamp: &Stamp, key: u64) -> Id {
        if let Some(id) = self.id(&path) {
            self.remove(id);
        }
        let id = self.free.pop().unwrap_or_else(|| self.new_id());
        self.live.insert(id);
        self.backlinks.clear();
        self.notes.set(id, path.is_markdown());
        let is_pdf = path.kind().is_extracted();
        self.pdfs.set(id, is_pdf);
        self.unindexed_pdfs.set(id, is_pdf);
        self.unindexed.set(id, !is_pdf);
        self.backlog.set(id, !is_pdf);
        self.lengths[id] = Lengths {
            text: 0,
            name: printed_length(&folded_name(&path)),
        };
        if let Some(resolver) = self.resolver.get_mut() {
            resolver.insert(path.clone());
        }
        let path = Arc::new(path);
        let modified = u64::try_from(stamp.modified).unwrap_or(0);
        let created = stamp
            .born
            .and_then(|born| u64::try_from(born).ok())
            .unwrap_or(modified);
        self.by_path.insert(ByPath(path.clone()), id as u32);
        self.files[id] = Some(File {
            path,
            key,
            bytes: stamp.bytes,
            modified,
            created,
            row: None,
        });
        id
    }

    pub fn remove(&mut self, id: Id) {
        let Some(file) = self.files.get_mut(id).and_then(Option::take) else {
            return;
        };
        if let Some(RowAddress { segment, row }) = file.row {
            self.segments[segment as usize].ids[row as usize] = DEAD_ROW;
            self.obsolete.push(file.key);
        }
        if let Some(resolver) = self.resolver.get_mut() {
            resolver.remove(&file.path);
        }
        self.by_path.remove(file.path.as_str());
        for set in self.sets() {
            set.remove(id);
        }
        self.masks.forget(id);
        self.backlinks.clear();
        self.free.push(id);
    }

    /// Makes `parts` the index, and finds the row of each file.
    pub fn attach(&mut self, parts: Vec<Part>) {
        let mut ids_by_key = self.detach();
        for (position, Part { segment, rows }) in (0..).zip(parts) {
            let mut ids = vec![DEAD_ROW; segment.rows()];
            for row in rows {
                let id = ids_by_key.remove(&row.key).unwrap_or(DEAD_ROW);
                let Some(Some(file)) = self.files.get_mut(id as Id) else {
                    self.obsolete.push(row.key);
                    continue;
                };
                file.row = Some(RowAddress {
                    segment: position,
                    row: row.number,
                });
                ids[row.number as usize] = id;
                self.lengths[id as Id].text = row.length;
                self.unindexed.remove(id as Id);
                self.unindexed_pdfs.remove(id as Id);
                self.backlog.remove(id as Id);
            }
            self.segments.push(Attached { segment, ids });
        }
    }

    /// Lets go of the index, so that every file is unindexed. Returns each file's id by its key.
    fn detach(&mut self) -> HashMap<u64, u32> {
        let mut ids_by_key = HashMap::with_capacity(self.file_count());
        for (id, file) in self.files.iter_mut().enumerate() {
            let Some(file) = file else { continue };
            if file.row.take().is_some() {
                if self.pdfs.contains(id) {
                    self.unindexed_pdfs.insert(id);
                } else {
                    self.unindexed.insert(id);
                }
                self.backlog.insert(id);
            }
            ids_by_key.insert(file.key, id as u32);
        }
        self.segments = Vec::new();
        self.obsolete = Vec::new();
        ids_by_key
    }

    fn new_id(&mut self) -> Id {
        self.files.push(None);
        self.lengths.push(Lengths::default());
        let count = self.files.len();
        for set in self.sets() {
            set.grow(count);
        }
        count - 1
    }

    fn sets(&mut self) -> [&mut IdSet; 6] {
        [
            &mut self.live,
            &mut self.notes,
            &mut self.pdfs,
            &mut self.unindexed,
            &mut self.unindexed_pdfs,
            &mut self.backlog,
        ]
    }
}
