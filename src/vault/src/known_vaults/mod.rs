//! What must be remembered of each vault: which folder it is, and what stays hidden when its rules
//! can't say so.

mod identity;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use disk::Stamp;
pub use identity::FolderId;
use identity::{Identity, identify};
use parking_lot::Mutex;
use protocol::Revision;
use serde::{Deserialize, Serialize};
use storage::{Format, StateFile};

/// Obsidian's config folder, unless the user has chosen another.
pub const USUAL_CONFIG_FOLDER: &str = ".obsidian";

/// Obsidian's excluded files, by the name of their config folder.
pub type ExcludedLists = BTreeMap<String, Vec<String>>;

#[derive(Debug)]
pub struct KnownVaults {
    file: StateFile<Known>,
    known: Mutex<Known>,
}

/// The maps are by vault id, but for the last.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Known {
    /// Folders that have held a vault.
    locations: BTreeSet<PathBuf>,
    /// The last good list of excluded files in `.obsidian`.
    excluded: BTreeMap<String, Vec<String>>,
    /// The same of the other config folders.
    #[serde(default)]
    excluded_elsewhere: BTreeMap<String, ExcludedLists>,
    #[serde(default)]
    identities: Vec<Identity>,
    #[serde(default)]
    hidden_trash: BTreeMap<String, HiddenTrash>,
    /// By an assistant's token: the trash ids that its profile hid, and whose folder has gone
    /// since.
    #[serde(default)]
    trash_hidden_from: BTreeMap<String, BTreeSet<String>>,
}

/// Ids of trash records.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct HiddenTrash {
    /// The fingerprint of the rules that the trash was last compared with.
    pub rules: Option<Revision>,
    /// Those that these rules hide.
    pub covered: BTreeSet<String>,
    /// Those that were hidden, and whose folder has gone since. No rule names them, and they stay
    /// hidden.
    pub orphaned: BTreeSet<String>,
}

impl Format for Known {}

impl KnownVaults {
    pub fn load(state_folder: &Path) -> Self {
        let file = StateFile::at(state_folder.join("vaults.json"));
        let known = file.read_or_default().unwrap_or_else(|cause| {
            tracing::warn!("{} can't be read: {cause}", file.path().display());
            Known::default()
        });
        Self {
            file,
            known: Mutex::new(known),
        }
    }

    pub fn held_a_vault(&self, location: &Path) -> bool {
        self.known.lock().locations.contains(location)
    }

    /// The ids of the vaults that were last seen there. It doesn't look at the folder, which may be
    /// unplugged.
    pub fn ids_at(&self, location: &Path) -> Vec<String> {
        let known = self.known.lock();
        known
            .identities
            .iter()
            .filter(|entry| entry.location == location)
            .map(|entry| entry.id.clone())
            .collect()
    }

    /// The id of the vault in the folder `root`, whose marker says `marker`.
    pub(crate) fn identify(&self, marker: &str, location: &Path, root: &Stamp) -> String {
        // Looking at other vaults may hang on a lost network disk, so the lock is not held
        // meanwhile.
        let Known {
            identities,
            locations,
            ..
        } = self.known.lock().clone();
        let entries = identify(&identities, &locations, marker, location, root);
        let id = entries.last().map_or(marker, |own| &own.id).to_owned();
        self.update(|known| {
            known.locations.insert(location.to_owned());
            for entry in entries
                .into_iter()
                .filter(|entry| !identities.contains(entry))
            {
                match known.identities.iter_mut().find(|old| old.id == entry.id) {
                    Some(old) => *old = entry,
                    None => known.identities.push(entry),
                }
            }
        });
        id
    }

    /// What the marker said that this very folder last had.
    pub(crate) fn lost_marker(&self, location: &Path, root: &Stamp) -> Option<String> {
        let known = self.known.lock();
        known
            .identities
            .iter()
            .rfind(|entry| entry.is_folder(location, root))
            .map(|entry| entry.marker.clone())
    }

    pub(crate) fn excluded(&self, vault: &str) -> ExcludedLists {
        let known = self.known.lock();
        let mut lists = known
            .excluded_elsewhere
            .get(vault)
            .cloned()
            .unwrap_or_default();
        let usual = known.excluded.get(vault);
        lists.extend(usual.map(|list| (USUAL_CONFIG_FOLDER.to_owned(), list.clone())));
        lists
    }

    pub(crate) fn note_excluded(&self, vault: &str, mut lists: ExcludedLists) {
        self.update(|known| {
            match lists.remove(USUAL_CONFIG_FOLDER) {
                Some(usual) => known.excluded.insert(vault.to_owned(), usual),
                None => known.excluded.remove(vault),
            };
            known.excluded_elsewhere.insert(vault.to_owned(), lists);
        });
    }

    pub(crate) fn hidden_trash<T>(&self, vault: &str, look: impl FnOnce(&HiddenTrash) -> T) -> T {
        look(
            self.known
                .lock()
                .hidden_trash
                .get(vault)
                .unwrap_or(&HiddenTrash::default()),
        )
    }

    pub(crate) fn note_hidden_trash(&self, vault: &str, mut hidden: HiddenTrash) {
        self.update(|known| {
            let own = known.hidden_trash.entry(vault.to_owned()).or_default();
            hidden.orphaned.append(&mut own.orphaned);
            *own = hidden;
        });
    }

    pub(crate) fn is_hidden_from(&self, token: &str, trash_id: &str) -> bool {
        self.known
            .lock()
            .trash_hidden_from
            .get(token)
            .is_some_and(|ids| ids.contains(trash_id))
    }

    pub(crate) fn hide_from(&self, token: &str, trash_ids: Vec<String>) {
        self.update(|known| {
            known
                .trash_hidden_from
                .entry(token.to_owned())
                .or_default()
                .extend(trash_ids)
        });
    }

    pub fn clear_unsaved(&self) {
        self.file.clear_unsaved();
    }

    /// Reads go on when the state's disk is full, so a failure is only logged.
    fn update(&self, change: impl FnOnce(&mut Known)) {
        let mut known = self.known.lock();
        let before = known.clone();
        change(&mut known);
        if *known != before
            && let Err(cause) = self.file.write(&known)
        {
            tracing::warn!("{} can't be saved: {cause}", self.file.path().display());
        }
    }
}
