//! When each assistant last called.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use storage::{clear_unsaved, versioned};

/// Kept in memory, and saved when the daemon stops and with each pruning, so that no call waits for
/// the disk.
pub struct LastSeen {
    file: PathBuf,
    /// With whether it differs from the file.
    times: Mutex<(Saved, bool)>,
}

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    assistants: BTreeMap<String, Timestamp>,
}

impl LastSeen {
    pub fn load(state_folder: &Path) -> Self {
        let file = state_folder.join("last-seen.json");
        Self {
            times: Mutex::new((versioned::load(&file).unwrap_or_default(), false)),
            file,
        }
    }

    pub fn get(&self, name: &str) -> Option<Timestamp> {
        self.times.lock().0.assistants.get(name).copied()
    }

    pub fn set(&self, name: &str, time: Option<Timestamp>) {
        let (saved, is_changed) = &mut *self.times.lock();
        match time {
            Some(time) => saved.assistants.insert(name.to_owned(), time),
            None => saved.assistants.remove(name),
        };
        *is_changed = true;
    }

    pub fn clear_unsaved(&self) {
        let _saving = self.times.lock();
        clear_unsaved(&self.file);
    }

    pub fn save(&self) {
        let (saved, is_changed) = &mut *self.times.lock();
        if *is_changed {
            *is_changed = versioned::save(&self.file, saved).is_err();
        }
    }
}
