//! One connection to the checkpoints, for as long as no other program touches their files.

use std::fs::File;
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rustix::fs::{FallocateFlags, fallocate};
use rustix::io::Errno;
use storage::make_private_folder;

use super::failure::{Damaged, Failure};
use super::files::{Files, Sighting};
use super::header::MAGIC;
use super::schema::{VERSION, migrate};

/// The write-ahead log is cut back to this. It starts over a little sooner, after
/// `wal_autocheckpoint` pages.
pub const LOG_BYTES: u64 = 2 << 20;
/// This is more than the statements that we have, so that no change compiles a statement anew.
const CACHED_STATEMENTS: usize = 64;
/// Room is claimed this far ahead, so that few changes have to.
const CLAIMED_AHEAD: u64 = 256 << 10;
/// A file's blocks include a few that only list the others.
const LISTING_BYTES: u64 = 64 << 10;
const NEWER: &str =
    "a newer Jarvis Vault wrote it. Install that release again, or move the file away";
const SETUP: &str = "
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = FAST;
    PRAGMA foreign_keys = ON;
    PRAGMA wal_autocheckpoint = 384;
    PRAGMA temp_store = MEMORY;";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Journal {
    /// SQLite's write-ahead log.
    Log,
    /// Takes no room on the disk, but a crash amid a write damages the file.
    Memory,
}

#[derive(Debug)]
pub struct Open {
    pub connection: Connection,
    /// Closed after the connection, since closing any descriptor of the file ends SQLite's locks on
    /// it.
    file: File,
    files: Files,
    /// The files as this connection has left them.
    pub left: Sighting,
}

impl Open {
    pub fn connect(files: &Files, journal: Journal) -> Result<Self, Failure> {
        make_private_folder(files.folder())?;
        let file = files.open()?;
        check_header(&file)?;
        let mut connection = Connection::open(&files.main)?;
        // Only the log may say that the file is a newer release's.
        write_back_on_close(&connection, false);
        if journal == Journal::Memory {
            // Otherwise reading the log takes a file for its index.
            connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
        }
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version > VERSION {
            return Err(NEWER.into());
        }
        write_back_on_close(&connection, true);
        if version == 0 {
            connection.pragma_update(None, "auto_vacuum", "FULL")?;
        }
        connection.execute_batch(match journal {
            Journal::Log => "PRAGMA journal_mode = WAL",
            Journal::Memory => "PRAGMA journal_mode = MEMORY",
        })?;
        connection.execute_batch(SETUP)?;
        connection.pragma_update(None, "journal_size_limit", LOG_BYTES as i64)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        if version < VERSION {
            migrate(&mut connection)?;
        }
        // The first read opens the log.
        connection.query_row("SELECT count(*) FROM sqlite_schema", [], |_| Ok(()))?;
        Ok(Self {
            connection,
            file,
            files: files.clone(),
            left: files.sight(),
        })
    }

    /// Reserves the disk space that the file needs once the log is written back. Otherwise a full
    /// disk would leave a log that can neither grow nor be emptied, and no run could be dropped.
    pub fn claim_room(&self) -> Result<(), Failure> {
        let needed =
            pragma(&self.connection, "page_count")? * pragma(&self.connection, "page_size")?;
        let about = self.file.metadata()?;
        if needed <= about.len() || needed + LISTING_BYTES <= about.blocks() * 512 {
            return Ok(());
        }
        let claim = |end: u64| {
            fallocate(
                &self.file,
                FallocateFlags::KEEP_SIZE,
                about.len(),
                end - about.len(),
            )
        };
        match claim(needed + CLAIMED_AHEAD).or_else(|_| claim(needed)) {
            Err(cause @ (Errno::NOSPC | Errno::DQUOT)) => Err(io::Error::from(cause).into()),
            // Not every file system can reserve space.
            _ => Ok(()),
        }
    }
}

impl Drop for Open {
    /// SQLite writes its log back as it closes. That saves a log that was deleted, but spreads any
    /// other harm.
    fn drop(&mut self) {
        let now = self.files.sight();
        if now.is_cut(&self.left) || now.main != self.left.main {
            write_back_on_close(&self.connection, false);
        }
    }
}

pub fn write_back_on_close(connection: &Connection, is_wanted: bool) {
    let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !is_wanted);
}

/// Reads every page, and compares each index with its table.
pub fn check_pages(connection: &Connection) -> Result<(), Failure> {
    let verdict: String =
        connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict == "ok" {
        Ok(())
    } else {
        Err(Damaged.into())
    }
}

/// What the file will take once this transaction has ended and the log is empty.
pub fn used_bytes(database: &Connection) -> Result<u64, Failure> {
    let pages = pragma(database, "page_count")?.saturating_sub(pragma(database, "freelist_count")?);
    Ok(pages * pragma(database, "page_size")?)
}

fn pragma(database: &Connection, name: &str) -> Result<u64, Failure> {
    Ok(database
        .pragma_query_value(None, name, |row| row.get::<_, u32>(0))?
        .into())
}

/// Before SQLite sees the file, since it makes others beside any that it opens.
fn check_header(file: &File) -> Result<(), Failure> {
    let mut header = [0; 64];
    match file.read_exact_at(&mut header, 0) {
        Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
        read => read?,
    }
    // SQLite would take a file with another number here as read-only.
    let write_format = header[18];
    let user_version = u32::from_be_bytes([header[60], header[61], header[62], header[63]]);
    if !header.starts_with(MAGIC) || write_format > 2 {
        return Err(Damaged.into());
    }
    if user_version > VERSION {
        Err(NEWER.into())
    } else {
        Ok(())
    }
}
