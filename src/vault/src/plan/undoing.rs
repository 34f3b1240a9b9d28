//! What a plan takes back, if it is an undo.

use std::collections::HashMap;

use itertools::Itertools;
use protocol::VaultPath;

use super::chain::{Chain, Place, chains};
use super::step::Step;

/// A commit's number, and a position among its steps.
pub type StepId = (i64, u32);

/// What a commit takes back.
#[derive(Debug, Clone, Default)]
pub struct Undone {
    /// Those that it takes back in full.
    pub runs: Vec<String>,
    /// Each step that is taken back, with the position of one of the undo's own steps on the same
    /// file.
    pub steps: Vec<(StepId, usize)>,
}

/// What an undo is about.
#[derive(Debug, Default)]
pub struct Undoing {
    /// The runs that it takes back in full.
    pub runs: Vec<String>,
    pub files: Vec<UndoneFile>,
}

/// A file or folder that an undo tries to take back.
#[derive(Debug)]
pub struct UndoneFile {
    /// Where it is before the undo, and after it. `None` is not in the vault.
    pub found: Option<VaultPath>,
    pub left: Option<VaultPath>,
    pub is_folder: bool,
    /// Otherwise it only served the run's files.
    pub is_named: bool,
    pub steps: Vec<StepId>,
}

impl Undoing {
    /// What `steps` take back, and the files that they restore. The user may have left files out.
    pub fn done_by(&self, steps: &[Step]) -> (Undone, Vec<VaultPath>) {
        let reverses = chains(steps);
        let by_end = |end: fn(&Chain) -> &Place| -> HashMap<_, _> {
            reverses
                .iter()
                .filter_map(|own| Some(((end(own).clone(), own.is_folder), *own.steps.first()?)))
                .collect()
        };
        let leading_from = by_end(|own| &own.first);
        let leading_to = by_end(|own| &own.last);
        let mut steps = Vec::new();
        let mut restored = Vec::new();
        for file in &self.files {
            let key =
                |path: &Option<VaultPath>| Some((Place::Vault(path.clone()?), file.is_folder));
            let to = key(&file.left).and_then(|key| leading_to.get(&key));
            let Some(position) = to.or_else(|| leading_from.get(&key(&file.found)?)) else {
                continue;
            };
            steps.extend(file.steps.iter().map(|id| (*id, *position)));
            if file.is_named {
                let path = file.left.as_ref().or(file.found.as_ref());
                restored.extend(path.cloned());
            }
        }
        (
            Undone {
                runs: self.runs.clone(),
                steps,
            },
            restored.into_iter().unique().collect(),
        )
    }
}
