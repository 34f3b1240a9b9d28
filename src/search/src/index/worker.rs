//! The background thread that moves notes from the backlog into the index. With nothing to do, it
//! sleeps until it is woken.

use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use disk::Stamp;
use protocol::{FileKind, VaultPath};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use vault::Vault;

use super::catalog::{Catalog, File, key_of};
use super::content::{Document, Searched};
use super::engine::{Batch, Engine, Segment};
use super::heap;
use super::parallel::in_parallel;
use super::state::{Freshness, Shared, VaultIndex};

/// Indexing waits this long for changes to end. It also leaves the processor to the first query
/// after a start.
const QUIET: Duration = Duration::from_millis(250);
/// Changes that never end are indexed this often.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// After an event, the worker waits this long for the rest of its burst.
const GATHER: Duration = Duration::from_millis(40);
/// These bound the memory that a commit takes.
const BATCH_BYTES: u64 = 32 << 20;
const BATCH_FILES: usize = 10_000;

pub fn run(shared: &Shared) {
    let events = shared.source.signal();
    let mut worker = Worker {
        shared,
        failures: 0,
        changes: 0,
        last_change: Instant::now(),
        waiting_since: None,
    };
    while !shared.is_stopping() {
        let pause = worker.step();
        if pause != Some(Duration::ZERO) {
            wait(&[shared.wakeup.as_ref(), events.as_ref()], pause);
            if !shared.is_stopping() {
                std::thread::sleep(GATHER);
            }
            if let Some(wakeup) = &shared.wakeup {
                let _ = rustix::io::read(wakeup, &mut [0; 8]);
            }
        }
    }
}

fn wait(signals: &[Option<&OwnedFd>], at_most: Option<Duration>) {
    let mut signals: Vec<_> = signals
        .iter()
        .flatten()
        .map(|signal| PollFd::new(signal, PollFlags::IN))
        .collect();
    let timeout = at_most.and_then(|pause| Timespec::try_from(pause).ok());
    let _ = poll(&mut signals, timeout.as_ref());
}

struct Worker<'a> {
    shared: &'a Shared,
    /// Commits that failed in a row.
    failures: u32,
    changes: u64,
    last_change: Instant,
    /// Since when there has been work.
    waiting_since: Option<Instant>,
}

/// One commit's work, copied out so that no lock is held while it is done.
struct Job {
    location: PathBuf,
    engine: Option<Engine>,
    obsolete: Vec<u64>,
    files: Vec<File>,
    more_follow: bool,
}

