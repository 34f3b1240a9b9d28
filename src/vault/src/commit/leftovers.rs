//! Clearing away temporary files. One that holds anything unknown goes to the trash instead.

use std::fs::File;
use std::io::{self, Read, Seek};

use disk::{Access, Folder, has_writers, is_absence};
use protocol::{Error, Result, Revision, VaultPath, limits};

use super::apply::{Changer, Source};
use super::editors::{Displaced, holds, wait_for_writers};
use super::respell::is_respelling;
use crate::plan::Step;
use crate::view::{Digest, Trash, Vault};

/// Each takes a descriptor.
const WATCHED_FILES: usize = 64;

impl Changer<'_> {
    /// Removes what one step, done or not, has left beside the notes.
    pub fn tidy(&mut self, position: usize) -> Result<()> {
        let tidied = match &self.steps[position] {
            Step::Trash { id, .. } | Step::Restore { id, .. } => self.vault.trash().clear_slot(id),
            Step::Create { path, .. } | Step::Replace { path, .. } => {
                let names = self.temporaries(position);
                let folder = self.vault.root().folder(path.parent().as_str());
                folder.and_then(|folder| {
                    names
                        .all()
                        .iter()
                        .try_for_each(|name| self.retire(position, &folder, name))
                })
            }
            Step::Move { from, to } if is_respelling(from, to) => {
                let folder = self.vault.root().folder(from.parent().as_str());
                folder.and_then(|folder| {
                    self.retire(position, &folder, &self.temporaries(position).new)
                })
            }
            _ => Ok(()),
        };
        match tidied {
            Err(cause) if !is_absence(&cause) => Err(Error::io("remove a temporary file", cause)),
            _ => Ok(()),
        }
    }

    pub fn retire(&mut self, position: usize, folder: &Folder, name: &str) -> io::Result<()> {
        let step = &self.steps[position];
        let (Some(path), Some(_)) = (step.paths().next(), folder.stamp(name)?) else {
            return Ok(());
        };
        for revision in step.revisions() {
            if let Some(file) = holds(folder, name, revision)? {
                self.watch_displaced(file, path, revision);
                return folder.remove_file(name);
            }
        }
        if self.is_own(position, folder, name)? {
            return folder.remove_file(name);
        }
        rescue(self.vault, path, |slot| {
            folder.rename_new(name, slot, path.name())
        })
    }

    /// Whether the file holds what the step wrote: all of it or, after a crash, a first part.
    pub fn is_own(&self, position: usize, folder: &Folder, name: &str) -> io::Result<bool> {
        let (file, _) = match folder.file(name) {
            Err(cause) if is_absence(&cause) => return Ok(false),
            opened => opened?,
        };
        let found = read_from_start(&file)?;
        let crashed = matches!(self.source, Source::Checkpoints(_));
        for revision in self.steps[position].revisions() {
            let Some(content) = self.content_if_whole(revision)? else {
                continue;
            };
            if *content == *found || (crashed && content.starts_with(&found)) {
                return Ok(!has_writers(&file));
            }
        }
        Ok(false)
    }

    pub fn watch_displaced(&mut self, file: File, path: &VaultPath, revision: Revision) {
        if self.displaced.len() < WATCHED_FILES {
            self.displaced.push(Displaced {
                file,
                path: path.clone(),
                revision,
            });
        }
    }

    /// The last look, once the commit is over: a save that went to a replaced file is copied to the
    /// trash.
    pub fn rescue_late_saves(&mut self) {
        for Displaced {
            file,
            path,
            revision,
        } in self.displaced.drain(..)
        {
            let _ = wait_for_writers(&file);
            if Digest::of_file(&file).is_ok_and(|digest| digest.revision != revision) {
                let copy = |slot: &Folder| {
                    slot.create_file(path.name(), &read_from_start(&file)?, Access::Like(&file))
                };
                if let Err(cause) = rescue(self.vault, &path, copy) {
                    tracing::error!(
                        "a save of \"{path}\" crossed a change, and could not be kept: {cause}"
                    );
                }
            }
        }
    }
}

fn rescue(
    vault: &Vault,
    path: &VaultPath,
    put: impl FnOnce(&Folder) -> io::Result<()>,
) -> io::Result<()> {
    let slot = vault
        .trash()
        .make_slot(&Trash::new_id().map_err(io::Error::other)?, path)?;
    put(&slot)?;
    tracing::warn!("a save of \"{path}\" crossed a change, and is kept in the trash");
    slot.sync()
}

fn read_from_start(mut file: &File) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    file.rewind()?;
    file.take(2 * limits::WHOLE_FILE_BYTES)
        .read_to_end(&mut content)?;
    Ok(content)
}
