//! What we did to a client's files that can't be told from them, so that it can be taken back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use protocol::{Error, Result};
use serde::{Deserialize, Serialize};
use storage::versioned;

const FILE: &str = "client-rules.json";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    files: BTreeMap<PathBuf, Traces>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Traces {
    /// The items that we added to the deny list. An equal one that was there before is the user's.
    pub denials: Vec<String>,
    /// Whether we made that list.
    pub made_list: bool,
    /// The Codex profile that ours took the place of.
    pub former_default: Option<String>,
}

impl Record {
    /// A damaged one is empty, so the rules that it listed stay where they are.
    pub fn load(state_folder: &Path) -> Self {
        versioned::load(&state_folder.join(FILE)).unwrap_or_default()
    }

    pub fn traces(&self, file: &Path) -> Traces {
        self.files.get(file).cloned().unwrap_or_default()
    }

    pub fn set_traces(&mut self, file: &Path, traces: Traces) {
        if traces == Traces::default() {
            self.files.remove(file);
        } else {
            self.files.insert(file.to_owned(), traces);
        }
    }

    pub fn save(&self, state_folder: &Path) -> Result<()> {
        if *self == Self::load(state_folder) {
            return Ok(());
        }
        let file = state_folder.join(FILE);
        versioned::save(&file, self)
            .map_err(|cause| Error::io(format!("save {}", file.display()), cause))
    }
}
