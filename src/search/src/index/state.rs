//! What queries and the worker share.

use std::collections::BTreeSet;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use disk::Stamp;
use parking_lot::{Mutex, MutexGuard};
use protocol::VaultPath;
use rustix::event::{EventfdFlags, eventfd};
use vault::{Entry, Restrictions, Vault, VaultSource};

use super::catalog::Catalog;
use super::engine::Engine;
use super::fresh::{Tracker, is_current};
use super::pdfs::Pdfs;
use crate::recall::Meaning;

/// Some changes bring no event, such as a hard link made elsewhere. A query has the worker look
/// this often.
const AUDIT_EVERY: Duration = Duration::from_secs(10);

/// How sure a caller must be of the catalog.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    /// Whatever the watches saw.
    Events,
    /// The same, or a sweep where watches can't be relied on.
    Reliable,
    /// A sweep of every file's metadata.
    Swept,
}

pub struct Shared {
    pub source: VaultSource,
    cache_dir: PathBuf,
    /// Paths to look at again. Its lock is never held for long.
    pub changed_paths: Mutex<BTreeSet<VaultPath>>,
    pub state: Mutex<State>,
    pub meaning: Meaning,
    pub pdfs: Pdfs,
    /// Readable when the worker should look.
    pub wakeup: Option<OwnedFd>,
    stopping: AtomicBool,
}

pub struct State {
    pub tracker: Tracker,
    pub index: Option<VaultIndex>,
}

/// What belongs to one vault folder, and goes when another takes its place.
pub struct VaultIndex {
    pub id: String,
    /// The device and the inode of the vault's folder.
    root: Option<(u64, u64)>,
    /// The restrictions under which the catalog shows the vault.
    restrictions: Restrictions,
    pub location: PathBuf,
    /// `None` until the worker has made one.
    pub engine: Option<Engine>,
    /// Why the index is kept in memory.
    pub unsaved: Option<String>,
    /// The worker has been through its backlog once.
    pub built: bool,
    pub audit_wanted: bool,
    audited: Instant,
}

impl Shared {
    pub fn new(source: VaultSource, cache_dir: PathBuf, model: Option<PathBuf>) -> Self {
        Self {
            source,
            meaning: Meaning::new(cache_dir.clone(), model),
            pdfs: Pdfs::new(cache_dir.join("documents")),
            cache_dir,
            changed_paths: Mutex::default(),
            state: Mutex::new(State {
                tracker: Tracker::new(),
                index: None,
            }),
            wakeup: eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK).ok(),
            stopping: AtomicBool::new(false),
        }
    }

    pub fn wake_worker(&self) {
        if let Some(wakeup) = &self.wakeup {
            let _ = rustix::io::write(wakeup, &1u64.to_ne_bytes());
        }
    }

    /// The next query looks at these files and folders again.
    pub fn note_changed(&self, paths: &[VaultPath]) {
        self.changed_paths.lock().extend(paths.iter().cloned());
        self.wake_worker();
    }

    pub fn stop(&self) {
        self.stopping.store(true, Ordering::Relaxed);
        self.meaning.stop();
        self.pdfs.wake();
        self.wake_worker();
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::Relaxed)
    }

    /// The catalog for one query.
    pub fn snapshot(&self, vault: &Vault, freshness: Freshness) -> Arc<Catalog> {
        let mut state = self.caught_up(vault, freshness);
        if let Some(index) = &mut state.index
            && index.audited.elapsed() > AUDIT_EVERY
        {
            index.audited = Instant::now();
            index.audit_wanted = true;
            self.wake_worker();
        }
        state.tracker.catalog.clone()
    }

    /// Compares `top` and all below it with the disk. The comparison holds no lock, so no other
    /// query waits for it.
    pub fn audit(&self, vault: &Vault, top: &Entry) {
        let catalog = self
            .caught_up(vault, Freshness::Events)
            .tracker
            .catalog
            .clone();
        if !is_current(vault, &catalog, top) {
            self.changed_paths.lock().insert(top.path.clone());
        }
    }

    /// Brings the state up to date with `vault` and its restrictions, and returns it locked.
    pub fn caught_up(&self, vault: &Vault, freshness: Freshness) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        let State { tracker, index } = &mut *state;
        let root = Stamp::of(vault.root()).ok();
        let restrictions = vault.shared_restrictions().clone();
        let root = root.map(|root| (root.device, root.inode));
        let changes = tracker.changes;
        let mut changed = std::mem::take(&mut *self.changed_paths.lock());
        match index
            .as_mut()
            .filter(|index| index.id == vault.id() && index.root == root)
        {
            Some(index) => {
                let is_unwatched = freshness == Freshness::Reliable && vault.unwatched().is_some();
                changed.extend(index.restrictions.differences(&restrictions));
                index.restrictions = restrictions;
                if freshness == Freshness::Swept || is_unwatched {
                    changed.insert(VaultPath::root());
                }
                tracker.catch_up(vault, changed);
            }
            None => {
                let location = self.cache_dir.join("index").join(vault.id());
                let engine = load(tracker, vault, &location);
                *index = Some(VaultIndex {
                    id: vault.id().to_owned(),
                    root,
                    restrictions,
                    location,
                    engine,
                    unsaved: None,
                    built: false,
                    audit_wanted: false,
                    audited: Instant::now(),
                });
            }
        }
        if tracker.changes != changes {
            self.wake_worker();
        }
        state
    }

    /// Stops using an index that couldn't be read or written. The worker makes another.
    pub fn discard_engine(&self) {
        let mut state = self.state.lock();
        state.tracker.catalog_mut().attach(Vec::new());
        if let Some(index) = &mut state.index {
            index.engine = None;
            index.built = false;
        }
        self.wake_worker();
    }
}

/// Sweeps the vault while the saved index is checked, then joins the two.
fn load(tracker: &mut Tracker, vault: &Vault, location: &std::path::Path) -> Option<Engine> {
    let open = || {
        let engine = Engine::open(location).ok()?;
        let parts = engine.parts(&[]).ok()?;
        Some((parts, engine))
    };
    let saved = std::thread::scope(|scope| {
        let opening = std::thread::Builder::new().spawn_scoped(scope, open);
        tracker.forget();
        tracker.catch_up(vault, BTreeSet::from([VaultPath::root()]));
        opening.ok()?.join().ok()?
    });
    let (parts, engine) = saved.unzip();
    tracker.catalog_mut().attach(parts.unwrap_or_default());
    engine
}
