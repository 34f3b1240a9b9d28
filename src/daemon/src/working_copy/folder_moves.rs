//! Telling from the moves of files which folders were renamed, in the copy or in the vault.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use notes::FolderMove;
use protocol::VaultPath;

pub struct FileMove {
    pub from: VaultPath,
    pub to: VaultPath,
}

/// The new path of each folder that has moved as a whole.
#[derive(Default)]
pub struct MovedFolders(HashMap<VaultPath, VaultPath>);

impl MovedFolders {
    pub fn add(&mut self, folder: FolderMove) {
        self.0.insert(folder.from, folder.to);
    }

    /// Where this path is, once the folders have moved.
    pub fn place_of(&self, path: &VaultPath) -> VaultPath {
        let moved = path.lineage().find_map(|folder| {
            let inside = path.below(&folder)?;
            self.0.get(&folder)?.join(inside).ok()
        });
        moved.unwrap_or_else(|| path.clone())
    }
}

/// The folders that are `gone`, and most of whose files are in one folder under their old names.
/// That folder is none of those that were `given`. Each comes before those inside it.
pub fn renamed_folders(
    moves: &[FileMove],
    gone: &HashSet<&VaultPath>,
    given: &BTreeSet<VaultPath>,
) -> Vec<FolderMove> {
    let mut moved_out = HashMap::<VaultPath, usize>::new();
    let mut votes = BTreeMap::<(VaultPath, VaultPath), usize>::new();
    for FileMove { from, to } in moves {
        for folder in from.parent().lineage().filter(|it| gone.contains(it)) {
            let inside = from.below(&folder);
            let keeps_its_place = |new: &VaultPath| to.below(new) == inside;
            if let Some(new) = to.parent().lineage().find(keeps_its_place)
                && !given.contains(&new)
            {
                *votes.entry((folder.clone(), new)).or_default() += 1;
            }
            *moved_out.entry(folder).or_default() += 1;
        }
    }
    votes.retain(|(folder, _), count| 2 * *count > moved_out[folder]);
    let renamed = votes.into_keys();
    renamed.map(|(from, to)| FolderMove { from, to }).collect()
}
