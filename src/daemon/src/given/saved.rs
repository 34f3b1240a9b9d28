//! What was given outlives a clean stop, in one file of the cache. It holds positions and hashes,
//! and no text.

use std::path::Path;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::Given;
use super::store::{Key, Store};
use super::text::GivenText;

const FILE: &str = "given.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    /// The oldest first.
    notes: Vec<(Key, GivenText)>,
}

impl Given {
    /// Starts empty if the file is missing, damaged or of another version.
    pub fn load(cache: &Path) -> Self {
        let file = cache.join(FILE);
        let mut store = Store::default();
        if let Some(saved) = Saved::read(&file) {
            for (key, given) in saved.notes {
                if given.is_sound() {
                    store.put(key, given);
                }
            }
        }
        Self {
            store: Mutex::new(store),
            file,
        }
    }

    /// After a crash the file would be out of date, so it is there only while the daemon is
    /// stopped.
    pub fn remove_saved(&self) {
        let _ = std::fs::remove_file(&self.file);
    }

    pub fn save(&self) {
        let notes = self.store.lock().oldest_first();
        if notes.is_empty() {
            return;
        }
        let saved = Saved {
            version: VERSION,
            notes,
        };
        if let Err(cause) = saved.write(&self.file) {
            tracing::warn!("which text the assistants were given is forgotten: {cause}");
        }
    }
}

impl Saved {
    fn read(file: &Path) -> Option<Self> {
        let bytes = std::fs::read(file).ok()?;
        let saved: Self = serde_json::from_slice(&bytes).ok()?;
        if saved.version == VERSION {
            Some(saved)
        } else {
            None
        }
    }

    fn write(&self, file: &Path) -> std::io::Result<()> {
        if let Some(cache) = file.parent() {
            storage::make_private_folder(cache)?;
        }
        storage::save_private(file, &serde_json::to_vec(self)?)
    }
}
