//! The vaults beside `main`.

use std::path::{Path, PathBuf};

use protocol::{Error, Result};
use serde::{Deserialize, Serialize};
use storage::{clear_unsaved, resolved, versioned};

pub struct NamedVaults(PathBuf);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NamedVault {
    pub name: String,
    pub path: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    vaults: Vec<NamedVault>,
}

impl NamedVaults {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self(state_folder.join("named-vaults.json"))
    }

    pub fn load(&self) -> Result<Vec<NamedVault>> {
        let saved: Saved = versioned::load(&self.0)
            .map_err(|cause| Error::io(format!("read {}", self.0.display()), cause))?;
        Ok(saved.vaults)
    }

    /// Not while a save is under way.
    pub fn clear_unsaved(&self) {
        clear_unsaved(&self.0);
    }

    pub fn save(&self, vaults: Vec<NamedVault>) -> Result<()> {
        versioned::save(&self.0, &Saved { vaults })
            .map_err(|cause| Error::io(format!("save {}", self.0.display()), cause))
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
