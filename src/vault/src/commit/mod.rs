//! The one writer: checkpoint, apply, make durable, and on any failure or crash put everything
//! back.
//!
//! Steps run in waves within which no path occurs twice. The checkpoint records, durably, how far
//! the commit has got. So a look at the files tells which steps of the last wave were done.

mod apply;
mod birth;
mod copies;
mod editors;
mod leftovers;
mod respell;
mod revert;

use std::collections::HashSet;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use consent::{Approved, Receipt};
use disk::Folder;
use parking_lot::{Mutex, MutexGuard};
use protocol::{Error, Result, random_token};
use rustix::fs::{FlockOperation, flock};
use storage::make_private_folder;

use self::apply::Changer;
use self::copies::copy_deleted_files;
use crate::checkpoints::{Checkpoints, Commit, RunLabel};
use crate::plan::{Plan, Step};
use crate::view::Vault;

/// How many finished commits are checked for leftovers at start. Removing a temporary file is not
/// worth a sync of its own, so a power cut may bring the last few back.
const COMMITS_TIDIED: usize = 16;

pub struct Writer {
    checkpoints: Arc<Checkpoints>,
    lock_folder: PathBuf,
    state: Mutex<State>,
    is_stopped: AtomicBool,
    /// The vault whose last commit is known to be settled, so that reads need not take the lock.
    settled: Mutex<Option<String>>,
}

#[derive(Default)]
struct State {
    /// The number of the last commit that was acknowledged.
    acknowledged: i64,
    /// A rollback that the checkpoints had no room to record, with the steps that stayed.
    unrecorded: Option<(i64, Vec<Step>)>,
}

/// The right to change the vault, from planning until the reply.
pub struct WriteGuard<'a> {
    writer: &'a Writer,
    state: MutexGuard<'a, State>,
    /// Keeps out a second daemon that shares the state under another bus name.
    _lock: Folder,
}

impl Writer {
    pub fn new(checkpoints: Arc<Checkpoints>, lock_folder: PathBuf) -> Self {
        Self {
            checkpoints,
            lock_folder,
            state: Mutex::default(),
            is_stopped: AtomicBool::new(false),
            settled: Mutex::default(),
        }
    }

    pub fn lock(&self) -> Result<WriteGuard<'_>> {
        let state = self.state.lock();
        if self.is_stopped.load(Ordering::SeqCst) {
            return Err(Error::io("change the vault", "the daemon is stopping"));
        }
        let lock = locked_folder(&self.lock_folder).map_err(|cause| {
            Error::io(
                format!("lock the checkpoints in {}", self.lock_folder.display()),
                cause,
            )
        })?;
        Ok(WriteGuard {
            writer: self,
            state,
            _lock: lock,
        })
    }

    /// Takes back what a crash left half done, before anyone reads it.
    pub fn settle(&self, vault: &Vault) -> Result<()> {
        if self.settled.lock().as_deref() == Some(vault.id()) {
            Ok(())
        } else {
            self.lock()?.recover(vault)
        }
    }

    /// Lets no other commit begin.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::SeqCst);
    }

    /// Whether the change under way, if there is one, ends within this time.
    pub fn rests_within(&self, time: Duration) -> bool {
        self.state.try_lock_for(time).is_some()
    }
}

