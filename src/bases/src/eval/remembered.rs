//! The links, tags and backlinks of files, kept so that a formula which follows links doesn't make
//! them for each row.

use std::collections::{HashMap, HashSet};

use crate::files::FileId;
use crate::value::Value;

/// Of the lists that outlive their row.
const MOST_BYTES: usize = 16 << 20;

/// A file, and the name of one of its fields.
pub type Key = (FileId, &'static str);

/// Most lists serve one row, so only one that a second row needs is kept for all.
#[derive(Default)]
pub struct Remembered {
    for_this_row: HashMap<Key, Value>,
    for_all_rows: HashMap<Key, Value>,
    made_before: HashSet<Key>,
    bytes: usize,
}

impl Remembered {
    pub fn start_row(&mut self) {
        self.for_this_row.clear();
    }

    pub fn get(&self, key: Key) -> Option<Value> {
        self.for_this_row
            .get(&key)
            .or_else(|| self.for_all_rows.get(&key))
            .cloned()
    }

    pub fn insert(&mut self, key: Key, list: Value) {
        let is_first = self.made_before.insert(key);
        if is_first || self.bytes + list.weight() > MOST_BYTES {
            self.for_this_row.insert(key, list);
        } else {
            self.bytes += list.weight();
            self.for_all_rows.insert(key, list);
        }
    }
}
