//! What we did to a client's files that can't be told from them, so that it can be taken back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use protocol::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use storage::{Format, Migration, StateFile};

const FILE: &str = "client-rules.json";

/// Version 1 had no `rules`, `made` or `expanded`, which are empty by default.
fn from_version_1(saved: Value) -> Value {
    saved
}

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
    /// The nested deny rules that we added.
    pub rules: Vec<Rule>,
    /// The paths of the objects and lists that we made for nested rules.
    pub made: Vec<Vec<String>>,
    /// The paths of the user's single answers that we turned into objects.
    pub expanded: Vec<Vec<String>>,
}

/// A value at a path of keys in JSON settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
    pub path: Vec<String>,
    pub value: Value,
    /// Whether the path leads to a list, of which `value` is one item.
    pub is_item: bool,
}

impl Rule {
    pub fn key(path: &[&str], value: &str) -> Self {
        Self {
            path: path.iter().map(|key| (*key).to_owned()).collect(),
            value: value.into(),
            is_item: false,
        }
    }

    pub fn item(path: &[&str], value: Value) -> Self {
        Self {
            value,
            is_item: true,
            ..Self::key(path, "")
        }
    }
}

impl Format for Record {
    const MIGRATIONS: &'static [Migration] = &[from_version_1];
}

impl Record {
    /// A damaged record is empty, so the rules that it listed stay where they are.
    pub fn load(state_folder: &Path) -> Self {
        let file = StateFile::at(state_folder.join(FILE));
        file.read_or_default().unwrap_or_default()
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
        StateFile::at(state_folder.join(FILE)).save(self)
    }
}
