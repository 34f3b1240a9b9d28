//! What one action has done to a draft, and what it meant by that. The outcome check works from
//! this alone.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use notes::{FolderMove, PropertyRename, TagRename, Transfer};
use protocol::VaultPath;

use super::{Draft, Node};

/// The draft records the files. A planner adds only what they can't tell.
#[derive(Debug, Default)]
pub struct Changes {
    /// Each file where it is now, with its earlier content unless it is new.
    pub written: BTreeMap<VaultPath, Option<Bytes>>,
    /// Each moved file where it is now, with where it was.
    pub origins: BTreeMap<VaultPath, VaultPath>,
    pub folders: Vec<FolderMove>,
    /// New and restored files.
    pub arrived: BTreeSet<VaultPath>,
    pub removed: BTreeSet<VaultPath>,
    pub tags: Vec<TagRename>,
    pub properties: Vec<PropertyRename>,
    pub transfers: Vec<Transfer>,
    pub handling: Handling,
    /// The caller sent bytes, and so hasn't taken a binary file for text.
    pub are_bytes: bool,
    /// For an undo: the unseen files whose mends it couldn't simply take back, and which must be
    /// mended anew.
    pub to_mend_anew: BTreeSet<VaultPath>,
    /// For each written file, where it is now: the link targets that the caller has written itself,
    /// perhaps with the paths of afterwards in mind.
    pub fresh_targets: BTreeMap<VaultPath, BTreeSet<String>>,
}

/// What is done about the harm that a change would do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Handling {
    #[default]
    MendOrRefuse,
    /// The caller wants no link rewritten.
    LeaveLinks,
    /// It brings back what was there before, so harm is only warned of.
    AsGiven,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.written.is_empty()
            && self.tags.is_empty()
            && self.properties.is_empty()
            && self.transfers.is_empty()
            && !self.changes_paths()
    }

    pub fn changes_paths(&self) -> bool {
        self.moves_any() || !self.arrived.is_empty() || !self.removed.is_empty()
    }

    pub fn moves_any(&self) -> bool {
        !self.origins.is_empty() || !self.folders.is_empty()
    }

    pub(super) fn note_arrival(&mut self, path: &VaultPath) {
        if !self.removed.remove(path) {
            self.arrived.insert(path.clone());
        }
    }

    pub(super) fn note_move(&mut self, from: &VaultPath, to: &VaultPath) {
        if let Some(before) = self.written.remove(from) {
            self.written.insert(to.clone(), before);
        }
        if self.arrived.remove(from) {
            return self.note_arrival(to);
        }
        let origin = self.origins.remove(from).unwrap_or_else(|| from.clone());
        if origin != *to {
            self.origins.insert(to.clone(), origin);
        }
    }

    pub(super) fn note_removal(&mut self, path: &VaultPath) {
        self.written.remove(path);
        if !self.arrived.remove(path) {
            self.removed
                .insert(self.origins.remove(path).unwrap_or_else(|| path.clone()));
        }
    }
}

impl Draft<'_> {
    /// What has changed since the last call of this.
    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    /// Says that a tag is now another, wherever it stands.
    pub fn rename_tag(&mut self, rename: TagRename) {
        self.changes.tags.push(rename);
    }

    /// Says that a folder is now another, where its files were moved one by one.
    pub fn note_folder_move(&mut self, folder: FolderMove) {
        self.changes.folders.push(folder);
    }

    /// Says which links of a file the caller may have mended itself.
    pub fn note_fresh_targets(&mut self, path: &VaultPath, targets: BTreeSet<String>) {
        self.changes.fresh_targets.insert(path.clone(), targets);
    }

    /// Holds for the action that is being planned.
    pub fn handle_as(&mut self, handling: Handling) {
        self.changes.handling = handling;
    }

    /// Says that the action's content came as bytes, and not as text.
    pub fn take_as_bytes(&mut self) {
        self.changes.are_bytes = true;
    }

    /// Whether the draft has taken away the file that the disk has at this path.
    pub fn has_removed(&self, path: &VaultPath) -> bool {
        matches!(self.nodes.get(path), Some(Node::Gone | Node::Folder))
    }
}
