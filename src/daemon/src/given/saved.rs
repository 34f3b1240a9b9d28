//! What was given outlives a clean stop, in one file of the cache. It holds positions and hashes,
//! and no text.

use std::path::Path;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::text::GivenText;
use super::{Given, Key, Notes};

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
        let saved = std::fs::read(&file)
            .ok()
            .and_then(|bytes| serde_json::from_slice::<Saved>(&bytes).ok());
        let mut notes = Notes::default();
        if let Some(saved) = saved.filter(|saved| saved.version == VERSION) {
            for (key, given) in saved
                .notes
                .into_iter()
                .filter(|(_, given)| given.is_sound())
            {
                notes.take(&key);
                notes.put(key, given);
            }
        }
        Self {
            notes: Mutex::new(notes),
            file,
        }
    }

    /// After a crash the file would be out of date, so it is there only while the daemon is
    /// stopped.
    pub fn remove_saved(&self) {
        let _ = std::fs::remove_file(&self.file);
    }

    pub fn save(&self) {
        let notes = self.notes.lock();
        let mut entries: Vec<_> = notes.all.iter().collect();
        if entries.is_empty() {
            return;
        }
        entries.sort_unstable_by_key(|(_, entry)| entry.updated);
        let entries = entries
            .into_iter()
            .map(|(key, entry)| (key.clone(), entry.given.clone()));
        let saved = Saved {
            version: VERSION,
            notes: entries.collect(),
        };
        drop(notes);
        if let Err(cause) = saved.write(&self.file) {
            tracing::warn!("which text the assistants were given is forgotten: {cause}");
        }
    }
}

impl Saved {
    fn write(&self, file: &Path) -> std::io::Result<()> {
        if let Some(cache) = file.parent() {
            storage::make_private_folder(cache)?;
        }
        storage::save_private(file, &serde_json::to_vec(self)?)
    }
}
