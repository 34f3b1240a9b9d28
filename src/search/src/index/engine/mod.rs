//! The saved index, on tantivy. It holds rows by key and knows no path: the catalog says which rows
//! count.

#![expect(clippy::disallowed_methods, reason = "it handles the daemon's cache")]

mod folder;
mod schema;
mod segment;

use std::cmp::Reverse;
use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::sync::Arc;

use folder::CacheFolder;
pub use segment::{Segment, Terms};
use tantivy::directory::{Directory, RamDirectory};
use tantivy::index::SegmentId;
use tantivy::indexer::{IndexWriterOptions, NoMergePolicy};
use tantivy::{Index, IndexSettings, IndexWriter, Result, SegmentMeta, SegmentReader, Term};

use super::content::Document;

/// Raise this number whenever the same note would get a different row.
const FORMAT: u32 = 6;
/// A query asks every segment, so there should be few. A segment is kept only if it is this many
/// times larger than all smaller segments together.
const SIZE_STEP: u32 = 8;
const SEGMENTS_WHILE_BUILDING: usize = 12;
/// Past this much memory, a commit starts another segment. The limit is high because merging two
/// segments costs about as much as making them.
const SEGMENT_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub struct Engine(Index);

/// A segment, and those of its rows that weren't deleted.
pub struct Part {
    pub segment: Arc<Segment>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub number: u32,
    pub key: u64,
    pub length: u32,
}

impl Engine {
    /// Fails unless this version wrote it and every byte is as it was written. Writes nothing.
    pub fn open(location: &Path) -> Result<Self> {
        let folder = CacheFolder::open(location, version())?;
        let index = Index::open(folder.clone())?;
        let live: Vec<_> = index
            .searchable_segment_ids()?
            .iter()
            .map(SegmentId::uuid_string)
            .collect();
        for path in index.directory().list_managed_files() {
            if live.iter().any(|id| path.to_string_lossy().starts_with(id))
                && folder.exists(&path)?
            {
                folder.verify(&path)?;
            }
        }
        Ok(Self::ready(index))
    }

    /// Replaces whatever is at `location` with an empty index.
    pub fn create(location: &Path) -> Result<Self> {
        Self::remove(location);
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(location)?;
        Self::empty(CacheFolder::open(location, version())?)
    }

    pub fn remove(location: &Path) {
        if fs::remove_dir_all(location).is_err() {
            let _ = fs::remove_file(location);
        }
    }

    pub fn in_memory() -> Result<Self> {
        Self::empty(RamDirectory::create())
    }

    fn empty(directory: impl Directory) -> Result<Self> {
        let settings = IndexSettings {
            docstore_compress_dedicated_thread: false,
            docstore_blocksize: 4_096,
            ..Default::default()
        };
        Index::create(directory, schema::schema(), settings).map(Self::ready)
    }

    fn ready(index: Index) -> Self {
        index
            .tokenizers()
            .register(schema::TOKENIZER, schema::Counted::default());
        Self(index)
    }

    /// The index as last committed. Segments among `known` keep what they have loaded.
    pub fn parts(&self, known: &[Arc<Segment>]) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for saved in self.0.searchable_segments()? {
            let reader = SegmentReader::open(&saved)?;
            let rows = live_rows(&reader)?;
            let segment = match known.iter().find(|known| known.id() == saved.id()) {
                Some(known) => known.clone(),
                None => Arc::new(Segment::new(reader)?),
            };
            parts.push(Part { segment, rows });
        }
        Ok(parts)
    }

    pub fn batch(&self) -> Result<Batch> {
        let options = IndexWriterOptions::builder()
            .num_merge_threads(1)
            .memory_budget_per_thread(SEGMENT_BYTES);
        let writer = self.0.writer_with_options(options.build())?;
        writer.set_merge_policy(Box::new(NoMergePolicy));
        Ok(Batch(writer))
    }
}

fn live_rows(reader: &SegmentReader) -> Result<Vec<Row>> {
    let columns = reader.fast_fields();
    let keys = columns.u64(schema::KEY_NAME)?.first_or_default_col(0);
    let lengths = columns.u64(schema::LENGTH_NAME)?.first_or_default_col(0);
    let row = |number| Row {
        number,
        key: keys.get_val(number),
        length: lengths.get_val(number) as u32,
    };
    Ok(reader.doc_ids_alive().map(row).collect())
}

fn version() -> String {
    format!(
        "{} {FORMAT} {} {}",
        env!("CARGO_PKG_VERSION"),
        crate::recall::TERMS_VERSION,
        documents::TEXT_VERSION
    )
}

/// One commit. Its threads and its memory are freed when it is dropped.
pub struct Batch(IndexWriter);

impl Batch {
    pub fn delete(&self, key: u64) {
        self.0.delete_term(Term::from_field_u64(schema::KEY, key));
    }

    pub fn add(&self, key: u64, document: &Document) -> Result<()> {
        self.0.add_document(schema::row(key, document)).map(drop)
    }

    /// If more commits follow, most of the merging is left to the last commit.
    pub fn commit(mut self, more_follow: bool) -> Result<()> {
        self.0.commit()?;
        let mut segments = self.0.index().searchable_segment_metas()?;
        segments.sort_by_key(|segment| Reverse(segment.num_docs()));
        let kept = if !more_follow {
            in_good_shape(&segments)
        } else if segments.len() > SEGMENTS_WHILE_BUILDING {
            segments.len() / 3
        } else {
            segments.len()
        };
        // This drops `segments`. Tantivy keeps the files of any segment that is still named.
        let merged: Vec<_> = segments
            .into_iter()
            .skip(kept)
            .map(|segment| segment.id())
            .collect();
        if !merged.is_empty() {
            self.0.merge(&merged).wait()?;
        }
        self.0.garbage_collect_files().wait()?;
        self.0.wait_merging_threads()
    }
}

/// Counts the largest segments that are far larger than all the rest, and hold few dead rows.
fn in_good_shape(largest_first: &[SegmentMeta]) -> usize {
    let mut rows_after: u32 = largest_first.iter().map(SegmentMeta::num_docs).sum();
    for (position, segment) in largest_first.iter().enumerate() {
        rows_after -= segment.num_docs();
        let is_far_larger = segment.num_docs() / SIZE_STEP >= rows_after;
        let has_few_dead_rows = segment.num_deleted_docs() <= segment.num_docs() / 2;
        if !is_far_larger || !has_few_dead_rows {
            return position;
        }
    }
    largest_first.len()
}
