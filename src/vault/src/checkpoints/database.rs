//! The SQLite file behind the checkpoints: keeping a connection to the file that has its name.

use std::fs::File;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use protocol::{Error, Result};
use rusqlite::{Connection, ErrorCode};
use rustix::fs::Access;
use storage::make_private_folder;

use super::Failure;
use super::schema::{VERSION, migrate};

/// The write-ahead log is cut back to this. It starts over a little sooner, after `wal_autocheckpoint` pages.
pub const LOG_BYTES: u64 = 2 << 20;
/// More than there are, so that no change compiles one anew.
const CACHED_STATEMENTS: usize = 64;
const SETUP: &str = "
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = FAST;
    PRAGMA foreign_keys = ON;
    PRAGMA wal_autocheckpoint = 384;
    PRAGMA temp_store = MEMORY;";

#[derive(Debug)]
pub struct Database {
    file: PathBuf,
    /// With the inode that it has open.
    open: Mutex<Option<(Connection, u64)>>,
}

impl Database {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self { file: state_folder.join("checkpoints.sqlite3"), open: Mutex::default() }
    }

    /// Gives the default, and creates nothing, while there is no file.
    pub fn read<T: Default>(&self, query: impl FnMut(&Connection) -> Result<T, Failure>) -> Result<T> {
        match self.file.try_exists() {
            Ok(false) => Ok(T::default()),
            _ => self.transaction("read the checkpoints", "BEGIN", query),
        }
    }

    pub fn write<T>(&self, mut change: impl FnMut(&Connection) -> Result<T, Failure>) -> Result<T> {
        self.transaction("save the checkpoint", "BEGIN IMMEDIATE", |connection| {
            // An open file takes writes whatever its mode is now.
            rustix::fs::access(self.file.parent().unwrap_or(&self.file), Access::WRITE_OK)?;
            change(connection)
        })
    }

    /// Only then does the file shrink by what was deleted, and no copy of that stays in the log.
    pub fn empty_log(&self) -> Result<()> {
        self.with("shrink the checkpoints", |connection| {
            Ok(connection.execute_batch("PRAGMA wal_checkpoint = TRUNCATE")?)
        })
    }

    /// Of the file and the two that SQLite keeps beside it.
    pub fn bytes(&self) -> u64 {
        let files = ["sqlite3", "sqlite3-wal", "sqlite3-shm"].map(|ending| self.file.with_extension(ending));
        files.iter().filter_map(|file| file.metadata().ok()).map(|about| about.len()).sum()
    }

    fn transaction<T>(
        &self,
        doing: &str,
        begin: &str,
        mut work: impl FnMut(&Connection) -> Result<T, Failure>,
    ) -> Result<T> {
        self.with(doing, |connection| {
            connection.execute_batch(begin)?;
            let value = work(connection)?;
            connection.execute_batch("COMMIT")?;
            Ok(value)
        })
    }

    /// A failure closes the connection, and so rolls back. `work` may run again if it could not get a lock.
    fn with<T>(&self, doing: &str, mut work: impl FnMut(&Connection) -> Result<T, Failure>) -> Result<T> {
        let mut open = self.open.lock();
        let inode = self.file.metadata().ok().map(|about| about.ino());
        // A checkpoint in a file that has been deleted would be none.
        let kept = open.take().filter(|(_, own)| Some(*own) == inode);
        let mut attempt = |(connection, inode)| {
            let value = work(&connection)?;
            *open = Some((connection, inode));
            Ok(value)
        };
        // SQLite ignores an unlock that fails, and later waits for its own lock. A new connection is free of it.
        let outcome = kept.map(&mut attempt).filter(|outcome| !outcome.as_ref().is_err_and(is_about_a_lock));
        let outcome = outcome.unwrap_or_else(|| self.connect().and_then(attempt));
        outcome.map_err(|cause| Error::io(format!("{doing} in {}", self.file.display()), cause))
    }

    fn connect(&self) -> Result<(Connection, u64), Failure> {
        self.file.parent().map_or(Ok(()), make_private_folder)?;
        let inode = File::options().append(true).create(true).mode(0o600).open(&self.file)?.metadata()?.ino();
        let mut connection = Connection::open(&self.file)?;
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version > VERSION {
            return Err("a newer Jarvis Vault wrote it".into());
        }
        if version == 0 {
            connection.pragma_update(None, "auto_vacuum", "FULL")?;
        }
        connection.execute_batch(SETUP)?;
        connection.pragma_update(None, "journal_size_limit", LOG_BYTES as i64)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        if version < VERSION {
            migrate(&mut connection)?;
        }
        Ok((connection, inode))
    }
}

/// SQLite gives these before it has read a row or written a page.
fn is_about_a_lock(failure: &Failure) -> bool {
    let code = failure.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    matches!(code, Some(ErrorCode::DatabaseBusy | ErrorCode::FileLockingProtocolFailed))
}

/// What the file will take once this transaction has ended and the log is empty.
pub fn used_bytes(database: &Connection) -> Result<u64, Failure> {
    let number = |pragma| database.pragma_query_value(None, pragma, |row| row.get::<_, u32>(0)).map(u64::from);
    Ok(number("page_count")?.saturating_sub(number("freelist_count")?) * number("page_size")?)
}

/// For a row that has just been found. In a damaged file it may not go, and would be found again for ever.
pub fn deleted(rows: usize) -> Result<(), Failure> {
    if rows == 0 { Err("it is damaged".into()) } else { Ok(()) }
}
