//! Telling a file that has become hidden from one that was deleted. The assistant's version of a
//! deleted file stays in the copy, and that of a hidden one must not.

#![expect(
    clippy::disallowed_methods,
    reason = "it looks for notes that were moved out of sight, and only the user is told"
)]

use std::collections::HashSet;

use notes::originals_of;
use protocol::{Result, Revision, VaultPath};
use vault::Entry;

use super::listing::Listing;
use super::record::Original;
use super::store::WorkingCopy;
use super::whereabouts::{Whereabouts, follow};

/// What has become of a base's file in the vault.
pub enum Fate<'a> {
    At(&'a Entry),
    Hidden,
    Gone,
}

pub struct Fates<'a> {
    listing: &'a Listing<'a>,
    whereabouts: Whereabouts,
    hidden_revisions: HashSet<Revision>,
    /// By their paths in the base.
    hidden_paths: HashSet<VaultPath>,
    /// One of the followed files, or a folder that was given, has become hidden.
    pub has_hidden_any: bool,
}

impl<'a> Fates<'a> {
    pub fn follow(
        originals: &[&Original],
        listing: &'a Listing<'a>,
        copy: &WorkingCopy,
    ) -> Result<Self> {
        let everything = listing.view.unfiltered();
        let followed = originals.iter().copied();
        let is_shared = |path: &VaultPath| listing.files.contains_key(path);
        let mut fates = Self {
            listing,
            whereabouts: follow(followed, &everything, &copy.record, &copy.texts, is_shared)?,
            hidden_revisions: HashSet::new(),
            hidden_paths: HashSet::new(),
            has_hidden_any: false,
        };
        for original in originals {
            if matches!(fates.of(original), Fate::Hidden) {
                fates.hidden_revisions.insert(original.base.revision);
                fates.hidden_paths.insert(original.path.clone());
            }
        }
        let mut vanished_folders = copy.record.folders.difference(&listing.folders);
        fates.has_hidden_any = !fates.hidden_revisions.is_empty()
            || vanished_folders.any(|folder| listing.view.hides(folder, true));
        Ok(fates)
    }

    pub fn of(&self, original: &Original) -> Fate<'_> {
        match self.whereabouts.get(&original.path) {
            Some(entry) if self.listing.files.contains_key(&entry.path) => Fate::At(entry),
            Some(_) => Fate::Hidden,
            None if self.listing.view.hides(&original.path, false) => Fate::Hidden,
            None => Fate::Gone,
        }
    }

    pub fn is_hidden_text(&self, content: &[u8]) -> bool {
        !content.is_empty() && self.hidden_revisions.contains(&Revision::of(content))
    }

    /// For a name like `x.md.bak`, whatever the file holds.
    pub fn is_backup_of_hidden(&self, path: &VaultPath) -> bool {
        let names = originals_of(path.name()).into_iter();
        let mut originals = names.flat_map(|name| path.parent().join(&name));
        originals.any(|original| self.hidden_paths.contains(&original))
    }

    /// For a path that the assistant has chosen itself. If that was hidden all along, the entry
    /// tells it nothing, and can stay.
    pub fn must_leave(&self, path: &VaultPath, is_folder: bool) -> bool {
        self.has_hidden_any && self.listing.view.hides(path, is_folder)
    }
}
