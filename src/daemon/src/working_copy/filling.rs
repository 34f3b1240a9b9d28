//! The second half of a refresh: giving the copy what it lacks, and each file its mode.

use std::collections::HashSet;
use std::io;
use std::num::NonZero;
use std::time::{Duration, Instant, SystemTime};

use disk::Folder;
use protocol::{ErrorKind, Result, VaultPath};
use vault::View;

use super::failed;
use super::landing::Landing;
use super::listing::Listing;
use super::record::{Original, Seen};
use super::scan::open_file;
use super::staging::Stage;
use super::store::WorkingCopy;
use super::texts::Texts;

/// The next call goes on from there, so that no call outlasts its caller's patience.
const COPYING_TIME: Duration = Duration::from_secs(10);
const MOST_THREADS: usize = 4;
const LEAST_FILES_A_THREAD: usize = 256;

#[derive(Default)]
pub struct Filled {
    copied: Vec<Original>,
    pub unreadable: Vec<VaultPath>,
    pub is_cut_short: bool,
}

struct Filling<'a> {
    view: &'a View,
    incoming: &'a Folder,
    texts: &'a Texts,
    until: Instant,
}

/// `claimed` are the vault's files that the copy has under another path.
pub fn fill(
    copy: &mut WorkingCopy,
    listing: &Listing,
    claimed: &HashSet<VaultPath>,
) -> Result<Filled> {
    let scan = &copy.scan;
    let record = &copy.record;
    let is_lacking = |path: &&VaultPath| {
        !record.files.contains_key(*path) && !claimed.contains(*path) && scan.is_free(path)
    };
    let files: Vec<&VaultPath> = listing.files.keys().filter(is_lacking).collect();
    let is_new = |path: &&VaultPath| {
        !record.folders.contains(*path) && (scan.is_free(path) || scan.folders.contains_key(*path))
    };
    let folders: Vec<&VaultPath> = listing.folders.iter().filter(is_new).collect();
    if files.is_empty() && folders.is_empty() {
        return Ok(Filled::default());
    }

    let landing = Landing::new()?;
    let incoming = landing.incoming(copy)?;
    let filling = Filling {
        view: listing.view,
        incoming: &incoming,
        texts: &copy.texts,
        until: Instant::now() + COPYING_TIME,
    };
    let mut filled = match filling.stage(&folders, &files) {
        Ok(filled) => filled,
        Err(cause) => {
            // A full disk gets its room back.
            let _ = copy.finish_landing();
            return Err(failed(cause));
        }
    };
    copy.record.folders.extend(folders.into_iter().cloned());
    for Original { path, base } in filled.copied.drain(..) {
        copy.record.files.insert(path, base);
    }
    copy.sync_later()?;
    copy.land(landing)?;
    Ok(filled)
}

impl Filling<'_> {
    fn stage(&self, folders: &[&VaultPath], files: &[&VaultPath]) -> io::Result<Filled> {
        for folder in folders {
            self.incoming.folder_with_parents(folder.as_str())?;
        }
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let share = files.len().div_ceil(cores.min(MOST_THREADS));
        std::thread::scope(|scope| {
            let parts = files.chunks(share.max(LEAST_FILES_A_THREAD));
            let threads: Vec<_> = parts.map(|part| scope.spawn(|| self.copy(part))).collect();
            let mut all = Filled::default();
            for thread in threads {
                let fault = |_| io::Error::other("the daemon has a fault");
                let part = thread.join().map_err(fault)??;
                all.copied.extend(part.copied);
                all.unreadable.extend(part.unreadable);
                all.is_cut_short |= part.is_cut_short;
            }
            Ok(all)
        })
    }

    fn copy(&self, files: &[&VaultPath]) -> io::Result<Filled> {
        let mut filled = Filled::default();
        let mut stage = Stage::new(self.incoming, self.texts);
        for &path in files {
            if Instant::now() > self.until {
                filled.is_cut_short = true;
                break;
            }
            let opened_at = SystemTime::now();
            match self.view.open_file(path) {
                Ok(source) => filled.copied.push(Original {
                    path: path.clone(),
                    base: stage.copy(&source, path, opened_at)?,
                }),
                Err(error) if error.kind == ErrorKind::NotFound => {}
                Err(_) => filled.unreadable.push(path.clone()),
            }
        }
        Ok(filled)
    }
}

/// Makes read-only what the assistant may not change, and notes the stamps of the files that are as
/// given. `worked_on` are the paths in the base of all other files.
pub fn seal(
    copy: &mut WorkingCopy,
    listing: &Listing,
    worked_on: &HashSet<VaultPath>,
) -> Result<()> {
    let files = copy.files().map_err(failed)?;
    let mut has_new_stamps = false;
    for (path, base) in &mut copy.record.files {
        let Some(mut stamp) = copy.scan.files.get(path).copied() else {
            continue;
        };
        if worked_on.contains(path) {
            continue;
        }
        let mode = if listing.may_change(path) {
            0o600
        } else {
            0o400
        };
        if stamp.mode != mode {
            files.set_mode(path.as_str(), mode).map_err(failed)?;
            stamp = open_file(&files, path).map_err(failed)?.1;
        }
        let seen = Seen::at_rest(&stamp);
        has_new_stamps |= base.in_copy != seen;
        base.in_copy = seen;
    }
    for (path, stamp) in &copy.scan.folders {
        let mode = if listing.may_change_in(path) {
            0o700
        } else {
            0o500
        };
        if stamp.mode != mode {
            files.set_mode(path.as_str(), mode).map_err(failed)?;
        }
    }
    if has_new_stamps {
        copy.save()?;
    }
    Ok(())
}
