//! What was given outlives a clean stop, in one file of the cache. It holds positions and hashes,
//! and no text.

use std::path::Path;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use storage::{Format, StateFile};

use super::Given;
use super::store::{Key, Store};
use super::text::GivenText;

const FILE: &str = "given.json";

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    /// The oldest first.
    notes: Vec<(Key, GivenText)>,
}

impl Format for Saved {
    const IS_COMPACT: bool = true;
}

impl Given {
    /// Starts empty if the file is missing, damaged or of another version.
    pub fn load(cache: &Path) -> Self {
        let file = StateFile::<Saved>::at(cache.join(FILE));
        let mut store = Store::default();
        if let Ok(Some(saved)) = file.read() {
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
        let _ = self.file.remove();
    }

    pub fn save(&self) {
        let notes = self.store.lock().oldest_first();
        if notes.is_empty() {
            return;
        }
        if let Err(cause) = self.file.write(&Saved { notes }) {
            tracing::warn!("which text the assistants were given is forgotten: {cause}");
        }
    }
}
