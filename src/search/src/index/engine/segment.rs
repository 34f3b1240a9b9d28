//! Reading one immutable part of the index.

use std::io;
use std::sync::OnceLock;

use tantivy::index::SegmentId;
use tantivy::postings::TermInfo;
use tantivy::schema::{Field, IndexRecordOption, Value};
use tantivy::store::StoreReader;
use tantivy::{InvertedIndexReader, Result, SegmentReader, TantivyDocument};

use super::schema;
use crate::index::content::Zone;
use crate::text::Piece;

/// Larger metadata stays on the disk, so that a few huge frontmatters take no memory.
const LOADED_METADATA_BYTES: usize = 8 << 10;

/// A segment also has dead rows. Only the catalog knows which rows count.
pub struct Segment {
    reader: SegmentReader,
    store: StoreReader,
    /// By [`Zone`], a token on each line.
    vocabularies: [OnceLock<String>; 3],
    metadata: OnceLock<Packed>,
}

/// Each row's bytes, one row after the other. A row that is longer than [`LOADED_METADATA_BYTES`]
/// is left empty.
struct Packed {
    bytes: Vec<u8>,
    /// Where each row starts, and then where the last ends.
    edges: Vec<usize>,
}

/// Which terms [`Segment::terms`] looks at.
#[derive(Debug, Clone, Copy)]
pub enum Terms {
    Recall,
    Labels,
}

impl Terms {
    fn field(self) -> Field {
        match self {
            Self::Recall => schema::RECALL,
            Self::Labels => schema::LABELS,
        }
    }
}

impl Segment {
    pub(super) fn new(reader: SegmentReader) -> Result<Self> {
        Ok(Self {
            store: reader.get_store_reader(0)?,
            reader,
            vocabularies: Default::default(),
            metadata: OnceLock::new(),
        })
    }

    pub(super) fn id(&self) -> SegmentId {
        self.reader.segment_id()
    }

    pub fn rows(&self) -> usize {
        self.reader.max_doc() as usize
    }

    /// Calls `found(row, weight)` for each token that holds `piece`, in each row that has the
    /// token.
    pub fn occurrences(
        &self,
        zone: Zone,
        piece: &Piece,
        mut found: impl FnMut(u32, u32),
    ) -> Result<()> {
        let index = self.reader.inverted_index(schema::WORDS[zone as usize])?;
        for (token, weight) in piece.among(self.vocabulary(zone)?) {
            if let Some(info) = index.terms().get(token)? {
                postings(&index, &info, |row, count| {
                    found(row, count.saturating_mul(weight.into()))
                })?;
            }
        }
        Ok(())
    }

    /// Calls `found(term, row, count)` for the terms that start with `prefix` and are `wanted`.
    pub fn terms(
        &self,
        terms: Terms,
        prefix: &str,
        wanted: &mut dyn FnMut(&str) -> bool,
        mut found: impl FnMut(&str, u32, u32),
    ) -> Result<()> {
        let index = self.reader.inverted_index(terms.field())?;
        let mut stream = index.terms().range().ge(prefix).into_stream()?;
        while let Some((term, info)) = stream.next() {
            if !term.starts_with(prefix.as_bytes()) {
                break;
            }
            if let Ok(term) = str::from_utf8(term)
                && wanted(term)
            {
                postings(&index, info, |row, count| found(term, row, count))?;
            }
        }
        Ok(())
    }

    /// Calls `found(row, count)` for the rows that have just this term.
    pub fn term(&self, terms: Terms, term: &str, found: impl FnMut(u32, u32)) -> Result<()> {
        let index = self.reader.inverted_index(terms.field())?;
        if let Some(info) = index.terms().get(term)? {
            postings(&index, &info, found)?;
        }
        Ok(())
    }

    /// Hands the row's encoded facts to `read`.
    pub fn facts<T>(&self, row: u32, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        Ok(read(stored(&self.store.get(row)?, schema::FACTS)))
    }

    /// Hands the row's encoded metadata to `read`. The first call loads the metadata of all rows.
    pub fn metadata<T>(&self, row: u32, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let packed = get_or_load(&self.metadata, || self.load_metadata())?;
        match packed.edges.get(row as usize..=row as usize + 1) {
            Some(&[start, end]) if start < end => Ok(read(&packed.bytes[start..end])),
            _ => Ok(read(stored(&self.store.get(row)?, schema::METADATA))),
        }
    }

    fn load_metadata(&self) -> Result<Packed> {
        let mut packed = Packed {
            bytes: Vec::new(),
            edges: vec![0],
        };
        for row in self.store.iter(None) {
            let row = row?;
            let bytes = stored(&row, schema::METADATA);
            if bytes.len() <= LOADED_METADATA_BYTES {
                packed.bytes.extend_from_slice(bytes);
            }
            packed.edges.push(packed.bytes.len());
        }
        packed.bytes.shrink_to_fit();
        Ok(packed)
    }

    fn vocabulary(&self, zone: Zone) -> Result<&str> {
        Ok(get_or_load(&self.vocabularies[zone as usize], || {
            self.lines_of(schema::WORDS[zone as usize])
        })?)
    }

    fn lines_of(&self, field: Field) -> Result<String> {
        let index = self.reader.inverted_index(field)?;
        let mut stream = index.terms().stream()?;
        let mut lines = Vec::new();
        while stream.advance() {
            lines.extend_from_slice(stream.key());
            lines.push(b'\n');
        }
        lines.shrink_to_fit();
        Ok(String::from_utf8(lines).map_err(io::Error::other)?)
    }
}

fn get_or_load<T>(cell: &OnceLock<T>, load: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(loaded) = cell.get() {
        return Ok(loaded);
    }
    let loaded = load()?;
    Ok(cell.get_or_init(|| loaded))
}

fn stored(row: &TantivyDocument, field: Field) -> &[u8] {
    row.get_first(field)
        .and_then(|value| value.as_bytes())
        .unwrap_or_default()
}

fn postings(
    index: &InvertedIndexReader,
    term: &TermInfo,
    mut found: impl FnMut(u32, u32),
) -> io::Result<()> {
    let mut blocks = index.read_block_postings_from_terminfo(term, IndexRecordOption::WithFreqs)?;
    while !blocks.docs().is_empty() {
        for (&row, &count) in blocks.docs().iter().zip(blocks.freqs()) {
            found(row, count);
        }
        blocks.advance();
    }
    Ok(())
}
