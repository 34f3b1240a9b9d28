//! How often each term occurs in one note, within a bound on memory.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// The vocabulary lives in memory, so one note may add only this much. A long novel fits. A note
/// of random data doesn't, and is scanned at each search instead.
const VOCABULARY_BYTES: usize = 1 << 20;
/// Base64, as in an embedded drawing, shows by its long tokens.
const LONG_TOKEN_BYTES: usize = 48;
const ALL_LONG_TOKENS_BYTES: usize = 32 << 10;
/// Prose has about one new term in this many bytes, until it is long.
const BYTES_PER_TERM: usize = 12;
const MOST_EXPECTED_TERMS: usize = 3_500;

/// The terms share one string, since an allocation for each took much of the time of indexing.
#[derive(Default)]
pub struct Counts {
    text: String,
    table: HashTable<Counted>,
    hasher: RandomState,
    bytes: usize,
    long_bytes: usize,
    skips_random: bool,
}

struct Counted {
    start: u32,
    end: u32,
    count: u32,
}

impl Counted {
    fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Counts {
    /// With room for the terms of a text this long.
    pub fn for_text(bytes: usize) -> Self {
        let terms = (bytes / BYTES_PER_TERM).min(MOST_EXPECTED_TERMS);
        Self {
            text: String::with_capacity(8 * terms),
            table: HashTable::with_capacity(terms),
            ..Self::default()
        }
    }

    /// Each term with its count, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.table
            .iter()
            .map(|counted| (&self.text[counted.range()], counted.count))
    }

    pub fn add(&mut self, term: &str) {
        let hash = hash_of(&self.hasher, term.as_bytes());
        let text = self.text.as_bytes();
        let is_term = |counted: &Counted| text[counted.range()] == *term.as_bytes();
        if let Some(counted) = self.table.find_mut(hash, is_term) {
            counted.count = counted.count.saturating_add(1);
        } else if !self.is_full() {
            self.insert_new(term, hash);
        }
    }

    fn insert_new(&mut self, term: &str, hash: u64) {
        self.bytes += term.len();
        if term.len() >= LONG_TOKEN_BYTES && term.is_ascii() {
            self.long_bytes += term.len();
        }
        // The engine silently drops a term of 64 KiB, so a huge term makes the counts full.
        if term.len() > ALL_LONG_TOKENS_BYTES {
            self.bytes += VOCABULARY_BYTES;
        }
        let start = self.text.len() as u32;
        self.text.push_str(term);
        let counted = Counted {
            start,
            end: self.text.len() as u32,
            count: 1,
        };
        let rehash =
            |counted: &Counted| hash_of(&self.hasher, &self.text.as_bytes()[counted.range()]);
        self.table.insert_unique(hash, counted, rehash);
    }

    /// Like [`Self::add`], but pieces of base64 make room for the words that follow them.
    pub fn add_word(&mut self, word: &str) {
        if self.is_full() && !self.skips_random {
            self.drop_random();
        }
        if !(self.skips_random && looks_random(word)) {
            self.add(word);
        }
    }

    /// Drops the terms that look random, and takes no more of them.
    pub fn drop_random(&mut self) {
        if self.skips_random {
            return;
        }
        self.skips_random = true;
        self.table
            .retain(|counted| !looks_random(&self.text[counted.range()]));
        self.bytes = self.iter().map(|(term, _)| term.len()).sum();
    }

    /// Whether terms may have been left out.
    pub fn is_full(&self) -> bool {
        self.bytes > VOCABULARY_BYTES
    }

    pub fn holds_encoded_data(&self) -> bool {
        self.long_bytes > ALL_LONG_TOKENS_BYTES
    }
}

fn hash_of(state: &RandomState, term: &[u8]) -> u64 {
    let mut hasher = state.build_hasher();
    hasher.write(term);
    hasher.finish()
}

/// Like a piece of base64 or a hash.
fn looks_random(term: &str) -> bool {
    term.len() > 12
        && term.contains(|c: char| c.is_ascii_digit())
        && term.contains(|c: char| c.is_ascii_alphabetic())
}
