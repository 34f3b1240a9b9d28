//! Taking back a step that may or may not have been done, without overwriting anyone's work.

use std::io;

use disk::{Access, Folder, Kind, is_absence};
use protocol::{Error, Result, Revision, VaultPath};

use super::apply::{Changer, Temporaries};
use super::editors::holds;
use crate::plan::Step;

impl Changer<'_> {
    /// False if the step has to stay, because someone has changed its file since.
    pub fn revert(&mut self, position: usize) -> Result<bool> {
        match self.revert_step(position) {
            // Its folder was never made, or has been taken away.
            Err(cause) if is_absence(&cause) => Ok(true),
            reverted => {
                reverted.map_err(|cause| Error::io("take back a change that was cut short", cause))
            }
        }
    }

    fn revert_step(&mut self, position: usize) -> io::Result<bool> {
        let trash = self.vault.trash();
        match &self.steps[position] {
            Step::MakeFolder { path, .. } => match self.parent(path)?.remove_folder(path.name()) {
                Err(cause) if cause.kind() == io::ErrorKind::DirectoryNotEmpty => Ok(false),
                removed => removed.map(|()| true),
            },
            Step::RemoveFolder { path, mode, .. } => self
                .parent(path)?
                .ensure_folder(path.name(), mode.map_or(Access::Inherited, Access::Mode))
                .map(|_| true),
            Step::Create { path, after, .. } => self.uncreate(position, path, *after),
            Step::Replace { before, after, .. } if before == after => Ok(true),
            Step::Replace {
                path,
                before,
                after,
                ..
            } => {
                let is_back = self.unreplace(position, path, *before, *after)?;
                if is_back {
                    self.restore_original_after_rollback(position, path, *before);
                }
                Ok(is_back)
            }
            Step::Move { from, to } if self.was_respelled(position, from, to)? => {
                self.unrespell(position, from, to)
            }
            Step::Move { from, to } => move_back(
                &self.parent(to)?,
                to.name(),
                &self.parent(from)?,
                from.name(),
            ),
            Step::Trash {
                from, id, recorded, ..
            } => {
                self.unsynced_slots.insert(id);
                let slot = trash.slot(id)?;
                // With its folder gone, the file is safest where it is.
                self.parent(from).map_or(Ok(false), |folder| {
                    move_back(&slot, recorded.name(), &folder, from.name())
                })
            }
            Step::Restore {
                to, id, recorded, ..
            } => {
                self.unsynced_slots.insert(id);
                move_back(
                    &self.parent(to)?,
                    to.name(),
                    &trash.make_slot(id, recorded)?,
                    recorded.name(),
                )
            }
        }
    }

    fn uncreate(&mut self, position: usize, path: &VaultPath, after: Revision) -> io::Result<bool> {
        let folder = self.parent(path)?;
        let Temporaries {
            new: staged,
            old: aside,
            ..
        } = self.temporaries(position);
        let live = folder.stamp(path.name())?;
        if let Some(staged) = folder.stamp(&staged)? {
            // Never renamed, so what has the name is somebody else's. Or linked, and not yet
            // unlinked.
            if live.is_some_and(|live| live.is_same_file(&staged)) {
                folder.remove_file(path.name())?;
            }
            return Ok(true);
        }
        if holds(&folder, path.name(), after)?.is_none() {
            return Ok(live.is_none());
        }
        self.retire(position, &folder, &aside)?;
        folder.rename_over(path.name(), &aside).map(|()| true)
    }

    fn unreplace(
        &mut self,
        position: usize,
        path: &VaultPath,
        before: Revision,
        after: Revision,
    ) -> io::Result<bool> {
        let folder = self.parent(path)?;
        let Temporaries {
            new: displaced,
            old: staged,
            reused,
        } = self.temporaries(position);
        let Some(live) = holds(&folder, path.name(), after)? else {
            return Ok(holds(&folder, path.name(), before)?.is_some());
        };
        if folder.stamp(&displaced)?.is_none() && holds(&folder, &reused, before)?.is_some() {
            folder.rename_over(&reused, &displaced)?;
        }
        // What came out goes back in: the very file, which an editor may have open or have saved.
        let came_out = folder.stamp(&displaced)?.is_some()
            && (holds(&folder, &displaced, before)?.is_some()
                || !self.is_own(position, &folder, &displaced)?);
        let old = if came_out { displaced } else { staged };
        if !came_out {
            let Some(content) = self.content_if_whole(before)? else {
                return Ok(false);
            };
            self.retire(position, &folder, &old)?;
            folder.create_file(&old, &content, Access::Like(&live))?;
        }
        if !folder.exchange(&old, path.name())? {
            return folder.rename_over(&old, path.name()).map(|()| true);
        }
        if holds(&folder, &old, after)?.is_some() {
            return Ok(true);
        }
        // An even newer save came out of the exchange, and that save belongs in the vault.
        folder.exchange(&old, path.name()).map(|_| false)
    }
}

fn move_back(folder: &Folder, name: &str, home: &Folder, old_name: &str) -> io::Result<bool> {
    match (folder.stamp(name)?, home.stamp(old_name)?) {
        (None, _) => Ok(true),
        (Some(_), None) => folder.rename_new(name, home, old_name).map(|()| true),
        // Linked, and not yet unlinked.
        (Some(new), Some(old)) if new.is_same_file(&old) && new.kind == Kind::Other => {
            folder.remove_file(name).map(|()| true)
        }
        (Some(_), Some(_)) => Ok(false),
    }
}
