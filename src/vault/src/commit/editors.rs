//! Noticing that an editor has saved a file, or is saving it.

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use disk::{Digest, Folder, Kind, has_writers, is_absence};
use protocol::{Revision, VaultPath};

/// How long an editor may take over a save in place before the change is refused.
const SAVE_IN_PLACE: Duration = Duration::from_millis(250);

/// A replaced file that has no name any more, but that an editor may still be about to write to.
pub(super) struct Displaced {
    pub file: File,
    pub path: VaultPath,
    pub revision: Revision,
}

/// The open file, if `name` is a plain file with just this content that nobody is writing to.
pub(super) fn holds(folder: &Folder, name: &str, revision: Revision) -> io::Result<Option<File>> {
    let (file, stamp) = match folder.file(name) {
        Err(cause) if is_absence(&cause) => return Ok(None),
        opened => opened?,
    };
    // In this order: a writer that has gone has written all that it will.
    let same = stamp.kind == Kind::File
        && !has_writers(&file)
        && Digest::of_file(&file)?.revision == revision;
    Ok(same.then_some(file))
}

pub(super) fn wait_for_writers(file: &File) -> io::Result<()> {
    let started = Instant::now();
    while has_writers(file) {
        if started.elapsed() > SAVE_IN_PLACE {
            return Err(io::ErrorKind::ResourceBusy.into());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}
