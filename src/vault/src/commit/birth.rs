//! Keeping a replaced note's birth time, which Obsidian shows as "created" and which no call can
//! set.
//!
//! A replace swaps a new file in. Once that is on disk, the original file gets the same content and
//! is swapped in again, so the note's name always holds a whole version. While it is rewritten the
//! original has the temporary name `reused`. Recovery never takes a file of that name for an
//! editor's save.

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use disk::{Digest, Exclusive, Folder, Kind, Stamp};
use protocol::{Revision, VaultPath};

use super::apply::{Changer, Temporaries};
use super::editors::holds;
use crate::plan::Step;

/// How long another program may go on reading one original file, and how long all the originals of
/// a commit.
const READER_WAIT: Duration = Duration::from_millis(250);
const READER_WAITS: Duration = Duration::from_secs(2);

impl Changer<'_> {
    /// Gives a replaced note its original file back. The replace stands either way, so a failure is
    /// only logged. Returns whether the two were swapped.
    pub fn restore_original(&mut self, position: usize) -> bool {
        let Step::Replace {
            path,
            before,
            after,
            ..
        } = &self.steps[position]
        else {
            return false;
        };
        let mut restore = || {
            let folder = self.parent(path)?;
            let names = self.temporaries(position);
            if folder.stamp(&names.reused)?.is_none() {
                return Ok(false);
            }
            self.refill(&folder, &names.reused, *before, *after)?;
            swap_in(&folder, &names.reused, &names.new, path, *after)
        };
        restore().unwrap_or_else(|cause| log_loss(path, &cause))
    }

    /// The late look after [`Self::restore_original`]: a save that reached the other file goes back
    /// in.
    pub fn return_late_save(&mut self, position: usize) -> io::Result<()> {
        let Step::Replace { path, after, .. } = &self.steps[position] else {
            return Ok(());
        };
        let folder = self.vault.root().folder(path.parent().as_str())?;
        let came_out = self.temporaries(position).new;
        if holds(&folder, &came_out, *after)?.is_none()
            && holds(&folder, path.name(), *after)?.is_some()
        {
            self.parent(path)?.exchange(&came_out, path.name())?;
        }
        Ok(())
    }

    /// Like [`Self::restore_original`], for a note that a rollback has given the content `before`
    /// again.
    pub fn restore_original_after_rollback(
        &mut self,
        position: usize,
        path: &VaultPath,
        before: Revision,
    ) {
        let mut restore = || {
            let folder = self.parent(path)?;
            let names = self.temporaries(position);
            let Some(original) = oldest(&folder, &names, path)? else {
                return Ok(false);
            };
            let found = Digest::of_file(&folder.file(original)?.0)?.revision;
            if !self.is_own(position, &folder, original)? {
                return Ok(false);
            }
            if original != names.reused {
                self.retire(position, &folder, &names.reused)?;
                folder.rename_over(original, &names.reused)?;
            }
            self.retire(position, &folder, &names.old)?;
            // Before this sync, a power cut could give the note's name back to the original file.
            folder.sync()?;
            self.refill(&folder, &names.reused, found, before)?;
            swap_in(&folder, &names.reused, &names.old, path, before)?;
            folder.sync().map(|()| true)
        };
        restore().unwrap_or_else(|cause| log_loss(path, &cause));
    }

    /// Writes `wanted` through to the disk, if the file still holds `found` and nobody could see it
    /// half written.
    fn refill(
        &mut self,
        folder: &Folder,
        name: &str,
        found: Revision,
        wanted: Revision,
    ) -> io::Result<()> {
        let file = folder.file_to_rewrite(name)?;
        let content = self.content(wanted)?;
        let exclusive = self.wait_for_readers(&file)?;
        if Stamp::of(&file)?.kind != Kind::File || Digest::of_file(&file)?.revision != found {
            return Err(io::Error::other("another program has changed it"));
        }
        exclusive
            .rewrite(&content)
            .inspect_err(|_| drop(folder.remove_file(name)))?;
        drop(exclusive);
        file.sync_all()
    }

    fn wait_for_readers<'f>(&mut self, file: &'f File) -> io::Result<Exclusive<'f>> {
        let started = Instant::now();
        let allowed = READER_WAIT.min(READER_WAITS.saturating_sub(self.waited));
        loop {
            match Exclusive::take(file) {
                Err(cause)
                    if cause.kind() == io::ErrorKind::WouldBlock && started.elapsed() < allowed =>
                {
                    std::thread::sleep(Duration::from_millis(1));
                }
                taken => {
                    self.waited += started.elapsed();
                    return taken;
                }
            }
        }
    }
}

/// Swaps `original` in by way of the free name `spare`, unless the note no longer holds `revision`.
fn swap_in(
    folder: &Folder,
    original: &str,
    spare: &str,
    path: &VaultPath,
    revision: Revision,
) -> io::Result<bool> {
    folder.rename_new(original, folder, spare)?;
    if holds(folder, path.name(), revision)?.is_none() || !folder.exchange(spare, path.name())? {
        return Ok(false);
    }
    if holds(folder, spare, revision).is_ok_and(|came_out| came_out.is_some()) {
        return Ok(true);
    }
    // An editor's save came out, and that belongs in the vault.
    folder.exchange(spare, path.name()).map(|_| false)
}

/// The temporary file that was born first, if that was before the note's present file.
fn oldest<'a>(
    folder: &Folder,
    names: &'a Temporaries,
    path: &VaultPath,
) -> io::Result<Option<&'a str>> {
    let birth = |name| {
        folder
            .stamp(name)
            .map(|stamp| stamp.and_then(|stamp| stamp.born))
    };
    let mut oldest = None;
    let mut earliest = birth(path.name())?;
    for name in names.all() {
        let born = birth(name)?;
        if born.is_some() && born < earliest {
            oldest = Some(name);
            earliest = born;
        }
    }
    Ok(oldest)
}

fn log_loss(path: &VaultPath, cause: &io::Error) -> bool {
    tracing::warn!("\"{path}\" could not keep its time of creation: {cause}");
    false
}
