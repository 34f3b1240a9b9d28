//! Past changes by their numbers, and in a few words.

use std::cell::Cell;
use std::collections::HashSet;

use protocol::{Result, Revision, Summary};

use super::History;
use crate::plan::{Chain, chains};
use crate::summary::Source;

/// A list of runs must stay quick, so a summary reads no more of the checkpoints than this. The
/// other files of a larger run are only counted.
const MOST_CONTENTS: usize = 600;
const MOST_BYTES: usize = 16 << 20;

impl History<'_> {
    fn summarize(&self, chains: Vec<Chain>, is_undo: bool) -> Summary {
        let contents_read = Cell::new(0);
        let bytes_read = Cell::new(0);
        let content = |revision: Revision| {
            if contents_read.get() >= MOST_CONTENTS || bytes_read.get() >= MOST_BYTES {
                return None;
            }
            let content = self.checkpoints.content(revision).ok()??;
            contents_read.set(contents_read.get() + 1);
            bytes_read.set(bytes_read.get() + content.len());
            Some(content)
        };
        let source = Source {
            content: &content,
            is_mend: None,
            is_undo,
        };
        source.summarize(chains)
    }

    /// The summary of these commits together.
    pub fn summary(&self, commits: &[i64]) -> Result<Summary> {
        let (steps, runs) = self.checkpoints.steps(commits)?;
        let mut is_undo = !runs.is_empty();
        for run in &runs {
            is_undo &= self.checkpoints.run(run)?.is_some_and(|run| run.is_undo);
        }
        let mut chains = chains(&Vec::from_iter(steps.into_iter().map(|(_, step)| step)));
        chains.retain(|chain| self.shows(chain) || self.is_serving_folder(chain));
        Ok(self.summarize(chains, is_undo))
    }

    /// Those of `numbers` that are commits in this vault and the caller's to reach, oldest first.
    pub fn commits_among(&self, numbers: &[i64]) -> Result<Vec<i64>> {
        let wanted: HashSet<i64> = numbers.iter().copied().collect();
        let mut commits = Vec::new();
        for run in self.checkpoints.steps(numbers)?.1 {
            let of_run = self.commits_of(&run)?.unwrap_or_default();
            commits.extend(of_run.into_iter().filter(|commit| wanted.contains(commit)));
        }
        commits.sort_unstable();
        Ok(commits)
    }

    /// Those of `commits` that an undo has taken back in full.
    pub fn undone_among(&self, commits: &[i64]) -> Result<HashSet<i64>> {
        let mut undone = HashSet::new();
        for commit in commits {
            let taken_back = self.checkpoints.taken_back(&[*commit])?;
            if !self.stands(*commit, &taken_back)? {
                undone.insert(*commit);
            }
        }
        Ok(undone)
    }

    /// No list shows such a folder, but it tells that a whole folder has moved.
    fn is_serving_folder(&self, chain: &Chain) -> bool {
        chain.is_implied && !chain.is_hidden(self.view)
    }
}
