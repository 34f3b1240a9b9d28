//! Transactions on the SQLite file behind the checkpoints, whatever has happened to it since the
//! last one.

use std::path::Path;

use parking_lot::Mutex;
use protocol::{Error, Hint, Result};
use rusqlite::{Connection, OpenFlags};
use rustix::fs::Access;

use super::failure::{Failure, is_about_a_lock, is_damage, is_lack_of_room};
use super::files::Files;
use super::open::{Journal, Open, check_pages, write_back_on_close};
use super::salvage::salvage;

/// Checking a larger file would hold a change up, so that is done beside the changes.
const QUICKLY_CHECKED_BYTES: u64 = 16 << 20;
/// Less room than this makes no difference.
const LITTLE_ROOM: u64 = 256 << 10;
const READING: &str = "read the checkpoints";
const SHRINKING: &str = "shrink the checkpoints";

#[derive(Debug)]
pub struct Database {
    pub files: Files,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    open: Option<Open>,
    trust: Trust,
    shortage: Option<Shortage>,
}

/// A write has found no room. That empties the log, so the disk may not look full afterwards.
#[derive(Debug)]
struct Shortage {
    error: Error,
    free_bytes: u64,
}

/// What is known of the file's pages.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Trust {
    #[default]
    Unchecked,
    /// They are checked before the next write, however long that takes.
    Suspect,
    Sound,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Reading,
    /// Writing also checks that the pages are sound.
    Writing,
}

