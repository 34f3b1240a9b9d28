//! Giving each call the restrictions as they are now, and telling when they have changed under it.

use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use disk::{Folder, Stamp};
use protocol::{Error, ErrorKind, Result, VaultPath};

use super::{Vault, VaultSource};
use crate::restrictions::{self, Keeper, Restrictions, Surroundings, still_looking};

/// D-Bus clients give up after 25 seconds.
const PATIENCE: Duration = Duration::from_secs(15);
const LOOK_AGAIN: Duration = Duration::from_millis(50);

/// The restrictions that one call starts with.
pub(super) struct Current {
    pub restrictions: Restrictions,
    pub serial: u64,
    pub unwatched: Option<&'static str>,
    pub warnings: Vec<String>,
}

/// Does `work` on the vault that `open` gives, and again if a file became hidden meanwhile. So a
/// note that is renamed or marked during a call is in no reply.
pub fn steadily<T>(
    open: impl Fn() -> Result<Vault>,
    mut work: impl FnMut(&Vault) -> Result<T>,
) -> Result<(Vault, T)> {
    let started = Instant::now();
    loop {
        let vault = open()?;
        let result = work(&vault);
        if !vault.is_outdated()? {
            return result.map(|value| (vault, value));
        }
        if started.elapsed() > PATIENCE {
            return Err(still_looking());
        }
    }
}

/// The index often holds the keeper for a moment, and a silent disk must not hold up a stop.
const FLUSH_PATIENCE: Duration = Duration::from_secs(1);

impl VaultSource {
    /// `listener` is told of each path where the disk has changed. It must not block.
    pub fn on_change(&self, listener: impl Fn(&[VaultPath]) + Send + Sync + 'static) {
        *self.0.listener.lock() = Some(Box::new(listener));
    }

    /// Readable while the disk has changes that no [`Self::open`] has taken in.
    pub fn signal(&self) -> Option<OwnedFd> {
        self.0
            .keeper
            .lock()
            .get_or_insert_with(Keeper::new)
            .signal()
    }

    /// Saves all that is known of the restrictions, unless a call stays busy with them.
    pub fn flush(&self) {
        if let Some(Some(keeper)) = self.0.keeper.try_lock_for(FLUSH_PATIENCE).as_deref_mut() {
            keeper.flush();
        }
    }

    pub(crate) fn with_keeper<T>(&self, work: impl FnOnce(&mut Keeper) -> Result<T>) -> Result<T> {
        let mut keeper = self
            .0
            .keeper
            .try_lock_for(PATIENCE)
            .ok_or_else(still_looking)?;
        work(keeper.get_or_insert_with(Keeper::new))
    }

    /// Waits while a restricted folder may be halfway to a new name.
    pub(super) fn current(&self, root: &Folder, id: &str, marker: &str) -> Result<Current> {
        let deadline = Instant::now() + PATIENCE;
        let surroundings = Surroundings {
            root,
            deadline,
            on_change: &|paths| self.tell_listener(paths),
        };
        loop {
            if let Some(current) =
                self.with_keeper(|keeper| self.catch_up(keeper, &surroundings, id, marker))?
            {
                return Ok(current);
            }
            if Instant::now() > deadline {
                return Err(still_looking());
            }
            std::thread::sleep(LOOK_AGAIN);
        }
    }

    /// Nobody takes the events of a vault that can't be opened, and its signal would never rest.
    pub(super) fn stop_watching(&self, error: &Error) {
        if error.kind != ErrorKind::Busy
            && let Some(Some(keeper)) = self.0.keeper.try_lock().as_deref_mut()
            && keeper.stop_watching()
        {
            self.tell_listener(&[VaultPath::root()]);
        }
    }

    fn catch_up(
        &self,
        keeper: &mut Keeper,
        surroundings: &Surroundings<'_>,
        id: &str,
        marker: &str,
    ) -> Result<Option<Current>> {
        let root = surroundings.root;
        let stamp = Stamp::of(root).map_err(|cause| Error::io("open the vault's folder", cause))?;
        if !keeper.holds(id, &stamp) {
            let place = restrictions::Place {
                id,
                marker,
                state: &self.0.places.state,
                cache: &self.0.places.cache,
            };
            keeper.load(&place, stamp)?;
        }
        // The sweep finds the stray rule files, and those decide what the sweep must look for.
        loop {
            let strays = keeper.strays();
            let mut warnings = Vec::new();
            let rules = self.read_rules(root, id, keeper, &mut warnings)?;
            keeper.use_rules(rules, &self.shares());
            keeper.catch_up_fully(surroundings)?;
            if keeper.strays() != strays {
                continue;
            }
            if keeper.is_undecided() {
                return Ok(None);
            }
            let restrictions = keeper.restrictions().cloned();
            let unwatched = keeper.unreliable();
            return Ok(restrictions.map(|restrictions| Current {
                restrictions,
                serial: keeper.serial(),
                unwatched,
                warnings,
            }));
        }
    }

    fn tell_listener(&self, paths: &[VaultPath]) {
        if let Some(listener) = &*self.0.listener.lock() {
            listener(paths);
        }
    }
}

impl Vault {
    /// Why a change on the disk might bring no event.
    pub fn unwatched(&self) -> Option<&'static str> {
        self.unwatched
    }

    /// Keeps a folder `memory` that is there already in the user's sight.
    #[expect(
        clippy::disallowed_methods,
        reason = "only the keeper learns of these files"
    )]
    pub fn keep_own_memory(&self) -> Result<()> {
        let has_notes = self.view.is_memory_off()
            && self
                .view
                .hidden_files()
                .iter()
                .any(|path| path.is_in_memory() && path.is_markdown());
        if has_notes {
            self.source().with_keeper(Keeper::note_own_memory)?;
        }
        Ok(())
    }

    fn is_outdated(&self) -> Result<bool> {
        let deadline = Instant::now() + PATIENCE;
        let surroundings = Surroundings {
            root: self.root(),
            deadline,
            on_change: &|paths| self.source().tell_listener(paths),
        };
        self.source().with_keeper(|keeper| {
            if keeper.serial() == self.serial {
                keeper.catch_up(&surroundings)?;
            }
            Ok(keeper.serial() != self.serial)
        })
    }
}
