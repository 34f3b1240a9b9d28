//! All that was given, by assistant and note, within a limit of memory.

use std::cmp::Reverse;
use std::collections::HashMap;

use consent::AssistantId;
use protocol::VaultPath;
use serde::{Deserialize, Serialize};

use super::text::GivenText;

/// Over all assistants. Past this limit, the oldest notes lose their lines.
const MOST_LINES: usize = 400_000;
/// Over all assistants. Past this limit, the oldest notes are forgotten.
const MOST_NOTES: usize = 30_000;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    pub assistant: AssistantId,
    /// The vault's id.
    pub vault: String,
    pub path: VaultPath,
}

#[derive(Default)]
pub struct Store {
    entries: HashMap<Key, Entry>,
    /// How many lines all entries remember together.
    lines: usize,
    /// Counts the updates.
    clock: u64,
}

struct Entry {
    given: GivenText,
    /// The store's clock at this entry's last update.
    updated: u64,
}

impl Store {
    pub fn get(&self, key: &Key) -> Option<&GivenText> {
        self.entries.get(key).map(|entry| &entry.given)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Key, &GivenText)> {
        self.entries.iter().map(|(key, entry)| (key, &entry.given))
    }

    pub fn oldest_first(&self) -> Vec<(Key, GivenText)> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_unstable_by_key(|(_, entry)| entry.updated);
        entries
            .into_iter()
            .map(|(key, entry)| (key.clone(), entry.given.clone()))
            .collect()
    }

    pub fn take(&mut self, key: &Key) -> Option<GivenText> {
        let given = self.entries.remove(key)?.given;
        self.lines -= given.remembered_lines();
        Some(given)
    }

    pub fn put(&mut self, key: Key, given: GivenText) {
        self.take(&key);
        self.clock += 1;
        self.lines += given.remembered_lines();
        let updated = self.clock;
        self.entries.insert(key, Entry { given, updated });
        if self.lines > MOST_LINES || self.entries.len() > MOST_NOTES {
            self.make_room();
        }
    }

    pub fn forget_vault(&mut self, id: &str) {
        for (_, entry) in self.entries.extract_if(|key, _| key.vault == id) {
            self.lines -= entry.given.remembered_lines();
        }
    }

    /// Goes down to three quarters of each limit, so that this is seldom needed.
    fn make_room(&mut self) {
        let mut newest_first: Vec<(Key, Entry)> = self.entries.drain().collect();
        newest_first.sort_unstable_by_key(|(_, entry)| Reverse(entry.updated));
        newest_first.truncate(MOST_NOTES / 4 * 3);
        self.lines = 0;
        for (_, Entry { given, .. }) in &mut newest_first {
            if self.lines + given.remembered_lines() > MOST_LINES / 4 * 3 {
                given.forget_lines();
            }
            self.lines += given.remembered_lines();
        }
        self.entries.extend(newest_first);
    }
}
