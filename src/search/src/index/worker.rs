//! The background thread that moves notes from the backlog into the index. With nothing to do it
//! sleeps for good.

use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use disk::Stamp;
use protocol::{FileKind, VaultPath};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use vault::Vault;

use super::catalog::{Catalog, File, key_of};
use super::content::{Document, Searched};
use super::engine::{Batch, Engine};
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
            let _ = shared
                .wakeup
                .as_ref()
                .map(|wakeup| rustix::io::read(wakeup, &mut [0; 8]));
        }
    }
}

fn wait(signals: &[Option<&OwnedFd>], at_most: Option<Duration>) {
    let mut signals: Vec<_> = signals
        .iter()
        .flatten()
        .map(|signal| PollFd::new(signal, PollFlags::IN))
        .collect();
    let _ = poll(
        &mut signals,
        at_most
            .and_then(|pause| Timespec::try_from(pause).ok())
            .as_ref(),
    );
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
    /// Does what is due, and says how long nothing will be.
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
            if let Ok(Some(root)) = vault.locate(&VaultPath::root()) {
                self.shared.audit(&vault, &root);
            }
            return Some(Duration::ZERO);
        }
        if catalog.backlog.is_clear() && catalog.obsolete.is_empty() {
            (index.built, self.waiting_since) = (true, None);
            self.shared.meaning.wake();
            return None;
        }
        if std::mem::replace(&mut self.changes, changes) != changes {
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
                (index.engine, index.unsaved) = (Engine::in_memory().ok(), Some(cause.to_string()));
            }
            _ => return Some(LONGEST_WAIT * self.failures.min(100)),
        }
        Some(Duration::ZERO)
    }

    /// Whether the backlog got shorter.
    fn commit(&mut self, vault: &Vault, job: &Job) -> tantivy::Result<bool> {
        let engine = job
            .engine
            .clone()
            .map_or_else(|| Engine::create(&job.location), Ok)?;
        let batch = engine.batch()?;
        job.obsolete.iter().for_each(|&key| batch.delete(key));
        let add = |at: usize| {
            (!self.shared.is_stopping()).then(|| self.add(vault, &batch, &job.files[at]))
        };
        let mut tried = Vec::new();
        for (at, is_done) in in_parallel(0..job.files.len(), add) {
            tried.extend(is_done?.then(|| &job.files[at]));
        }
        if self.shared.is_stopping() {
            return Ok(false);
        }
        batch.commit(job.more_follow)?;
        let known: Vec<_> = self
            .shared
            .state
            .lock()
            .tracker
            .catalog
            .segments
            .iter()
            .map(|s| s.segment.clone())
            .collect();
        let parts = engine.parts(&known)?;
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
            catalog
                .current(&file.path, file.key)
                .into_iter()
                .for_each(|id| catalog.backlog.remove(id));
        }
        if unchanged {
            self.changes = state.tracker.changes;
        }
        Ok(!tried.is_empty())
    }

    /// False for a file to try again soon. One that can't be read is left to the queries until it
    /// changes.
    fn add(&self, vault: &Vault, batch: &Batch, file: &File) -> tantivy::Result<bool> {
        let now = SystemTime::now();
        let opened = vault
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
        if let Ok(Some(document)) =
            searched.and_then(|searched| Document::of(&searched, || self.shared.is_stopping()))
        {
            batch.add(file.key, &document)?;
        }
        Ok(true)
    }
}

/// Whether it could still change and keep its stamp. A stamp from the far future is some other
/// clock's.
pub fn is_young(stamp: &Stamp, now: SystemTime) -> bool {
    !stamp.is_settled(now) && stamp.is_settled(now + LONGEST_WAIT)
}

impl Job {
    fn next(catalog: &Catalog, location: PathBuf, engine: Option<Engine>) -> Self {
        let mut files = Vec::new();
        let mut bytes = 0;
        for file in catalog
            .backlog
            .ones()
            .filter_map(|id| catalog.file(id))
            .take(BATCH_FILES)
        {
            files.push(file.clone());
            bytes += if matches!(file.path.kind(), FileKind::Image | FileKind::Other) {
                0
            } else {
                file.bytes
            };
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
