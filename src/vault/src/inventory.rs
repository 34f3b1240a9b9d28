//! All that is in the vault, whatever the rules say of it.

use disk::{Folder, Kind, LinkKind, Stamp};
use protocol::VaultPath;

#[derive(Debug, Default)]
pub struct Inventory {
    /// Each path, and whether it is a folder.
    pub paths: Vec<(VaultPath, bool)>,
    /// The stamp of each of `paths`.
    pub stamps: Vec<Stamp>,
    /// The entries that are invisible for being links.
    pub links: Vec<(VaultPath, LinkKind)>,
    /// Each with its folder.
    pub dot_names: Vec<(VaultPath, String)>,
    /// False if it stopped at its limit.
    pub is_complete: bool,
}

impl Inventory {
    /// Passes over what can't be read.
    pub fn take(root: &Folder, most_entries: usize) -> Self {
        let mut inventory = Self::default();
        let mut waiting = vec![VaultPath::root()];
        while let Some(parent) = waiting.pop() {
            let Ok(folder) = root.folder(parent.as_str()) else {
                continue;
            };
            let names = folder.names().unwrap_or_default();
            if inventory.paths.len() + names.len() > most_entries {
                return inventory;
            }
            for name in names {
                if name.starts_with('.') {
                    inventory.dot_names.push((parent.clone(), name));
                } else if let (Ok(path), Ok(Some(stamp))) =
                    (parent.join(&name), folder.stamp(&name))
                {
                    if stamp.kind == Kind::Folder {
                        waiting.push(path.clone());
                    }
                    inventory.add(&folder, path, stamp);
                }
            }
        }
        Self {
            is_complete: true,
            ..inventory
        }
    }

    fn add(&mut self, folder: &Folder, path: VaultPath, mut stamp: Stamp) {
        if stamp.kind == Kind::Other
            && let Some(kind) = folder.link_kind(path.name())
        {
            stamp = folder.linked_stamp(path.name()).unwrap_or(stamp);
            self.links.push((path.clone(), kind));
        }
        self.paths.push((path, stamp.kind == Kind::Folder));
        self.stamps.push(stamp);
    }
}
