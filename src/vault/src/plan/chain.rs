//! Following each file through a list of steps, from where it was to where it ends.

use std::collections::HashMap;

use protocol::{ChangeKind, Revision, VaultPath};

use super::Step;
use crate::view::View;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Place {
    Nowhere,
    Vault(VaultPath),
    Trash(String),
}

/// All that happens to one file or folder.
#[derive(Debug, Clone)]
pub struct Chain {
    pub first: Place,
    pub last: Place,
    /// Positions in the list of steps.
    pub steps: Vec<usize>,
    /// Every path that it has had, in order. Never empty.
    paths: Vec<VaultPath>,
    /// Both unknown for a file that is only moved.
    pub before: Option<Revision>,
    pub after: Option<Revision>,
    pub is_folder: bool,
    pub is_implied: bool,
    /// It was only mended, without the caller's knowledge.
    pub is_unseen: bool,
    /// The trash records that it has been under.
    trash_ids: Vec<String>,
}

pub fn chains(steps: &[Step]) -> Vec<Chain> {
    let mut chains: Vec<Chain> = Vec::new();
    let mut ends: HashMap<(Place, bool), usize> = HashMap::new();
    for (position, step) in steps.iter().enumerate() {
        let link = Chain::of(position, step);
        let end = (link.last.clone(), link.is_folder);
        let index = match ends.remove(&(link.first.clone(), link.is_folder)) {
            Some(index) => {
                chains[index].extend(link);
                index
            }
            None => {
                chains.push(link);
                chains.len() - 1
            }
        };
        if end.0 != Place::Nowhere {
            ends.insert(end, index);
        }
    }
    chains
}

impl Chain {
    fn of(position: usize, step: &Step) -> Self {
        let at = |path: &VaultPath| Place::Vault(path.clone());
        let mut paths: Vec<VaultPath> = step.paths().cloned().collect();
        let (first, last, before, after) = match step {
            Step::MakeFolder { path, .. } => (Place::Nowhere, at(path), None, None),
            Step::RemoveFolder { path, .. } => (at(path), Place::Nowhere, None, None),
            Step::Create { path, after, .. } => (Place::Nowhere, at(path), None, Some(*after)),
            Step::Replace {
                path,
                before,
                after,
                ..
            } => (at(path), at(path), Some(*before), Some(*after)),
            Step::Move { from, to } => (at(from), at(to), None, None),
            Step::Trash {
                from,
                id,
                recorded,
                revision,
                ..
            } => {
                paths.push(recorded.clone());
                (
                    at(from),
                    Place::Trash(id.clone()),
                    Some(*revision),
                    Some(*revision),
                )
            }
            Step::Restore {
                to,
                id,
                recorded,
                revision,
            } => {
                paths.insert(0, recorded.clone());
                (
                    Place::Trash(id.clone()),
                    at(to),
                    Some(*revision),
                    Some(*revision),
                )
            }
        };
        let is_folder = step.is_on_folder();
        let is_implied = step.is_implied();
        let is_unseen = step.is_unseen();
        let trash_ids = Vec::from_iter(step.trash_id().map(str::to_owned));
        Self {
            first,
            last,
            steps: vec![position],
            paths,
            before,
            after,
            is_folder,
            is_implied,
            is_unseen,
            trash_ids,
        }
    }

    fn extend(&mut self, link: Self) {
        self.before = self.before.or(link.before);
        self.after = link.after.or(self.after);
        self.last = link.last;
        self.is_implied &= link.is_implied;
        self.is_unseen &= link.is_unseen;
        self.steps.extend(link.steps);
        for path in link.paths {
            if self.paths.last() != Some(&path) {
                self.paths.push(path);
            }
        }
        self.trash_ids.extend(link.trash_ids);
    }

    /// Its name for people: where it was, or else where it ends.
    pub fn path(&self) -> &VaultPath {
        match (&self.first, &self.last) {
            (Place::Vault(path), _) | (_, Place::Vault(path)) => path,
            _ => &self.paths[0],
        }
    }

    pub fn paths(&self) -> &[VaultPath] {
        &self.paths
    }

    pub fn destination(&self) -> Option<&VaultPath> {
        match &self.last {
            Place::Vault(path) if path != self.path() => Some(path),
            _ => None,
        }
    }

    /// `None` for what came and went again.
    pub fn kind(&self) -> Option<ChangeKind> {
        Some(match (&self.first, &self.last) {
            (Place::Nowhere, Place::Vault(_)) if self.is_folder => ChangeKind::Mkdir,
            (Place::Vault(_), Place::Nowhere) => ChangeKind::Rmdir,
            (Place::Nowhere, Place::Vault(_)) => ChangeKind::Create,
            (Place::Trash(_), Place::Vault(_)) => ChangeKind::Restore,
            (Place::Vault(_), Place::Trash(_)) => ChangeKind::Delete,
            (Place::Vault(from), Place::Vault(to)) if from == to => ChangeKind::Modify,
            (Place::Vault(_), Place::Vault(_)) => ChangeKind::Move,
            _ => return None,
        })
    }

    /// Others came and went, or are folders that only served the plan's files.
    pub fn is_named(&self) -> bool {
        !self.is_implied && self.kind().is_some()
    }

    /// Whether any place where it has been is invisible now.
    pub fn is_hidden(&self, view: &View) -> bool {
        self.paths
            .iter()
            .any(|path| view.hides(path, self.is_folder))
            || self
                .trash_ids
                .iter()
                .any(|id| view.trash().stays_hidden(id))
    }
}
