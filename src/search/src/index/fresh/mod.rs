//! Keeping the catalog equal to the disk. A query catches up first, so it never depends on the
//! worker's pace.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use disk::{Kind, Stamp};
use protocol::VaultPath;
use vault::{Entry, Vault};

use super::catalog::{Catalog, IdSet, key_of};

const RECHECK_UNSEEN: Duration = Duration::from_millis(500);

pub struct Tracker {
    /// Queries keep the one that they started with, and a change copies it if one is still running.
    pub catalog: Arc<Catalog>,
    /// Names that no rule hides and yet aren't visible, or can't be listed. A file that loses its
    /// second hard link comes back without an event.
    unseen: BTreeSet<VaultPath>,
    unseen_checked: Instant,
    /// Counts the catalog's changes.
    pub changes: u64,
}

impl Tracker {
    pub fn new() -> Self {
        let (catalog, unseen) = Default::default();
        Self {
            catalog,
            unseen,
            unseen_checked: Instant::now(),
            changes: 0,
        }
    }

    pub fn catalog_mut(&mut self) -> &mut Catalog {
        self.changes += 1;
        Arc::make_mut(&mut self.catalog)
    }

    pub fn forget(&mut self) {
        self.catalog = Arc::default();
        self.unseen.clear();
    }

    /// Looks at `changed`. The root stands for everything.
    pub fn catch_up(&mut self, vault: &Vault, mut changed: BTreeSet<VaultPath>) {
        // A new name may be a second hard link, which hides the first without an event for that
        // one.
        if changed.iter().any(|path| {
            !self.unseen.contains(path) && stamp_of(vault, path).is_some_and(is_special)
        }) {
            changed.insert(VaultPath::root());
        }
        if self.unseen_checked.elapsed() > RECHECK_UNSEEN {
            changed.append(&mut self.unseen);
            self.unseen_checked = Instant::now();
        }
        if changed.contains(&VaultPath::root()) {
            self.unseen.clear();
            return self.refresh(vault, &VaultPath::root());
        }
        let mut last: Option<&VaultPath> = None;
        for path in &changed {
            if last.is_none_or(|last| path.below(last).is_none()) {
                self.refresh(vault, path);
                last = Some(path);
            }
        }
    }

    /// Makes all that is known at and below `top` equal to the disk.
    fn refresh(&mut self, vault: &Vault, top: &VaultPath) {
        let mut seen = IdSet::new();
        let mut folders = Vec::new();
        let mut unlisted = BTreeSet::new();
        match vault.locate_exactly(top) {
            Ok(Some(entry)) => self.note(entry, &mut seen, &mut folders),
            Ok(None) => self
                .unseen
                .extend(is_unseen(vault, top).then(|| top.clone())),
            Err(_) => drop(unlisted.insert(top.clone())),
        }
        while let Some(folder) = folders.pop() {
            if self.list(vault, &folder, &mut seen, &mut folders).is_none() {
                unlisted.insert(folder);
            }
        }
        self.unseen.extend(unlisted.iter().cloned());
        unlisted.extend(
            self.catalog
                .unlisted
                .iter()
                .filter(|path| path.below(top).is_none())
                .cloned(),
        );
        if unlisted != self.catalog.unlisted {
            self.catalog_mut().unlisted = unlisted;
        }
        let gone: Vec<_> = self
            .catalog
            .under(top)
            .filter(|&id| !seen.contains(id))
            .collect();
        gone.into_iter()
            .for_each(|id| self.catalog_mut().remove(id));
    }

    fn list(
        &mut self,
        vault: &Vault,
        path: &VaultPath,
        seen: &mut IdSet,
        folders: &mut Vec<VaultPath>,
    ) -> Option<()> {
        let folder = vault.root().folder(path.as_str()).ok()?;
        let mut names = folder.names().ok()?;
        names.sort_unstable();
        let mut is_whole = true;
        for path in names.iter().filter_map(|name| path.join(name).ok()) {
            match vault.visible_entry(&folder, path.clone()) {
                Ok(Some(entry)) => self.note(entry, seen, folders),
                Ok(None) => self.unseen.extend(is_unseen(vault, &path).then_some(path)),
                Err(_) => is_whole &= vault.hides(&path, false),
            }
        }
        is_whole.then_some(())
    }

    fn note(&mut self, entry: Entry, seen: &mut IdSet, folders: &mut Vec<VaultPath>) {
        if entry.is_folder() {
            return folders.push(entry.path);
        }
        let key = key_of(&entry.path, &entry.stamp);
        let known = self.catalog.current(&entry.path, key);
        seen.grow_and_insert(
            known.unwrap_or_else(|| self.catalog_mut().insert(entry.path, &entry.stamp, key)),
        );
    }
}

fn is_unseen(vault: &Vault, path: &VaultPath) -> bool {
    !vault.hides(path, false) && !vault.hides(path, true) && stamp_of(vault, path).is_some()
}

/// Visible or not.
fn stamp_of(vault: &Vault, path: &VaultPath) -> Option<Stamp> {
    vault
        .root()
        .folder(path.parent().as_str())
        .ok()?
        .stamp(path.name())
        .ok()?
}

fn is_special(stamp: Stamp) -> bool {
    stamp.kind == Kind::Other
}

/// Whether `catalog` is what the disk holds at and below `top`.
pub fn is_current(vault: &Vault, catalog: &Catalog, top: &Entry) -> bool {
    let is_known = |entry: &Entry| {
        catalog
            .current(&entry.path, key_of(&entry.path, &entry.stamp))
            .is_some()
    };
    if !top.is_folder() {
        return is_known(top);
    }
    let mut files = 0;
    let mut known = 0;
    let unread = vault.walk(&top.path, |entry| {
        files += usize::from(!entry.is_folder());
        known += usize::from(is_known(&entry));
    });
    let is_noted = |unread: Vec<(VaultPath, _)>| {
        unread
            .iter()
            .all(|(folder, _)| catalog.unlisted.contains(folder))
    };
    unread.is_ok_and(is_noted) && files == known && files == catalog.under(&top.path).count()
}
