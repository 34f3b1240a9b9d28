//! When each assistant last called.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use storage::{Format, StateFile};

/// The times are kept in memory, so that no call waits for the disk. They are saved with each
/// pruning, and when the daemon stops.
pub struct LastSeen {
    file: StateFile<Times>,
    times: Mutex<Times>,
    /// What the file holds. The lock is held during a save.
    saved: Mutex<Times>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Times {
    assistants: BTreeMap<String, Timestamp>,
}

impl Format for Times {}

impl LastSeen {
    pub fn load(state_folder: &Path) -> Self {
        let file = StateFile::at(state_folder.join("last-seen.json"));
        let times: Times = file.read_or_default().unwrap_or_default();
        Self {
            file,
            saved: Mutex::new(times.clone()),
            times: Mutex::new(times),
        }
    }

    pub fn get(&self, name: &str) -> Option<Timestamp> {
        self.times.lock().assistants.get(name).copied()
    }

    pub fn set(&self, name: &str, time: Timestamp) {
        self.times.lock().assistants.insert(name.to_owned(), time);
    }

    pub fn forget(&self, name: &str) {
        self.times.lock().assistants.remove(name);
        self.save();
    }

    pub fn clear_unsaved(&self) {
        self.file.clear_unsaved();
    }

    /// If the save fails, the next one tries again.
    pub fn save(&self) {
        let mut saved = self.saved.lock();
        let times = self.times.lock().clone();
        if times != *saved && self.file.write(&times).is_ok() {
            *saved = times;
        }
    }
}
