//! `undo` with `last`: the one latest change that still stands.

use protocol::{ErrorKind, Result, VaultPath};

use super::History;
use crate::draft::Draft;

impl History<'_> {
    /// The caller's commits in this vault, oldest first and without undos. Unnamed programs share
    /// one name, so an unnamed program gets only the commits in `of_connection`.
    pub fn own_commits(&self, of_connection: &[i64]) -> Result<Vec<i64>> {
        let assistant = Some(self.assistant).filter(|assistant| !assistant.is_default());
        let mut commits = self.checkpoints.commits_by(self.view.id(), assistant)?;
        commits.retain(|commit| assistant.is_some() || of_connection.binary_search(commit).is_ok());
        Ok(commits)
    }

    /// Like [`Self::plan_undo`], for the last of `commits` that has anything left to take back.
    pub fn plan_undo_of_last(
        &self,
        draft: &mut Draft,
        commits: &[i64],
        paths: Option<&[String]>,
    ) -> Result<Vec<VaultPath>> {
        let taken_back = self.checkpoints.taken_back(commits)?;
        for commit in commits.iter().rev() {
            if self.stands(*commit, &taken_back)? {
                let conflicts = self.plan_undo(draft, &[*commit], paths)?;
                // Otherwise someone has taken it back by hand.
                if !conflicts.is_empty() || draft.has_changes() || paths.is_some() {
                    return Ok(conflicts);
                }
            }
        }
        Err(ErrorKind::NotFound.because("no change of yours is left to take back."))
    }
}
