//! SQLite reads no table of a file whose header is wrong, though most of the header is the same in
//! all our files.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the checkpoints' files"
)]

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;

use super::files::Files;

pub const MAGIC: &[u8] = b"SQLite format 3\0";
const CONSTANT_BYTES: usize = 60;

/// Each with its offset.
const CONSTANT_FIELDS: [(usize, &[u8]); 5] = [
    (0, MAGIC),
    // Pages have 4,096 bytes.
    (16, &[16, 0]),
    // There is a write-ahead log, no byte of a page is reserved, and rows take their fixed shares
    // of it.
    (18, &[2, 2, 0, 64, 32, 32]),
    // The format of the schema.
    (44, &[0, 0, 0, 4]),
    // Text is UTF-8.
    (56, &[0, 0, 0, 1]),
];

/// Makes `copy` with those fields restored, unless they are all right. Returns whether it did.
pub fn copy_if_wrong(files: &Files, copy: &Files) -> io::Result<bool> {
    let mut found = [0; CONSTANT_BYTES];
    match File::open(&files.main)?.read_exact_at(&mut found, 0) {
        Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => return Ok(false),
        read => read?,
    }
    let mut restored = found;
    for (offset, field) in CONSTANT_FIELDS {
        restored[offset..offset + field.len()].copy_from_slice(field);
    }
    if restored == found {
        return Ok(false);
    }
    fs::copy(&files.main, &copy.main)?;
    if files.log.try_exists()? {
        fs::copy(&files.log, &copy.log)?;
    }
    copy.open()?.write_all_at(&restored, 0)?;
    Ok(true)
}