impl Worker<'_> {
    /// Does the work that is due. Returns how long to pause, or `None` to sleep until woken.
    fn step(&mut self) -> Option<Duration> {
        let Ok(vault) = self.shared.source.open() else {
            let mut state = self.shared.state.lock();
            state.tracker.forget();
            state.index = None;
            return None;
        };
        let mut state = self.shared.caught_up(&vault, Freshness::Events);
        let catalog = state.tracker.catalog.clone();
        let changes = state.tracker.changes;
        let index = state.index.as_mut()?;
        self.shared.pdfs.wake();
        if std::mem::take(&mut index.audit_wanted) {
            drop((state, catalog));
            if let Ok(Some(root)) = vault.view_beyond_profiles().locate(&VaultPath::root()) {
                self.shared.audit(&vault, &root);
            }
            return Some(Duration::ZERO);
        }
        if catalog.backlog.is_clear() && catalog.obsolete.is_empty() {
            index.built = true;
            self.waiting_since = None;
            self.shared.meaning.wake();
            return None;
        }
        if self.changes != changes {
            self.changes = changes;
            self.last_change = Instant::now();
        }
        let waited = self
            .waiting_since
            .get_or_insert_with(Instant::now)
            .elapsed();
        if self.last_change.elapsed() < QUIET && waited < LONGEST_WAIT {
            return Some(QUIET.saturating_sub(self.last_change.elapsed()));
        }
        let job = Job::next(&catalog, index.location.clone(), index.engine.clone());
        drop((state, catalog));
        self.work(&vault, &job)
    }

    fn work(&mut self, vault: &Vault, job: &Job) -> Option<Duration> {
        let cause = match self.commit(vault, job) {
            Ok(progressed) => {
                self.failures = 0;
                if !job.more_follow {
                    self.waiting_since = None;
                    heap::release();
                }
                return Some(if progressed { Duration::ZERO } else { QUIET });
            }
            Err(_) if self.shared.is_stopping() => return None,
            Err(cause) => cause,
        };
        tracing::warn!("The index could not be saved: {cause}");
        self.shared.discard_engine();
        self.failures += 1;
        match self.failures {
            // The cache was deleted or damaged.
            1 => {}
            // The disk is full or read-only.
            2 => {
                Engine::remove(&job.location);
                let mut state = self.shared.state.lock();
                let index = state
                    .index
                    .as_mut()
                    .filter(|index| index.id == vault.id())?;
                index.engine = Engine::in_memory().ok();
                index.unsaved = Some(cause.to_string());
            }
            _ => return Some(LONGEST_WAIT * self.failures.min(100)),
        }
        Some(Duration::ZERO)
    }

    /// Returns whether the backlog got shorter.
    fn commit(&mut self, vault: &Vault, job: &Job) -> tantivy::Result<bool> {
        let engine = match &job.engine {
            Some(engine) => engine.clone(),
            None => Engine::create(&job.location)?,
        };
        let batch = engine.batch()?;
        for &key in &job.obsolete {
            batch.delete(key);
        }
        let add = |at: usize| {
            if self.shared.is_stopping() {
                return None;
            }
            Some(self.add(vault, &batch, &job.files[at]))
        };
        let mut tried = Vec::new();
        for (at, is_done) in in_parallel(0..job.files.len(), add) {
            if is_done? {
                tried.push(&job.files[at]);
            }
        }
        if self.shared.is_stopping() {
            return Ok(false);
        }
        batch.commit(job.more_follow)?;

        let parts = engine.parts(&self.known_segments())?;
        let mut state = self.shared.state.lock();
        // A query may have discarded the engine, or found another vault, meanwhile.
        let same = |index: &&mut VaultIndex| {
            index.id == vault.id() && index.engine.is_some() == job.engine.is_some()
        };
        let Some(index) = state.index.as_mut().filter(same) else {
            return Ok(true);
        };
        index.engine = Some(engine);
        let unchanged = state.tracker.changes == self.changes;
        let catalog = state.tracker.catalog_mut();
        catalog.attach(parts);
        for file in &tried {
            if let Some(id) = catalog.current(&file.path, file.key) {
                catalog.backlog.remove(id);
            }
        }
        // The worker's own change of the catalog is no reason to wait for quiet again.
        if unchanged {
            self.changes = state.tracker.changes;
        }
        Ok(!tried.is_empty())
    }

    fn known_segments(&self) -> Vec<Arc<Segment>> {
        let state = self.shared.state.lock();
        let attached = state.tracker.catalog.segments.iter();
        attached.map(|attached| attached.segment.clone()).collect()
    }

    /// Returns false for a file to try again soon. A file that can't be read is left to the queries
    /// until it changes.
    fn add(&self, vault: &Vault, batch: &Batch, file: &File) -> tantivy::Result<bool> {
        let now = SystemTime::now();
        let opened = vault
            .view_beyond_profiles()
            .open_file(&file.path)
            .ok()
            .filter(|opened| key_of(&opened.path, &opened.stamp) == file.key);
        let Some(opened) = opened else {
            self.shared
                .changed_paths
                .lock()
                .insert(VaultPath::clone(&file.path));
            return Ok(true);
        };
        if is_young(&opened.stamp, now) {
            return Ok(false);
        }
        let searched = Searched::of(opened, |_| {
            self.shared.pdfs.cache(vault.id()).saved(file.key)
        });
        if let Ok(searched) = searched
            && let Ok(Some(document)) = Document::of(&searched, || self.shared.is_stopping())
        {
            batch.add(file.key, &document)?;
        }
        Ok(true)
    }
}

/// Whether the file could still change and keep its stamp. A stamp from the far future comes from
/// another clock, so waiting would not help.
pub fn is_young(stamp: &Stamp, now: SystemTime) -> bool {
    !stamp.is_settled(now) && stamp.is_settled(now + LONGEST_WAIT)
}

impl Job {
    fn next(catalog: &Catalog, location: PathBuf, engine: Option<Engine>) -> Self {
        let mut files = Vec::new();
        let mut bytes = 0;
        let waiting = catalog.backlog.ones().filter_map(|id| catalog.file(id));
        for file in waiting.take(BATCH_FILES) {
            files.push(file.clone());
            let is_read = !matches!(file.path.kind(), FileKind::Image | FileKind::Other);
            if is_read {
                bytes += file.bytes;
            }
            if bytes > BATCH_BYTES {
                break;
            }
        }
        let more_follow = files.len() < catalog.backlog.count_ones(..);
        Self {
            location,
            engine,
            obsolete: catalog.obsolete.clone(),
            files,
            more_follow,
        }
    }
}
