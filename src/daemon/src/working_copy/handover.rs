//! Moving the base on by just what a commit has applied.
//!
//! What was planned is saved before the commit. Afterwards the checkpoints tell which steps were
//! made. That holds alike for a yes, for skipped files, for a failure and for a crash.

use std::collections::HashSet;

use protocol::{Result, VaultPath};
use serde::{Deserialize, Serialize};
use vault::{Checkpoints, Step};

use super::record::{Original, Record};
use super::store::WorkingCopy;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Handover {
    run: String,
    /// How many commits the run had before.
    earlier_commits: usize,
    updates: Vec<Update>,
}

/// How the base changes, once the vault has seen all of `proofs`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Update {
    /// There are none where the vault agreed with the copy already.
    pub proofs: Vec<Proof>,
    pub old_file: Option<VaultPath>,
    pub new_file: Option<Original>,
    pub old_folder: Option<VaultPath>,
    pub new_folder: Option<VaultPath>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Proof {
    Written(VaultPath),
    MovedTo(VaultPath),
    Trashed(VaultPath),
    FolderMade(VaultPath),
    FolderRemoved(VaultPath),
}

impl Update {
    /// What counts as one change in the vault. A folder that goes only follows its files.
    pub fn changed_path(&self) -> Option<&VaultPath> {
        if self.old_folder.is_some() {
            return None;
        }
        match self.proofs.first()? {
            Proof::Written(path)
            | Proof::MovedTo(path)
            | Proof::Trashed(path)
            | Proof::FolderMade(path)
            | Proof::FolderRemoved(path) => Some(path),
        }
    }
}

impl Proof {
    fn of(step: Step) -> Self {
        match step {
            Step::Create { path, .. } | Step::Replace { path, .. } => Self::Written(path),
            Step::Move { to, .. } | Step::Restore { to, .. } => Self::MovedTo(to),
            Step::Trash { from, .. } => Self::Trashed(from),
            Step::MakeFolder { path, .. } => Self::FolderMade(path),
            Step::RemoveFolder { path, .. } => Self::FolderRemoved(path),
        }
    }
}

impl Record {
    /// Applies the updates whose proofs are all among `made`.
    pub fn update(&mut self, mut updates: Vec<Update>, made: &HashSet<Proof>) {
        updates.retain(|update| update.proofs.iter().all(|proof| made.contains(proof)));
        // All old paths go first, because two files may have swapped their names.
        for update in &updates {
            if let Some(path) = &update.old_file {
                self.retire(path);
            }
            if let Some(path) = &update.old_folder {
                self.folders.remove(path);
            }
        }
        for update in updates {
            if let Some(Original { path, base }) = update.new_file {
                self.folders.extend(path.parent().lineage());
                self.files.insert(path, base);
            }
            if let Some(path) = update.new_folder {
                self.folders.extend(path.lineage());
            }
        }
    }
}

impl WorkingCopy {
    /// The copy must stay open until the commit has ended.
    pub(super) fn begin_handover(
        &mut self,
        updates: Vec<Update>,
        run: &str,
        checkpoints: &Checkpoints,
    ) -> Result<()> {
        self.record.handover = Some(Handover {
            run: run.to_owned(),
            earlier_commits: checkpoints.commits_of(run)?.len(),
            updates,
        });
        self.save()
    }

    pub(super) fn finish_handover(&mut self, checkpoints: &Checkpoints) -> Result<()> {
        let Some(handover) = self.record.handover.take() else {
            return Ok(());
        };
        let commits = checkpoints.commits_of(&handover.run)?;
        let own = commits.get(handover.earlier_commits).copied();
        let (steps, _) = checkpoints.steps(own.as_slice())?;
        let made = steps.into_iter().map(|(_, step)| Proof::of(step)).collect();
        self.record.update(handover.updates, &made);
        self.save()
    }
}
