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
    /// A query keeps the catalog that it started with. So a change copies the catalog while any
    /// query is running.
    pub catalog: Arc<Catalog>,
    /// Names that no rule hides and yet aren't visible, or can't be listed. A file that loses its
    /// second hard link comes back without an event.
    unseen: BTreeSet<VaultPath>,
    unseen_checked: Instant,
    /// Counts the catalog's changes.
    pub changes: u64,
}

/// The progress of one [`Tracker::refresh`].
#[derive(Default)]
struct Sweep {
    /// The files that are on the disk.
    seen: IdSet,
    folders_to_list: Vec<VaultPath>,
}

impl Tracker {
    pub fn new() -> Self {
        Self {
            catalog: Arc::default(),
            unseen: BTreeSet::new(),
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
        // A new name may be a second hard link. That hides the file's first name, for which no
        // event comes, so everything must be looked at.
        let may_be_new_link = |path: &VaultPath| {
            !self.unseen.contains(path) && stamp_of(vault, path).is_some_and(is_special)
        };
        if changed.iter().any(may_be_new_link) {
            changed.insert(VaultPath::root());
        }
        if self.unseen_checked.elapsed() > RECHECK_UNSEEN {
            changed.append(&mut self.unseen);
            self.unseen_checked = Instant::now();
        }
        if changed.contains(&VaultPath::root()) {
            self.unseen.clear();
            self.refresh(vault, &VaultPath::root());
            return;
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
        let mut sweep = Sweep::default();
        let mut unlisted = BTreeSet::new();
        match vault.view_beyond_profiles().locate_exactly(top) {
            Ok(Some(entry)) => self.take_in(entry, &mut sweep),
            Ok(None) => self.note_if_unseen(vault, top.clone()),
            Err(_) => {
                unlisted.insert(top.clone());
            }
        }
        while let Some(folder) = sweep.folders_to_list.pop() {
            let is_whole = self.list(vault, &folder, &mut sweep);
            if !is_whole {
                unlisted.insert(folder);
            }
        }
        self.unseen.extend(unlisted.iter().cloned());

        for path in &self.catalog.unlisted {
            let is_outside = path.below(top).is_none();
            if is_outside {
                unlisted.insert(path.clone());
            }
        }
        if unlisted != self.catalog.unlisted {
            self.catalog_mut().unlisted = unlisted;
        }

        let known = self.catalog.under(top);
        let gone: Vec<_> = known.filter(|&id| !sweep.seen.contains(id)).collect();
        for id in gone {
            self.catalog_mut().remove(id);
        }
    }

    /// Takes in the entries of one folder. Returns whether the system showed all of them.
    fn list(&mut self, vault: &Vault, path: &VaultPath, sweep: &mut Sweep) -> bool {
        let Ok(folder) = vault.root().folder(path.as_str()) else {
            return false;
        };
        let Ok(mut names) = folder.names() else {
            return false;
        };
        names.sort_unstable();
        let mut is_whole = true;
        for path in names.iter().filter_map(|name| path.join(name).ok()) {
            match vault
                .view_beyond_profiles()
                .visible_entry(&folder, path.clone())
            {
                Ok(Some(entry)) => self.take_in(entry, sweep),
                Ok(None) => self.note_if_unseen(vault, path),
                Err(_) if vault.view_beyond_profiles().hides(&path, false) => {}
                Err(_) => is_whole = false,
            }
        }
        is_whole
    }

    fn take_in(&mut self, entry: Entry, sweep: &mut Sweep) {
        if entry.is_folder() {
            sweep.folders_to_list.push(entry.path);
            return;
        }
        let key = key_of(&entry.path, &entry.stamp);
        let id = match self.catalog.current(&entry.path, key) {
            Some(id) => id,
            None => self.catalog_mut().insert(entry.path, &entry.stamp, key),
        };
        sweep.seen.grow_and_insert(id);
    }

    /// `path` isn't visible. Remembers it if something is there that no rule hides.
    fn note_if_unseen(&mut self, vault: &Vault, path: VaultPath) {
        let is_hidden = vault.view_beyond_profiles().hides(&path, false)
            || vault.view_beyond_profiles().hides(&path, true);
        if !is_hidden && stamp_of(vault, &path).is_some() {
            self.unseen.insert(path);
        }
    }
}

/// The stamp of whatever is at `path`, whether or not it is visible.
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
    let unread = vault.view_beyond_profiles().walk(&top.path, |entry| {
        if !entry.is_folder() {
            files += 1;
        }
        if is_known(&entry) {
            known += 1;
        }
    });
    let Ok(unread) = unread else {
        return false;
    };
    let knows_unread = unread
        .iter()
        .all(|(folder, _)| catalog.unlisted.contains(folder));
    knows_unread && files == known && files == catalog.under(&top.path).count()
}
