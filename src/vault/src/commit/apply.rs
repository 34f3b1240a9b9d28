//! Carrying out steps.

use std::collections::BTreeSet;
use std::io;
use std::ops::Range;
use std::time::Duration;

use bytes::Bytes;
use disk::{Access, Folder, Kind, is_absence};
use protocol::{Error, ErrorKind, Fact, Hint, Result, Revision, VaultPath};

use super::editors::{Displaced, holds, wait_for_writers};
use crate::checkpoints::{Checkpoints, Commit};
use crate::plan::{Contents, Step};
use crate::view::Vault;

pub(super) struct Changer<'a> {
    pub vault: &'a Vault,
    pub steps: &'a [Step],
    token: &'a str,
    pub source: Source<'a>,
    /// The steps before this position have taken effect.
    pub applied: usize,
    pub unsynced_folders: BTreeSet<VaultPath>,
    pub unsynced_slots: BTreeSet<&'a str>,
    pub displaced: Vec<Displaced>,
    /// Time spent waiting for other programs to close replaced files.
    pub waited: Duration,
}

/// The names of the temporary files that one step puts beside its note. Each starts with a dot.
pub(super) struct Temporaries {
    /// The new content, and then what that displaced.
    pub new: String,
    /// The old content, on the way back.
    pub old: String,
    /// The note's original file, while it may be half rewritten.
    pub reused: String,
}

impl Temporaries {
    pub fn all(&self) -> [&str; 3] {
        [&self.new, &self.old, &self.reused]
    }
}

