//! The vaults beside `main`.

use std::path::{Path, PathBuf};

use protocol::Result;
use serde::{Deserialize, Serialize};
use storage::{Format, StateFile, resolved};

pub struct NamedVaults(StateFile<Saved>);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NamedVault {
    pub name: String,
    pub path: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    vaults: Vec<NamedVault>,
}

impl Format for Saved {}

impl NamedVaults {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self(StateFile::at(state_folder.join("named-vaults.json")))
    }

    pub fn load(&self) -> Result<Vec<NamedVault>> {
        Ok(self.0.load()?.vaults)
    }

    pub fn save(&self, vaults: Vec<NamedVault>) -> Result<()> {
        self.0.save(&Saved { vaults })
    }

    pub fn clear_unsaved(&self) {
        self.0.clear_unsaved();
    }
}

/// Whether one folder is the other or lies inside it, symlinks followed as far as the paths exist.
pub fn overlap(one: &Path, other: &Path) -> bool {
    let one = resolved_unless_stalled(one);
    let other = resolved_unless_stalled(other);
    one.starts_with(&other) || other.starts_with(&one)
}

fn resolved_unless_stalled(path: &Path) -> PathBuf {
    let own = path.to_owned();
    disk::unless_stalled(path, move || resolved(&own)).unwrap_or_else(|| path.to_owned())
}