impl Database {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            files: Files::in_folder(state_folder),
            state: Mutex::default(),
        }
    }

    /// Gives the default, and creates nothing, while there is no file. `query` may run more than
    /// once.
    pub fn read<T: Default>(
        &self,
        mut query: impl FnMut(&Connection) -> Result<T, Failure>,
    ) -> Result<T> {
        if self.is_missing() {
            return Ok(T::default());
        }
        self.with(READING, Purpose::Reading, |open| {
            transaction(&open.connection, "BEGIN", &mut query)
        })
    }

    /// `change` may run more than once, and takes effect once.
    pub fn write<T>(&self, mut change: impl FnMut(&Connection) -> Result<T, Failure>) -> Result<T> {
        self.with("save the checkpoint", Purpose::Writing, |open| {
            transaction(&open.connection, "BEGIN IMMEDIATE", |connection| {
                // An open file takes writes whatever its mode is now.
                rustix::fs::access(self.files.folder(), Access::WRITE_OK)?;
                let value = change(connection)?;
                open.claim_room()?;
                Ok(value)
            })
        })
    }

    /// Writes without the log, for a deletion on a disk that has no room for a log. If this is cut
    /// short, only the checkpoints are at stake.
    pub fn write_in_place<T>(
        &self,
        change: impl FnMut(&Connection) -> Result<T, Failure>,
    ) -> Result<T> {
        let mut state = self.state.lock();
        state.open = None;
        let written = Open::connect(&self.files, Journal::Memory)
            .and_then(|open| transaction(&open.connection, "BEGIN IMMEDIATE", change));
        written.map_err(|cause| self.error(SHRINKING, &cause))
    }

    /// Whether the disk has less room than a log of the whole file would take.
    pub fn is_short_of_room(&self) -> bool {
        self.free_bytes().is_some_and(|free| free < self.bytes())
    }

    pub fn is_disk_full(&self) -> bool {
        self.free_bytes().is_some_and(|free| free < LITTLE_ROOM)
    }

    pub fn shortage(&self) -> Option<Error> {
        let free = self.free_bytes()?;
        let mut state = self.state.lock();
        state
            .shortage
            .take_if(|shortage| free.saturating_sub(shortage.free_bytes) >= LITTLE_ROOM);
        state
            .shortage
            .as_ref()
            .map(|shortage| shortage.error.clone())
    }

    pub fn forget_shortage(&self) {
        self.state.lock().shortage = None;
    }

    fn free_bytes(&self) -> Option<u64> {
        let disk = rustix::fs::statvfs(self.files.folder()).ok()?;
        Some(disk.f_bavail.saturating_mul(disk.f_frsize))
    }

    /// Empties the write-ahead log. Only then does the file shrink by what was deleted, and no copy
    /// of the deleted rows stays behind.
    pub fn empty_log(&self) -> Result<()> {
        self.with(SHRINKING, Purpose::Writing, |open| {
            Ok(open
                .connection
                .execute_batch("PRAGMA wal_checkpoint = TRUNCATE")?)
        })
    }

    /// Does what would come before a change, and so fails if that would.
    pub fn check_quickly(&self) -> Result<()> {
        if self.is_missing() {
            Ok(())
        } else {
            self.with(READING, Purpose::Writing, |_| Ok(()))
        }
    }

    /// Checks the pages of a file of any size.
    pub fn check_fully(&self) -> Result<()> {
        self.check_quickly()?;
        if self.state.lock().trust == Trust::Sound || self.is_missing() {
            return Ok(());
        }
        let beside =
            Connection::open_with_flags(&self.files.main, OpenFlags::SQLITE_OPEN_READ_ONLY);
        self.state.lock().trust = match beside
            .map_err(Failure::from)
            .and_then(|beside| check_pages(&beside))
        {
            Ok(()) => Trust::Sound,
            Err(cause) if is_damage(&cause) => Trust::Suspect,
            Err(cause) => return Err(self.error(READING, &cause)),
        };
        self.check_quickly()
    }

    /// Of the file and the two that SQLite keeps beside it.
    pub fn bytes(&self) -> u64 {
        self.files.sight().bytes()
    }

    fn is_missing(&self) -> bool {
        matches!(self.files.main.try_exists(), Ok(false))
    }

    fn with<T>(
        &self,
        doing: &str,
        purpose: Purpose,
        mut work: impl FnMut(&Open) -> Result<T, Failure>,
    ) -> Result<T> {
        let mut state = self.state.lock();
        self.close_if_touched(&mut state);
        let was_open = state.open.is_some();
        let mut outcome = self.attempt(&mut state, purpose, &mut work);
        // SQLite ignores an unlock that fails, and later waits for its own lock. It also takes one
        // failed read for damage. A new connection is free of both.
        if outcome
            .as_ref()
            .is_err_and(|cause| is_damage(cause) || (was_open && is_about_a_lock(cause)))
        {
            outcome = self.attempt(&mut state, purpose, &mut work);
        }
        if let Err(cause) = &outcome
            && is_damage(cause)
        {
            tracing::warn!(
                "{} is damaged, and is set aside: {cause}",
                self.files.main.display()
            );
            salvage(&self.files)
                .map_err(|cause| self.error("replace the damaged checkpoints", &cause))?;
            state.trust = Trust::Sound;
            outcome = self.attempt(&mut state, purpose, &mut work);
        }
        outcome.map_err(|cause| {
            let error = self.error(doing, &cause);
            if is_lack_of_room(&cause, self.is_disk_full()) {
                state.shortage = self.free_bytes().map(|free_bytes| Shortage {
                    error: error.clone(),
                    free_bytes,
                });
            }
            error
        })
    }

    /// A connection would go on with its cached pages and deleted files, and its checkpoints would
    /// be none.
    fn close_if_touched(&self, state: &mut State) {
        let Some(open) = &state.open else { return };
        let now = self.files.sight();
        if now != open.left {
            state.trust = if now.is_cut(&open.left) {
                Trust::Suspect
            } else {
                Trust::Unchecked
            };
            state.open = None;
        }
    }

    /// A failure closes the connection, and so rolls back.
    fn attempt<T>(
        &self,
        state: &mut State,
        purpose: Purpose,
        work: impl FnOnce(&Open) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut open = match state.open.take() {
            Some(open) => open,
            None => Open::connect(&self.files, Journal::Log)?,
        };
        let outcome = check_if_due(&open, &mut state.trust, purpose).and_then(|()| work(&open));
        if outcome.as_ref().is_err_and(is_damage) {
            write_back_on_close(&open.connection, false);
        }
        let value = outcome?;
        if purpose == Purpose::Writing {
            let now = self.files.sight();
            // Otherwise a file was deleted meanwhile, and the next use must still notice that.
            if now.is_of_the_same_files(&open.left) {
                open.left = now;
            }
        }
        state.open = Some(open);
        Ok(value)
    }

    fn error(&self, doing: &str, cause: &Failure) -> Error {
        let doing = format!("{doing} in {}", self.files.main.display());
        if !is_lack_of_room(cause, self.is_disk_full()) {
            return Error::io(doing, cause);
        }
        Error::io(doing, "the disk is full, and needs some space freed").hint(Hint::FreeSpaceOrCap)
    }
}

fn check_if_due(open: &Open, trust: &mut Trust, purpose: Purpose) -> Result<(), Failure> {
    let is_due = match trust {
        Trust::Unchecked => open.left.bytes() <= QUICKLY_CHECKED_BYTES,
        Trust::Suspect => true,
        Trust::Sound => false,
    };
    if is_due && purpose == Purpose::Writing {
        check_pages(&open.connection)?;
        *trust = Trust::Sound;
    }
    Ok(())
}

fn transaction<T>(
    connection: &Connection,
    begin: &str,
    work: impl FnOnce(&Connection) -> Result<T, Failure>,
) -> Result<T, Failure> {
    connection.execute_batch(begin)?;
    let value = work(connection)?;
    connection.execute_batch("COMMIT")?;
    Ok(value)
}
