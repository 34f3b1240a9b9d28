//! Notes that are embedded together. Most have too few passages to keep several cores busy alone.

use std::collections::HashMap;

use protocol::Revision;

use super::chunks::Chunk;
use super::store::{self, Embedded, Store};
use super::vector::{self, Signs};

/// The model gets this many passages at a time.
pub const BATCH_PASSAGES: usize = 64;

#[derive(Default)]
pub struct Batch {
    /// Each note's key, and the offsets and hashes of its passages.
    notes: Vec<(u64, Vec<(u64, i64)>)>,
    vectors: HashMap<i64, Vec<u8>>,
    missing: HashMap<i64, String>,
}

impl Batch {
    pub fn is_full(&self) -> bool {
        self.missing.len().max(self.notes.len()) >= BATCH_PASSAGES
    }

    /// `saved` gives the vector that a hash has already.
    pub fn add(
        &mut self,
        key: u64,
        chunks: Vec<Chunk>,
        saved: impl Fn(i64) -> store::Result<Option<Vec<u8>>>,
    ) -> store::Result<()> {
        let mut passages = Vec::new();
        for Chunk { offset, text } in chunks {
            let hash = hash(&text);
            passages.push((offset as u64, hash));
            match saved(hash)? {
                Some(vector) => drop(self.vectors.insert(hash, vector)),
                None => drop(self.missing.insert(hash, text)),
            }
        }
        self.notes.push((key, passages));
        Ok(())
    }

    /// The texts that have no vector yet, with their hashes.
    pub fn take_missing(&mut self) -> (Vec<i64>, Vec<String>) {
        self.missing.drain().unzip()
    }

    pub fn fill(&mut self, hashes: &[i64], vectors: &[Vec<f32>]) {
        self.vectors.extend(
            hashes
                .iter()
                .copied()
                .zip(vectors.iter().map(|vector| vector::to_bytes(vector))),
        );
    }

    pub fn save(self, store: &mut Store) -> store::Result<()> {
        let embedded = |(offset, hash)| {
            Some(Embedded {
                offset,
                hash,
                signs: Signs::of(self.vectors.get(&hash)?),
            })
        };
        let notes = self
            .notes
            .into_iter()
            .map(|(key, passages)| (key, passages.into_iter().filter_map(embedded).collect()));
        store.add(notes.collect(), &self.vectors)
    }
}

fn hash(text: &str) -> i64 {
    Revision::of(text.as_bytes())
        .0
        .first_chunk()
        .map_or(0, |bytes| i64::from_le_bytes(*bytes))
}
