//! Which effects outside the vault each assistant has asked for. The app offers only those.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use parking_lot::Mutex;
use protocol::Effect;
use serde::{Deserialize, Serialize};
use storage::{Format, StateFile};

pub struct OutsideEffects {
    file: StateFile<Asked>,
    asked: Mutex<Asked>,
}

#[derive(Default, Serialize, Deserialize)]
struct Asked {
    assistants: BTreeMap<String, BTreeSet<Effect>>,
}

impl Format for Asked {}

impl OutsideEffects {
    pub fn load(state_folder: &Path) -> Self {
        let file = StateFile::at(state_folder.join("outside-effects.json"));
        let asked = Mutex::new(file.read_or_default().unwrap_or_default());
        Self { file, asked }
    }

    pub fn of(&self, name: &str) -> Vec<Effect> {
        match self.asked.lock().assistants.get(name) {
            Some(effects) => effects.iter().copied().collect(),
            None => Vec::new(),
        }
    }

    /// Says whether the assistant asks for this effect for the first time.
    pub fn add(&self, name: &str, effect: Effect) -> bool {
        let mut asked = self.asked.lock();
        let effects = asked.assistants.entry(name.to_owned()).or_default();
        let is_new = effects.insert(effect);
        if is_new {
            self.save(&asked);
        }
        is_new
    }

    pub fn forget(&self, name: &str) {
        let mut asked = self.asked.lock();
        if asked.assistants.remove(name).is_some() {
            self.save(&asked);
        }
    }

    pub fn clear_unsaved(&self) {
        self.file.clear_unsaved();
    }

    /// No permission depends on this file, so a failure doesn't fail the call.
    fn save(&self, asked: &Asked) {
        if let Err(error) = self.file.save(asked) {
            tracing::warn!("{}", error.message);
        }
    }
}
