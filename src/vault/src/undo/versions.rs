//! The versions of one file that the checkpoints hold, across the daemon's moves.

use std::ops::ControlFlow;

use bytes::Bytes;
use protocol::{Error, ErrorKind, Hint, Result, Revision, VaultPath, Version, VersionKind};

use super::History;
use crate::checkpoints::StoredCommit;
use crate::plan::{Place, Step};

/// Goes through the steps backwards.
struct Tracer {
    /// Where the file was after the step that comes next.
    place: Place,
    /// Newest first.
    versions: Vec<Version>,
}

impl History<'_> {
    /// The file's versions, newest first. `path` is spelled as on disk. For a deleted file it is
    /// the last path that the file had.
    pub fn versions(&self, path: &VaultPath) -> Result<Vec<Version>> {
        let mut tracer = Tracer {
            place: Place::Vault(path.clone()),
            versions: Vec::new(),
        };
        self.checkpoints
            .each_commit_backwards(self.view.id(), |commit| {
                for step in commit.steps_naming(tracer.name())?.iter().rev() {
                    let is_hidden = step.paths().any(|path| self.view.hides(path, false))
                        || step
                            .trash_id()
                            .is_some_and(|id| self.view.trash().stays_hidden(id));
                    if tracer.concerns(step)
                        && (is_hidden || tracer.go_back(step, commit).is_break())
                    {
                        return Ok(ControlFlow::Break(()));
                    }
                }
                Ok(ControlFlow::Continue(()))
            })?;
        let mut versions = tracer.versions;
        if let Some(first) = versions
            .last_mut()
            .filter(|first| first.kind == VersionKind::External)
        {
            first.kind = VersionKind::Original;
        }
        Ok(versions)
    }

    /// Gives only a version of this very file, so that a revision can't be used to read another
    /// file.
    pub fn version(&self, path: &VaultPath, revision: Revision) -> Result<Bytes> {
        if !self
            .versions(path)?
            .iter()
            .any(|version| version.revision == revision)
        {
            return Err(ErrorKind::NotFound
                .because(format!("\"{path}\" has no such version."))
                .hint(Hint::ListVersions));
        }
        let why = "the checkpoints have no copy of it, as of any deleted file over 32 MiB";
        self.checkpoints
            .content(revision)?
            .ok_or_else(|| Error::io(format!("read that version of \"{path}\""), why))
    }
}

impl Tracer {
    fn name(&self) -> &str {
        match &self.place {
            Place::Vault(path) => path.as_str(),
            Place::Trash(id) => id,
            Place::Nowhere => "",
        }
    }

    fn concerns(&self, step: &Step) -> bool {
        match &self.place {
            Place::Vault(own) => !step.is_on_folder() && step.paths().any(|path| path == own),
            Place::Trash(own) => matches!(step, Step::Trash { id, .. } if id == own),
            Place::Nowhere => false,
        }
    }

    /// Breaks where the name was another file's.
    fn go_back(&mut self, step: &Step, commit: &StoredCommit) -> ControlFlow<()> {
        let edit = if commit.is_undo {
            VersionKind::Undo
        } else {
            VersionKind::Modify
        };
        match step {
            Step::Move { from, to } if to.as_str() == self.name() => {
                self.place = Place::Vault(from.clone())
            }
            Step::Move { .. } => return ControlFlow::Break(()),
            Step::Create { after, .. } => self.add(*after, VersionKind::Create, commit),
            Step::Replace { before, after, .. } => {
                if before != after {
                    self.add(*after, edit, commit);
                }
                self.add(*before, VersionKind::External, commit);
            }
            Step::Restore { id, revision, .. } => {
                self.add(*revision, VersionKind::External, commit);
                self.place = Place::Trash(id.clone());
            }
            Step::Trash { from, revision, .. } => {
                self.add(*revision, VersionKind::External, commit);
                self.place = Place::Vault(from.clone());
            }
            Step::MakeFolder { .. } | Step::RemoveFolder { .. } => {}
        }
        ControlFlow::Continue(())
    }

    /// What a step found counts as another program's work, until the step turns up that wrote it.
    fn add(&mut self, revision: Revision, kind: VersionKind, commit: &StoredCommit) {
        self.versions
            .pop_if(|later| later.revision == revision && later.kind == VersionKind::External);
        let author = if kind == VersionKind::External {
            None
        } else {
            Some(commit)
        };
        self.versions.push(Version {
            revision,
            at: commit.at,
            run: author.map(|commit| commit.run.clone()),
            assistant: author.map(|commit| commit.assistant.clone()),
            kind,
        });
    }
}
