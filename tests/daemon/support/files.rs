//! The vault's files, as another program sees them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::World;

/// Each file's text, with other bytes escaped. A folder's path ends in `/`.
pub type Snapshot = BTreeMap<String, String>;

pub fn sha256(content: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(content))
}

impl World {
    /// Saves a file in place, and returns its revision.
    pub fn put(&self, path: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.vault().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &content).unwrap();
        sha256(content)
    }

    #[track_caller]
    pub fn text(&self, path: &str) -> String {
        fs::read_to_string(self.vault().join(path))
            .unwrap_or_else(|cause| panic!("{path}: {cause}"))
    }

    pub fn revision(&self, path: &str) -> String {
        sha256(fs::read(self.vault().join(path)).unwrap())
    }

    pub fn has(&self, path: &str) -> bool {
        self.vault().join(path).symlink_metadata().is_ok()
    }

    /// All of the vault but its marker and trash, so a temporary file shows.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = snapshot_of(&self.vault());
        snapshot.retain(|path, _| path != ".jarvis-vault.json" && !path.starts_with(".trash/"));
        snapshot
    }

    pub fn trash_snapshot(&self) -> Snapshot {
        snapshot_of(&self.vault().join(".trash"))
    }
}

fn snapshot_of(folder: &Path) -> Snapshot {
    let mut snapshot = Snapshot::new();
    for entry in fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(Result::unwrap)
    {
        let name = entry.file_name().to_string_lossy().into_owned();
        let kind = entry.file_type().unwrap();
        if kind.is_dir() {
            snapshot.insert(format!("{name}/"), String::new());
            snapshot.extend(
                snapshot_of(&entry.path())
                    .into_iter()
                    .map(|(path, text)| (format!("{name}/{path}"), text)),
            );
        } else if kind.is_file() {
            let text = String::from_utf8(fs::read(entry.path()).unwrap());
            snapshot.insert(
                name,
                text.unwrap_or_else(|bytes| bytes.as_bytes().escape_ascii().to_string()),
            );
        } else {
            snapshot.insert(name, format!("{kind:?}"));
        }
    }
    snapshot
}
