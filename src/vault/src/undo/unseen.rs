//! Taking back the mends that a run made in files which its caller can't see or change.

#![expect(
    clippy::disallowed_methods,
    reason = "it takes back the mends in unseen files"
)]

use std::collections::{HashMap, HashSet};

use protocol::{Error, Result, Revision, VaultPath};

use super::History;
use super::reversal::{Reversal, Reversed};
use crate::draft::Draft;
use crate::plan::{Causes, Leeway, Step, StepId, UndoneFile, chains, merge};

impl History<'_> {
    /// A commit's mends go back with the change that caused them. If only a part of that change
    /// goes back, or the file has since changed in the same place, the outcome check mends the file
    /// anew. No failure here reaches the caller.
    pub(super) fn reverse_unseen(&self, reversal: &Reversal, reversed: &mut Reversed) {
        if !reversal.steps.iter().any(Step::is_unseen) {
            return;
        }
        let is_whole = whole_commits(reversal, &reversed.files);
        for chain in chains(&reversal.steps)
            .into_iter()
            .filter(|chain| chain.is_unseen)
        {
            let place = chain
                .steps
                .last()
                .and_then(|position| reversal.trail.place(reversal.ids[*position]));
            let path = place.unwrap_or(chain.path());
            let mut steps = Vec::new();
            for &position in chain.steps.iter().rev() {
                let id = reversal.ids[position];
                let Step::Replace { before, after, .. } = reversal.steps[position] else {
                    continue;
                };
                if is_whole.get(&id.0) == Some(&false)
                    || self
                        .unmend(&mut reversed.draft, path, before, after)
                        .is_err()
                {
                    reversed.draft.changes.to_mend_anew.insert(path.clone());
                    break;
                }
                steps.push(id);
            }
            if !steps.is_empty() {
                let is_named = self.assistant.is_user() && !self.view.hides(path, false);
                let found = Some(path.clone());
                reversed.files.push(UndoneFile {
                    left: found.clone(),
                    found,
                    is_folder: false,
                    is_named,
                    steps,
                });
            }
        }
    }

    fn unmend(
        &self,
        draft: &mut Draft,
        path: &VaultPath,
        before: Revision,
        after: Revision,
    ) -> Result<()> {
        let saved = |revision| {
            self.checkpoints
                .content(revision)?
                .ok_or_else(|| Error::not_found(path))
        };
        let current = draft.read_unseen(path)?;
        let old = saved(before)?;
        let merged = match Revision::of(&current) {
            revision if revision == after || revision == before => old.to_vec(),
            _ => merge(&saved(after)?, &current, &old, Leeway::None)
                .ok_or_else(|| Error::stale(path))?,
        };
        draft.mend_unseen(path, current, merged, &Causes::default())
    }
}

/// For each commit, whether all of its moves go back or, if it has none, all of its changes to
/// files.
fn whole_commits(reversal: &Reversal, undone: &[UndoneFile]) -> HashMap<i64, bool> {
    let undone: HashSet<&StepId> = undone.iter().flat_map(|file| &file.steps).collect();
    let steps = || reversal.ids.iter().zip(&reversal.steps);
    let is_move = |step: &Step| matches!(step, Step::Move { .. });
    let with_moves: HashSet<i64> = steps()
        .filter(|(_, step)| is_move(step))
        .map(|(id, _)| id.0)
        .collect();
    let mut is_whole = HashMap::new();
    for (id, step) in steps().filter(|(_, step)| !step.is_unseen() && !step.is_on_folder()) {
        if is_move(step) || !with_moves.contains(&id.0) {
            *is_whole.entry(id.0).or_insert(true) &= undone.contains(id);
        }
    }
    is_whole
}
