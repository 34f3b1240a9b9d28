//! Taking one step back in a draft, without losing what came since.

use std::collections::{HashMap, HashSet};

use bytes::Bytes;
use notes::can_hold_links;
use protocol::{Error, Result, Revision, VaultPath};

use super::links::{Links, differ_only_in_links};
use super::trail::{FileId, Trail};
use crate::checkpoints::{Checkpoints, Saved};
use crate::draft::Draft;
use crate::plan::{Leeway, Step, StepId, merge};

pub struct Reverser<'a, 'b> {
    pub draft: Draft<'a>,
    pub checkpoints: &'b Checkpoints,
    pub trail: &'b Trail,
    pub links: Links<'b>,
    /// Where each file is in the draft.
    pub places: HashMap<FileId, VaultPath>,
    /// The steps that are taken back but for their links to files that stay.
    pub partly_reversed: HashSet<StepId>,
    /// Edits that couldn't be taken back alone, by the earlier edit that they are to go back with.
    pub deferred: HashMap<StepId, Deferred>,
    /// The last step failed for want of a version that the checkpoints should have.
    pub lacks_version: bool,
}

#[derive(Clone, Copy)]
pub enum Deferred {
    /// The run's edits followed each other, and came to this revision.
    Unbroken(Revision),
    /// Someone typed between the two edits. Taking both back at once would take the typed text too.
    Interrupted,
}

/// The run's edit of the same file before this one.
#[derive(Clone, Copy)]
pub struct EarlierEdit {
    pub id: StepId,
    pub after: Revision,
}

/// A stored step, with what the rest of its run says of it.
pub struct Task<'a> {
    pub id: StepId,
    pub step: &'a Step,
    /// A folder that only served the run's files.
    pub is_passing: bool,
    /// It pointed a link after a file that the run moved.
    pub follows_a_move: bool,
    /// It may have links to a file that stays.
    pub may_link_to_staying: bool,
    pub earlier_edit: Option<EarlierEdit>,
}

impl Reverser<'_, '_> {
    /// Does nothing if nothing is left to take back. Returns where the file was found, and where it
    /// is left.
    pub fn reverse(&mut self, task: &Task) -> Result<[Option<VaultPath>; 2]> {
        let [found, left] = match task.step {
            Step::MakeFolder { path, .. } => {
                if self.is_there(path, true)? {
                    self.draft.remove_folder(path, task.is_passing)?;
                }
                [Some(path.clone()), None]
            }
            Step::RemoveFolder { path, mode, .. } => {
                if !self.is_there(path, true)? {
                    self.draft.make_folder(path, *mode, task.is_passing)?;
                }
                [None, Some(path.clone())]
            }
            Step::Create {
                path,
                after: revision,
                ..
            }
            | Step::Restore {
                to: path, revision, ..
            } => {
                let found = self.locate(task.id, path)?;
                if let Some(path) = &found {
                    self.take_away(task.step, path, *revision)?;
                }
                [found, None]
            }
            Step::Replace {
                path,
                before,
                after,
                ..
            } if before == after => {
                let found = self.locate(task.id, path)?;
                [found.clone(), found]
            }
            Step::Replace {
                path,
                before,
                after,
                ..
            } => {
                let found = self
                    .locate(task.id, path)?
                    .ok_or_else(|| Error::not_found(path))?;
                self.unreplace(task, &found, *before, *after)?;
                [Some(found.clone()), Some(found)]
            }
            Step::Move { from, to } => [self.move_back(task, from, to)?, Some(from.clone())],
            Step::Trash {
                from,
                id,
                revision,
                mode,
                ..
            } => [
                None,
                Some(self.bring_back(task.id, from, id, *revision, *mode)?),
            ],
        };
        if let Some((file, left)) = self.trail.file(task.id).zip(left.clone()) {
            self.places.insert(file, left);
        }
        Ok([found, left])
    }

    /// Where the file is that the step left at `path`.
    fn locate(&self, step: StepId, path: &VaultPath) -> Result<Option<VaultPath>> {
        let followed = self
            .trail
            .file(step)
            .and_then(|file| self.places.get(&file));
        if let Some(followed) = followed
            && self.is_there(followed, false)?
        {
            return Ok(Some(followed.clone()));
        }
        // The user may have put it back by hand, unless the daemon has given its name to another
        // file.
        if self.trail.arrivals.contains(path) || !self.is_there(path, false)? {
            return Ok(None);
        }
        Ok(Some(path.clone()))
    }

    fn take_away(&mut self, step: &Step, path: &VaultPath, revision: Revision) -> Result<()> {
        self.check_unedited(path, revision)?;
        if let Step::Restore { id, recorded, .. } = step {
            return self.draft.trash_as(path, id, recorded).map(drop);
        }
        // The trash gets the file as it is now.
        self.draft.discard_edits(path);
        self.draft.trash(path).map(drop)
    }