impl WriteGuard<'_> {
    pub fn is_of(&self, writer: &Writer) -> bool {
        std::ptr::eq(self.writer, writer)
    }

    /// Must come before planning, which would otherwise see half a change.
    pub fn recover(&mut self, vault: &Vault) -> Result<()> {
        let checkpoints = &self.writer.checkpoints;
        if let Some((number, stayed)) = &self.state.unrecorded {
            checkpoints.abandon(*number, stayed)?;
            self.state.unrecorded = None;
        }
        let first_look = self.writer.settled.lock().as_deref() != Some(vault.id());
        for commit in
            checkpoints.last_commits(vault.id(), if first_look { COMMITS_TIDIED } else { 0 })?
        {
            let mut changer = Changer::after_crash(vault, &commit, checkpoints);
            if commit.done {
                for position in 0..commit.steps.len() {
                    // A temporary file that stays harms no note.
                    let _ = changer.tidy(position);
                }
            } else if commit.number <= self.state.acknowledged {
                // The checkpoints have lost their end since.
                checkpoints.abandon(commit.number, &commit.steps)?;
            } else {
                tracing::warn!("taking back a change that was cut short");
                self.roll_back(&mut changer, &commit, commit.reached)?;
            }
        }
        *self.writer.settled.lock() = Some(vault.id().to_owned());
        Ok(())
    }

    /// Returns the commit's number once all of the plan is on disk, or fails with none of it there.
    /// There is one exception: if the checkpoints can't tell whether the commit ended, the call
    /// fails and the whole change stays.
    pub fn commit(
        &mut self,
        vault: &Vault,
        approved: Approved<Plan>,
        run: &RunLabel,
        receipt: Option<&Receipt>,
    ) -> Result<i64> {
        let checkpoints = &self.writer.checkpoints;
        let plan = approved.plan();
        if plan.vault != vault.id() {
            return Err(Error::io(
                "change the vault",
                "the plan was made for another vault",
            ));
        }
        let reached = waves(&plan.steps).first().map_or(0, |wave| wave.end);
        let commit = checkpoints.begin(vault.id(), run, plan, random_token(8)?, reached)?;
        let mut changer = Changer::new(vault, &commit, &plan.contents);
        let mut apply = || {
            for wave in waves(&plan.steps) {
                if wave.start > 0 {
                    checkpoints.reach(commit.number, wave.end)?;
                }
                changer.apply(wave.clone())?;
                copy_deleted_files(vault, &plan.steps[wave], &plan.contents, checkpoints)?;
            }
            Ok(())
        };
        let mut outcome = apply();
        let mut may_be_finished = false;
        if outcome.is_ok() {
            outcome = checkpoints.finish(commit.number, run, receipt);
            // A write whose sync failed may have been saved all the same.
            may_be_finished =
                outcome.is_err() && checkpoints.is_finished(commit.number) != Ok(false);
        }
        if may_be_finished {
            // Recovery would not complete the rollback of a commit that counts as done. So the
            // record decides.
            *self.writer.settled.lock() = None;
            outcome = Err(Error::io(
                "confirm the change, which may have been made",
                "its checkpoint can't be saved",
            ));
        } else if outcome.is_err() {
            let applied = changer.applied;
            if let Err(error) = self.roll_back(&mut changer, &commit, applied) {
                tracing::warn!(
                    "a failed change is not fully taken back yet: {}",
                    error.kind
                );
                *self.writer.settled.lock() = None;
            }
        }
        changer.rescue_late_saves();
        outcome?;
        self.state.acknowledged = commit.number;
        Ok(commit.number)
    }

    /// Reverts the steps before `applied`. Those that someone has built on since stay, as a commit
    /// to undo.
    fn roll_back(&mut self, changer: &mut Changer, commit: &Commit, applied: usize) -> Result<()> {
        let checkpoints = &self.writer.checkpoints;
        let mut stayed = Vec::new();
        let mut synced = Ok(());
        for wave in waves(&commit.steps)
            .into_iter()
            .rev()
            .filter(|wave| wave.start <= applied)
        {
            for position in wave.clone().rev().filter(|position| *position <= applied) {
                if position < applied && !changer.revert(position)? {
                    stayed.push(commit.steps[position].clone());
                }
                changer.tidy(position)?;
            }
            // Stopping here would leave half a change in sight.
            synced = synced.and(changer.sync());
            if wave.start > 0 {
                // If the state's disk is full, a whole vault matters more than the record of the
                // rollback.
                let _ = checkpoints.reach(commit.number, wave.start);
            }
        }
        synced?;
        stayed.reverse();
        checkpoints
            .abandon(commit.number, &stayed)
            .inspect_err(|_| {
                self.state.unrecorded = Some((commit.number, stayed.clone()));
            })
    }
}

fn locked_folder(path: &Path) -> io::Result<Folder> {
    let folder = match Folder::open_root(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            make_private_folder(path)?;
            Folder::open_root(path)?
        }
        opened => opened?,
    };
    rustix::io::retry_on_intr(|| flock(&folder, FlockOperation::LockExclusive))?;
    Ok(folder)
}

fn waves(steps: &[Step]) -> Vec<Range<usize>> {
    let mut waves = Vec::<Range<usize>>::new();
    let mut used = HashSet::new();
    let is_removal = |position: usize| matches!(steps[position], Step::RemoveFolder { .. });
    for (position, step) in steps.iter().enumerate() {
        let own: Vec<String> = step
            .paths()
            .map(|path| path.folded())
            .chain(step.trash_id().map(str::to_owned))
            .collect();
        // Temporary files last until their wave ends, and would keep a folder from being removed.
        let fits = |wave: &&mut Range<usize>| {
            is_removal(wave.start) == is_removal(position)
                && !own.iter().any(|name| used.contains(name))
        };
        match waves.last_mut().filter(fits) {
            Some(wave) => wave.end += 1,
            None => {
                used.clear();
                waves.push(position..position + 1);
            }
        }
        used.extend(own);
    }
    waves
}
