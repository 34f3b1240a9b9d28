//! The notes that are known to have no mark, so that a sweep or a restart need not read them again.
//! It is only a cache.

#![expect(clippy::disallowed_methods, reason = "it handles the daemon's cache")]

use std::collections::HashSet;
use std::path::Path;

use disk::save_private;
use notes::PrivateMark;
use storage::make_private_folder;

use super::trace::hash;

/// Reading fewer notes again costs less than saving the list.
const WORTH_SAVING: usize = 200;

/// Holds the notes' versions. A damaged entry is no file's version, so damage only costs a read.
#[derive(Default)]
pub struct CleanNotes {
    known: HashSet<u64>,
    /// Those that the sweep under way has come across.
    confirmed: HashSet<u64>,
    unsaved: usize,
    /// Mixed into each entry, so that none holds for another mark.
    mark: u64,
}

impl CleanNotes {
    pub fn load(file: &Path) -> Self {
        let bytes = std::fs::read(file).unwrap_or_default();
        Self {
            known: bytes
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u64::from_le_bytes)
                .collect(),
            ..Self::default()
        }
    }

    pub fn use_mark(&mut self, mark: &PrivateMark) {
        self.mark = hash(mark.name().as_bytes());
    }

    pub fn confirms(&mut self, version: u64) -> bool {
        let is_known = version != 0 && self.known.contains(&(version ^ self.mark));
        if is_known {
            self.confirmed.insert(version ^ self.mark);
        }
        is_known
    }

    pub fn add(&mut self, version: u64) {
        if version != 0 {
            self.known.insert(version ^ self.mark);
            self.confirmed.insert(version ^ self.mark);
            self.unsaved += 1;
        }
    }

    /// After a sweep of the whole vault, forgets the versions that are gone.
    pub fn end_sweep(&mut self, file: &Path) {
        self.known = std::mem::take(&mut self.confirmed);
        if self.unsaved >= WORTH_SAVING {
            let bytes: Vec<u8> = self
                .known
                .iter()
                .flat_map(|entry| entry.to_le_bytes())
                .collect();
            let made = file.parent().map_or(Ok(()), make_private_folder);
            // If the save fails, the next start only reads the notes again.
            let _ = made.and_then(|()| save_private(file, &bytes));
            self.unsaved = 0;
        }
    }
}
