//! Why a use of the checkpoints failed, and whether the file itself is to blame.

use std::{fmt, io};

use rusqlite::types::FromSqlError;
use rusqlite::{ErrorCode, ffi};

pub type Failure = Box<dyn std::error::Error>;

/// The file holds something that no release has written.
#[derive(Debug)]
pub struct Damaged;

impl fmt::Display for Damaged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it is damaged")
    }
}

impl std::error::Error for Damaged {}

/// A full disk, a lock or a missing permission is no damage.
pub fn is_damage(failure: &Failure) -> bool {
    match failure.downcast_ref::<rusqlite::Error>() {
        Some(rusqlite::Error::SqliteFailure(error, _)) => match error.code {
            ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::TooBig => true,
            // Our statements fit the tables of every sound file.
            ErrorCode::ConstraintViolation | ErrorCode::TypeMismatch | ErrorCode::Unknown => true,
            _ => error.extended_code.get() == ffi::SQLITE_IOERR_SHORT_READ,
        },
        Some(_) => true,
        None => {
            failure.is::<Damaged>()
                || failure.is::<FromSqlError>()
                || failure.is::<serde_json::Error>()
                || failure.is::<jiff::Error>()
        }
    }
}

pub fn unless_damaged<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(cause) if is_damage(&cause) => Ok(None),
        other => other.map(Some),
    }
}

/// SQLite doesn't always say so: a log's index that can't grow is a mere "disk I/O error".
pub fn is_lack_of_room(failure: &Failure, is_disk_full: bool) -> bool {
    if let Some(cause) = failure.downcast_ref::<io::Error>() {
        return matches!(
            cause.kind(),
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded
        );
    }
    match failure
        .downcast_ref()
        .and_then(rusqlite::Error::sqlite_error_code)
    {
        Some(ErrorCode::DiskFull) => true,
        Some(ErrorCode::SystemIoFailure | ErrorCode::CannotOpen) => is_disk_full,
        _ => false,
    }
}

/// SQLite gives these before it has read a row or written a page.
pub fn is_about_a_lock(failure: &Failure) -> bool {
    let code = failure
        .downcast_ref()
        .and_then(rusqlite::Error::sqlite_error_code);
    matches!(
        code,
        Some(ErrorCode::DatabaseBusy | ErrorCode::FileLockingProtocolFailed)
    )
}

/// Checks that a row which has just been found was deleted. In a damaged file the row may stay, and
/// would be found again for ever.
pub fn deleted(rows: usize) -> Result<(), Failure> {
    if rows == 0 {
        Err(Damaged.into())
    } else {
        Ok(())
    }
}
