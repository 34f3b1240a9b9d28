//! A copy is used before the disk has all of it, since waiting would double the time to make it. A
//! mark stays until then. If the mark outlives the boot, a missing or short file may be no work of
//! the assistant's.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use disk::{Folder, Stamp};
use protocol::{Result, random_token};
use vault::Digest;

use super::failed;
use super::landing::Landing;
use super::record::Base;
use super::scan::open_file;
use super::store::WorkingCopy;
use crate::assistants::boot_id;

const MARK: &str = "unsynced,";
/// A copy that is gone again by then need never reach the disk.
const SYNC_AFTER: Duration = Duration::from_secs(5);
const PAGE_BYTES: u64 = 4_096;

impl WorkingCopy {
    /// For after files were written, and before the record names them.
    pub(super) fn sync_later(&self) -> Result<()> {
        let mark = format!("{MARK}{},{}", boot_id(), random_token(4)?);
        self.root.new_file(&mark, 0o600).map_err(failed)?;
        let root = self.root.folder("").map_err(failed)?;
        let syncing = move || {
            std::thread::sleep(SYNC_AFTER);
            let _ = sync(&root);
        };
        // Without the thread, the mark stays until a later one removes it.
        let _ = std::thread::Builder::new().spawn(syncing);
        Ok(())
    }

    /// Keeps only the files that the assistant has written. The rest is copied anew.
    pub(super) fn mend_after_power_cut(&mut self) -> Result<()> {
        let mut marks = marks_in(&self.root).map_err(failed)?;
        marks.retain(|mark| !mark.contains(&boot_id()));
        if marks.is_empty() {
            return Ok(());
        }
        let files = self.files().map_err(failed)?;
        let mut landing = Landing::new()?;
        self.record.files.retain(|path, base| {
            let Ok((file, stamp)) = open_file(&files, path) else {
                return false;
            };
            let is_written = is_written_by_assistant(&file, &stamp, base).unwrap_or(true);
            if !is_written {
                landing.remove(path, &stamp);
            }
            is_written
        });
        let present = &self.scan.folders;
        self.record.folders.retain(|it| present.contains_key(it));
        self.land(landing)?;
        for mark in marks {
            self.root.remove_file(&mark).map_err(failed)?;
        }
        Ok(())
    }
}

fn marks_in(root: &Folder) -> io::Result<Vec<String>> {
    root.names_where(|name| name.starts_with(MARK))
}

fn sync(root: &Folder) -> io::Result<()> {
    let marks = marks_in(root)?;
    if !marks.is_empty() {
        root.sync_file_system()?;
    }
    for mark in marks {
        root.remove_file(&mark)?;
    }
    Ok(())
}

/// What the disk never got is missing in whole pages, or reads as zeros.
fn is_written_by_assistant(file: &File, stamp: &Stamp, base: &Base) -> io::Result<bool> {
    if stamp.bytes < base.bytes && stamp.bytes.is_multiple_of(PAGE_BYTES) {
        return Ok(false);
    }
    if stamp.bytes != base.bytes {
        return Ok(true);
    }
    if Digest::of_file(file)?.revision == base.revision {
        return Ok(false);
    }
    let mut last = [1];
    file.read_exact_at(&mut last, stamp.bytes.saturating_sub(1))?;
    Ok(last != [0])
}
