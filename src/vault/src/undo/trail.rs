//! Where the daemon has taken each file since the changes that are to be undone.

use std::collections::{HashMap, HashSet};

use protocol::{ChangeKind, VaultPath};

use crate::plan::{Place, Step, StepId, chains};
use crate::view::View;

/// One file through all of its names.
pub type FileId = usize;

#[derive(Default)]
pub struct Trail {
    /// Each step's file, and the path that this had when the step's commit began.
    steps: HashMap<StepId, (FileId, VaultPath)>,
    /// Where the files are that the daemon last left in sight.
    pub places: HashMap<FileId, VaultPath>,
    /// The paths that files have been moved to.
    pub arrivals: HashSet<VaultPath>,
}

impl Trail {
    /// `stored` are all of the vault's steps, from the first that is to be undone.
    pub fn follow(stored: Vec<(StepId, Step)>, view: &View) -> Self {
        let (ids, steps): (Vec<_>, Vec<_>) = stored.into_iter().unzip();
        let mut trail = Self::default();
        for (file, chain) in chains(&steps)
            .into_iter()
            .enumerate()
            .filter(|(_, chain)| !chain.is_folder)
        {
            for commit in chain.steps.chunk_by(|a, b| ids[*a].0 == ids[*b].0) {
                let Some(start) = steps[commit[0]].paths().next() else {
                    continue;
                };
                trail.steps.extend(
                    commit
                        .iter()
                        .map(|position| (ids[*position], (file, start.clone()))),
                );
            }
            if let Place::Vault(path) = &chain.last
                && !chain.is_hidden(view)
            {
                trail.places.insert(file, path.clone());
                if chain.kind() == Some(ChangeKind::Move) {
                    trail.arrivals.insert(path.clone());
                }
            }
        }
        trail
    }

    pub fn file(&self, step: StepId) -> Option<FileId> {
        self.steps.get(&step).map(|(file, _)| *file)
    }

    pub fn place(&self, step: StepId) -> Option<&VaultPath> {
        self.places.get(&self.file(step)?)
    }

    pub fn path_before_commit(&self, step: StepId) -> Option<&VaultPath> {
        self.steps.get(&step).map(|(_, path)| path)
    }
}
