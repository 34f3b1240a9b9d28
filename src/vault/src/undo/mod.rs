//! Past changes: showing them, and planning their undo.

mod last;
mod links;
mod outline;
mod reversal;
mod reverser;
mod trail;
mod unseen;
mod versions;
mod wanted;

use std::collections::HashSet;

use bytes::Bytes;
use consent::AssistantId;
use itertools::Itertools;
use protocol::{ChangeKind, Result, Revision, VaultPath};
use reversal::{Reversal, Reversed};
use trail::Trail;
use wanted::Wanted;

use crate::checkpoints::Checkpoints;
use crate::draft::Draft;
use crate::plan::{Chain, Detail, Previewer, Step, StepId, Undoing, chains};
use crate::view::View;

/// The checkpoints as one caller sees them.
pub struct History<'a> {
    checkpoints: &'a Checkpoints,
    view: &'a View,
    assistant: &'a AssistantId,
}

impl<'a> History<'a> {
    pub fn new(checkpoints: &'a Checkpoints, view: &'a View, assistant: &'a AssistantId) -> Self {
        Self {
            checkpoints,
            view,
            assistant,
        }
    }

    /// A run's commits, oldest first. `None` if it is unknown, another vault's or another
    /// assistant's.
    pub fn commits_of(&self, run: &str) -> Result<Option<Vec<i64>>> {
        let stored = self.checkpoints.run(run)?;
        let own = stored.filter(|run| {
            run.vault == self.view.id() && self.assistant.reaches_run_of(&run.assistant)
        });
        own.map(|run| self.checkpoints.commits_of(&run.id))
            .transpose()
    }

    pub fn still_kept(&self, commits: &[i64]) -> Result<Vec<i64>> {
        self.checkpoints.still_kept(commits)
    }

    pub fn visible_changes(&self, commits: &[i64]) -> Result<Vec<Chain>> {
        let mut chains = chains(&Vec::from_iter(
            self.checkpoints
                .steps(commits)?
                .0
                .into_iter()
                .map(|(_, step)| step),
        ));
        chains.retain(|chain| self.shows(chain));
        Ok(chains)
    }

    fn shows(&self, chain: &Chain) -> bool {
        if chain.is_unseen {
            return self.assistant.is_user() && !self.view.is_private(chain.path());
        }
        if chain.is_implied || chain.is_hidden(self.view) {
            return false;
        }
        match chain.kind() {
            Some(ChangeKind::Modify) => chain.after.is_some(),
            kind => kind.is_some(),
        }
    }

    pub fn previewer(
        &self,
        detail: Detail,
    ) -> Previewer<impl Fn(Revision) -> Option<Bytes> + use<'a>> {
        let checkpoints = self.checkpoints;
        Previewer::new(detail, |revision| {
            checkpoints.content(revision).ok().flatten()
        })
    }

    /// Makes `draft` take these commits back, or what they did at and below `paths`. Returns the
    /// files that must stay.
    pub fn plan_undo(
        &self,
        draft: &mut Draft,
        commits: &[i64],
        paths: Option<&[String]>,
    ) -> Result<Vec<VaultPath>> {
        let (stored, runs) = self.checkpoints.steps(commits)?;
        // Taking a step back twice would remove text that only looks like the run's.
        let taken_back = self.checkpoints.taken_back(commits)?;
        let all_steps = || stored.iter().map(|(_, step)| step.clone()).collect_vec();
        let wanted = paths
            .map(|paths| Wanted::among(&self.in_reach(&all_steps()), paths))
            .transpose()?;
        let (ids, steps): (Vec<_>, Vec<_>) = stored
            .into_iter()
            .filter(|(id, _)| !taken_back.contains(id))
            .unzip();
        let since = commits
            .first()
            .map(|first| self.checkpoints.steps_since(self.view.id(), *first))
            .transpose()?;
        let trail = Trail::follow(since.unwrap_or_default(), self.view);
        let mut chains = self.in_reach(&steps);
        chains.retain(|chain| wanted.as_ref().is_none_or(|wanted| wanted.includes(chain)));
        let reversal = Reversal {
            checkpoints: self.checkpoints,
            trail,
            ids,
            steps,
            chains,
        };
        let mut reversed = reversal.plan(draft)?;
        self.reverse_unseen(&reversal, &mut reversed);
        let Reversed {
            draft: reversed,
            files,
            conflicts,
        } = reversed;
        let mut undoing = Undoing {
            runs: Vec::new(),
            files,
        };
        let is_whole = paths.is_none() && conflicts.is_empty();
        if is_whole {
            for run in runs {
                if !self.stands_without(&run, commits)? {
                    undoing.runs.push(run);
                }
            }
        }
        *draft = reversed;
        draft.undoing = Some(undoing);
        Ok(conflicts.into_iter().unique().collect())
    }

    fn in_reach(&self, steps: &[Step]) -> Vec<Chain> {
        let mut chains = chains(steps);
        chains.retain(|chain| !chain.is_unseen);
        chains.retain(|chain| {
            !chain.is_hidden(self.view) && (chain.is_folder || chain.kind().is_some())
        });
        chains
    }

    /// Whether anything of the run is left once these commits are taken back.
    fn stands_without(&self, run: &str, commits: &[i64]) -> Result<bool> {
        let mut others = self.checkpoints.commits_of(run)?;
        others.retain(|commit| commits.binary_search(commit).is_err());
        let taken_back = self.checkpoints.taken_back(&others)?;
        others
            .into_iter()
            .map(|commit| self.stands(commit, &taken_back))
            .process_results(|mut each| each.any(|it| it))
    }

    /// Whether the commit has a visible change that no undo has taken back.
    fn stands(&self, commit: i64, taken_back: &HashSet<StepId>) -> Result<bool> {
        let steps = self
            .checkpoints
            .steps(&[commit])?
            .0
            .into_iter()
            .filter(|(id, _)| !taken_back.contains(id));
        Ok(self
            .in_reach(&steps.map(|(_, step)| step).collect_vec())
            .iter()
            .any(Chain::is_named))
    }
}
