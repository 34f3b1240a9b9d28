//! The saved index, on tantivy. It holds rows by key and knows no path: the catalog says which rows
//! count.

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

/// Goes up whenever a note would get another row.
const FORMAT: u32 = 5;
/// A query asks every segment, so none is kept beside one that is less than this many times larger.
const SIZE_STEP: u32 = 8;
const SEGMENTS_WHILE_BUILDING: usize = 12;
/// Past this much memory a commit starts another segment. Merging two costs about as much as making
/// them.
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
        let _ = fs::remove_dir_all(location).or_else(|_| fs::remove_file(location));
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
        let part = |segment: tantivy::Segment| {
            let reader = SegmentReader::open(&segment)?;
            let keys = reader
                .fast_fields()
                .u64(schema::KEY_NAME)?
                .first_or_default_col(0);
            let lengths = reader
                .fast_fields()
                .u64(schema::LENGTH_NAME)?
                .first_or_default_col(0);
            let row = |number| Row {
                number,
                key: keys.get_val(number),
                length: lengths.get_val(number) as u32,
            };
            let rows = reader.doc_ids_alive().map(row).collect();
            let segment = match known.iter().find(|known| known.id() == segment.id()) {
                Some(known) => known.clone(),
                None => Arc::new(Segment::new(reader)?),
            };
            Ok(Part { segment, rows })
        };
        self.0
            .searchable_segments()?
            .into_iter()
            .map(part)
            .collect()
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

fn version() -> String {
    format!(
        "{} {FORMAT} {} {}",
        env!("CARGO_PKG_VERSION"),
        crate::recall::TERMS_VERSION,
        documents::TEXT_VERSION
    )
}

/// One commit. Its threads and memory go when it does.
pub struct Batch(IndexWriter);

impl Batch {
    pub fn delete(&self, key: u64) {
        self.0.delete_term(Term::from_field_u64(schema::KEY, key));
    }

    pub fn add(&self, key: u64, document: &Document) -> Result<()> {
        self.0.add_document(schema::row(key, document)).map(drop)
    }

    /// While `more_follow`, merging mostly waits for them.
    pub fn commit(mut self, more_follow: bool) -> Result<()> {
        self.0.commit()?;
        let mut segments = self.0.index().searchable_segment_metas()?;
        segments.sort_by_key(|segment| Reverse(segment.num_docs()));
        let kept = match more_follow {
            true if segments.len() > SEGMENTS_WHILE_BUILDING => segments.len() / 3,
            true => segments.len(),
            false => in_good_shape(&segments),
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

/// How many of the largest segments are far larger than all after them, and hold few dead rows.
fn in_good_shape(largest_first: &[SegmentMeta]) -> usize {
    let mut smaller: u32 = largest_first.iter().map(SegmentMeta::num_docs).sum();
    let stays = |segment: &&SegmentMeta| {
        smaller -= segment.num_docs();
        segment.num_docs() / SIZE_STEP >= smaller
            && segment.num_deleted_docs() <= segment.num_docs() / 2
    };
    largest_first.iter().take_while(stays).count()
}