pub(super) enum Source<'a> {
    Plan(&'a Contents),
    /// After a crash, when a temporary file may also be half written.
    Checkpoints(&'a Checkpoints),
}

impl<'a> Changer<'a> {
    pub fn new(vault: &'a Vault, commit: &'a Commit, contents: &'a Contents) -> Self {
        Self::with(vault, commit, Source::Plan(contents))
    }

    pub fn after_crash(vault: &'a Vault, commit: &'a Commit, checkpoints: &'a Checkpoints) -> Self {
        Self::with(vault, commit, Source::Checkpoints(checkpoints))
    }

    fn with(vault: &'a Vault, commit: &'a Commit, source: Source<'a>) -> Self {
        Self {
            vault,
            steps: &commit.steps,
            token: &commit.token,
            source,
            applied: 0,
            unsynced_folders: Default::default(),
            unsynced_slots: Default::default(),
            displaced: Default::default(),
            waited: Duration::ZERO,
        }
    }

    pub fn apply(&mut self, wave: Range<usize>) -> Result<()> {
        for position in wave.clone() {
            self.apply_step(position)
                .map_err(|cause| self.explain(position, cause))?;
            self.applied = position + 1;
        }
        self.sync()?;
        // An editor that had the old file's name in hand has had time to write to it by now.
        for position in wave.clone() {
            self.check_displaced(position)
                .map_err(|cause| self.explain(position, cause))?;
        }
        let swapped: Vec<usize> = wave
            .clone()
            .filter(|position| self.restore_original(*position))
            .collect();
        if !swapped.is_empty() {
            self.sync()?;
        }
        for position in swapped {
            self.return_late_save(position)
                .map_err(|cause| self.explain(position, cause))?;
        }
        for position in wave {
            self.tidy(position)?;
        }
        Ok(())
    }

    pub fn sync(&mut self) -> Result<()> {
        let root = self.vault.root();
        let trash = self.vault.trash();
        let slots = std::mem::take(&mut self.unsynced_slots)
            .into_iter()
            .map(|id| trash.slot(id));
        let folders = std::mem::take(&mut self.unsynced_folders)
            .into_iter()
            .map(|path| root.folder(path.as_str()));
        let synced = slots.chain(folders).try_for_each(|folder| match folder {
            Err(cause) if is_absence(&cause) => Ok(()),
            folder => folder?.sync(),
        });
        synced.map_err(|cause| Error::io("write the change through to the disk", cause))
    }

    /// The folder that holds `path`, which is to be synced.
    pub fn parent(&mut self, path: &VaultPath) -> io::Result<Folder> {
        self.unsynced_folders.insert(path.parent());
        self.vault.root().folder(path.parent().as_str())
    }

    pub fn temporaries(&self, position: usize) -> Temporaries {
        let name = |role| format!(".jarvis-{}-{position}-{role}.tmp", self.token);
        Temporaries {
            new: name("new"),
            old: name("old"),
            reused: name("reused"),
        }
    }

    pub fn content(&self, revision: Revision) -> io::Result<Bytes> {
        self.content_if_whole(revision)?
            .ok_or_else(|| io::Error::other("its checkpoint is missing"))
    }

    /// After a crash, a damaged content must not keep the rest from being taken back.
    pub fn content_if_whole(&self, revision: Revision) -> io::Result<Option<Bytes>> {
        match self.source {
            Source::Plan(contents) => Ok(contents.get(&revision).cloned()),
            Source::Checkpoints(checkpoints) => {
                checkpoints.content(revision).map_err(io::Error::other)
            }
        }
    }

    fn apply_step(&mut self, position: usize) -> io::Result<()> {
        let staged = self.temporaries(position).new;
        match &self.steps[position] {
            Step::MakeFolder { path, mode, .. } => self
                .parent(path)?
                .create_folder(path.name(), mode.map_or(Access::Inherited, Access::Mode))
                .map(drop),
            Step::RemoveFolder { path, implied, .. } => {
                match self.parent(path)?.remove_folder(path.name()) {
                    Err(cause) if *implied && cause.kind() == io::ErrorKind::DirectoryNotEmpty => {
                        Ok(())
                    }
                    removed => removed,
                }
            }
            Step::Create { path, after, mode } => {
                let folder = self.parent(path)?;
                folder.create_file(
                    &staged,
                    &self.content(*after)?,
                    mode.map_or(Access::Inherited, Access::Mode),
                )?;
                folder.rename_new(&staged, &folder, path.name())
            }
            Step::Replace { before, after, .. } if before == after => Ok(()),
            Step::Replace {
                path,
                before,
                after,
                ..
            } => self.replace(position, path, *before, *after),
            Step::Move { from, to } if self.is_one_name(from, to)? => {
                self.respell(position, from, to)
            }
            Step::Move { from, to } => move_file(
                &self.parent(from)?,
                from.name(),
                &self.parent(to)?,
                to.name(),
            ),
            Step::Trash {
                from, id, recorded, ..
            } => {
                self.unsynced_slots.insert(id);
                let slot = self.vault.trash().make_slot(id, recorded)?;
                move_file(&self.parent(from)?, from.name(), &slot, recorded.name())
            }
            Step::Restore {
                to, id, recorded, ..
            } => {
                self.unsynced_slots.insert(id);
                move_file(
                    &self.vault.trash().slot(id)?,
                    recorded.name(),
                    &self.parent(to)?,
                    to.name(),
                )
            }
        }
    }

    /// Swaps the new file in and looks at what came out, so that no save is overwritten unseen.
    fn replace(
        &mut self,
        position: usize,
        path: &VaultPath,
        before: Revision,
        after: Revision,
    ) -> io::Result<()> {
        let folder = self.parent(path)?;
        let names = self.temporaries(position);
        let (old, _) = folder.file(path.name())?;
        folder.create_file(&names.new, &self.content(after)?, Access::Like(&old))?;
        wait_for_writers(&old)?;
        let current = holds(&folder, path.name(), before)?.ok_or_else(changed)?;
        if !folder.exchange(&names.new, path.name())? {
            folder.rename_over(&names.new, path.name())?;
            self.watch_displaced(current, path, before);
            self.applied = position + 1;
            return Ok(());
        }
        self.applied = position + 1;
        holds(&folder, &names.new, before)?.ok_or_else(changed)?;
        folder.rename_over(&names.new, &names.reused)
    }

    fn check_displaced(&mut self, position: usize) -> io::Result<()> {
        let Step::Replace { path, before, .. } = &self.steps[position] else {
            return Ok(());
        };
        let folder = self.vault.root().folder(path.parent().as_str())?;
        let names = self.temporaries(position);
        if folder.stamp(&names.reused)?.is_some()
            && holds(&folder, &names.reused, *before)?.is_none()
        {
            // Under this name the rollback knows it for a save.
            folder.rename_over(&names.reused, &names.new)?;
            return Err(changed());
        }
        Ok(())
    }

    fn explain(&self, position: usize, cause: io::Error) -> Error {
        let paths: Vec<&VaultPath> = self.steps[position].paths().collect();
        let source = paths[0];
        let target = paths[paths.len() - 1];
        match cause.kind() {
            io::ErrorKind::AlreadyExists => Error::taken(target),
            io::ErrorKind::DirectoryNotEmpty => Error::not_empty(source),
            io::ErrorKind::ResourceBusy if cause.raw_os_error().is_none() => {
                let path = source.to_string();
                ErrorKind::Conflict
                    .of(Fact::OpenElsewhere { path })
                    .hint(Hint::TryAgainSoon)
            }
            _ if is_absence(&cause) => Error::stale(source),
            _ => Error::io(format!("change \"{source}\""), cause),
        }
    }
}

/// The file that was planned on is no longer there.
fn changed() -> io::Error {
    rustix::io::Errno::NOENT.into()
}

fn move_file(folder: &Folder, name: &str, target: &Folder, new_name: &str) -> io::Result<()> {
    folder
        .stamp(name)?
        .filter(|stamp| stamp.kind == Kind::File)
        .ok_or_else(changed)?;
    folder.rename_new(name, target, new_name)
}
