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
    notes: Vec<BatchedNote>,
    /// The vectors that are known, by the hash of their text.
    vectors: HashMap<i64, Vec<u8>>,
    /// The texts that have no vector yet, by their hash.
    missing: HashMap<i64, String>,
}

struct BatchedNote {
    key: u64,
    passages: Vec<HashedPassage>,
}

struct HashedPassage {
    offset: u64,
    hash: i64,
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
            passages.push(HashedPassage {
                offset: offset as u64,
                hash,
            });
            if let Some(vector) = saved(hash)? {
                self.vectors.insert(hash, vector);
            } else {
                self.missing.insert(hash, text);
            }
        }
        self.notes.push(BatchedNote { key, passages });
        Ok(())
    }

    /// The texts that have no vector yet, with their hashes.
    pub fn take_missing(&mut self) -> (Vec<i64>, Vec<String>) {
        self.missing.drain().unzip()
    }

    pub fn fill(&mut self, hashes: &[i64], vectors: &[Vec<f32>]) {
        for (&hash, vector) in hashes.iter().zip(vectors) {
            self.vectors.insert(hash, vector::to_bytes(vector));
        }
    }

    pub fn save(self, store: &mut Store) -> store::Result<()> {
        let mut notes = Vec::new();
        for BatchedNote { key, passages } in self.notes {
            let mut embedded = Vec::new();
            for HashedPassage { offset, hash } in passages {
                if let Some(vector) = self.vectors.get(&hash) {
                    let signs = Signs::of(vector);
                    embedded.push(Embedded {
                        offset,
                        hash,
                        signs,
                    });
                }
            }
            notes.push((key, embedded.into_boxed_slice()));
        }
        store.add(notes, &self.vectors)
    }
}

fn hash(text: &str) -> i64 {
    let Revision(digest) = Revision::of(text.as_bytes());
    digest
        .first_chunk()
        .map_or(0, |bytes| i64::from_le_bytes(*bytes))
}