    fn move_back(
        &mut self,
        task: &Task,
        from: &VaultPath,
        to: &VaultPath,
    ) -> Result<Option<VaultPath>> {
        let found = match self.locate(task.id, to)? {
            Some(found) if found != *from => found,
            _ if self.is_there(from, false)? => return Ok(None),
            _ => return Err(Error::not_found(to)),
        };
        self.draft.move_file(&found, from)?;
        // A relative link between two notes that moved together needed no rewriting, until now.
        if task.may_link_to_staying
            && can_hold_links(from)
            && let Some(relinked) = self.links.after_undo(&found, &self.draft.read(from)?)?
        {
            self.draft.replace(from, relinked)?;
        }
        Ok(Some(found))
    }

    fn bring_back(
        &mut self,
        step: StepId,
        path: &VaultPath,
        trash_id: &str,
        revision: Revision,
        mode: Option<u32>,
    ) -> Result<VaultPath> {
        if self.draft.recorded_path(trash_id)?.is_some() {
            return self.draft.restore(trash_id, Some(path));
        }
        // It has been restored since, or the trash has been emptied.
        match self.locate(step, path)? {
            Some(found) => self.check_unedited(&found, revision).map(|()| found),
            None => match self.checkpoints.saved(revision)? {
                Saved::Whole(content) => self.draft.create_with_mode(path, content.to_vec(), mode),
                // A large file never had a copy.
                Saved::Missing => Err(Error::not_found(path)),
                Saved::Damaged => Err(self.lost_version(path)),
            },
        }
    }

    fn unreplace(
        &mut self,
        task: &Task,
        path: &VaultPath,
        before: Revision,
        after: Revision,
    ) -> Result<()> {
        if self.draft.revision(path)? == before {
            return Ok(());
        }
        let after = match self.deferred.get(&task.id) {
            Some(Deferred::Unbroken(latest)) => *latest,
            Some(Deferred::Interrupted) => return self.defer(task, path, Deferred::Interrupted),
            None => after,
        };
        let old = self.saved(path, before)?;
        let current = self.draft.read(path)?;
        let written = if self.draft.revision(path)? == after {
            current.clone()
        } else {
            self.saved(path, after)?
        };
        let source = self.trail.path_before_commit(task.id).unwrap_or(path);
        let relinked = if task.may_link_to_staying {
            self.links.after_staying(source, &old)?
        } else {
            None
        };
        if relinked.is_some() {
            self.partly_reversed.insert(task.id);
        }
        let wanted = relinked.as_deref().unwrap_or(&old);
        let mut merged = merge(&written, &current, wanted, Leeway::None);
        // A later move, or an earlier undo that left some files where they are, has rewritten the
        // same links.
        if merged.is_none() && task.follows_a_move && differ_only_in_links(path, &old, &written) {
            merged = self
                .links
                .as_of_now(source, &old)?
                .and_then(|written| merge(&written, &current, wanted, Leeway::None));
        }
        let Some(merged) = merged else {
            let is_unbroken = task
                .earlier_edit
                .is_some_and(|earlier| earlier.after == before);
            return self.defer(
                task,
                path,
                if is_unbroken {
                    Deferred::Unbroken(after)
                } else {
                    Deferred::Interrupted
                },
            );
        };
        if *merged != *current {
            self.draft.replace(path, merged)?;
            self.draft.discard_idle_edits(path);
        }
        Ok(())
    }

    /// The user may have taken several edits back at once, as `git checkout` does. Then no single
    /// edit can be reversed, and they are tried together.
    fn defer(&mut self, task: &Task, path: &VaultPath, deferred: Deferred) -> Result<()> {
        match task.earlier_edit {
            Some(earlier) if !task.may_link_to_staying => {
                self.deferred.insert(earlier.id, deferred);
                Ok(())
            }
            _ => Err(Error::stale(path)),
        }
    }

    fn is_there(&self, path: &VaultPath, is_folder: bool) -> Result<bool> {
        Ok(self
            .draft
            .find(path)?
            .is_some_and(|found| found.is_folder == is_folder && found.path == *path))
    }

    fn check_unedited(&mut self, path: &VaultPath, revision: Revision) -> Result<()> {
        if self.draft.revision(path)? == revision {
            Ok(())
        } else {
            Err(Error::stale(path))
        }
    }

    fn saved(&mut self, path: &VaultPath, revision: Revision) -> Result<Bytes> {
        self.checkpoints
            .content(revision)?
            .ok_or_else(|| self.lost_version(path))
    }

    fn lost_version(&mut self, path: &VaultPath) -> Error {
        self.lacks_version = true;
        Error::not_found(path)
    }
}
