//! A run's steps backwards, for every file that can go back whole.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use protocol::{Error, ErrorKind, Result, VaultPath};

use super::links::{Links, Moves};
use super::reverser::{EarlierEdit, Reverser, Task};
use super::trail::Trail;
use crate::checkpoints::Checkpoints;
use crate::draft::Draft;
use crate::plan::{Chain, Step, StepId, UndoneFile, relinks};

pub struct Reversal<'a> {
    pub checkpoints: &'a Checkpoints,
    pub trail: Trail,
    /// The stored id of each of `steps`.
    pub ids: Vec<StepId>,
    pub steps: Vec<Step>,
    /// The files and folders to take back.
    pub chains: Vec<Chain>,
}

pub struct Reversed<'d> {
    pub draft: Draft<'d>,
    pub files: Vec<UndoneFile>,
    /// The files that are left alone.
    pub conflicts: Vec<VaultPath>,
}

impl Reversal<'_> {
    /// A file that conflicts is left wholly alone. So each round that finds a new conflict starts
    /// the draft anew.
    pub fn plan<'d>(&self, blank: &Draft<'d>) -> Result<Reversed<'d>> {
        let owned = self
            .chains
            .iter()
            .enumerate()
            .flat_map(|(own, chain)| chain.steps.iter().map(move |at| (*at, own)));
        let owners: BTreeMap<usize, usize> = owned.collect();
        let moved = self.moves(0..self.chains.len(), blank)?;
        let following = self.relinks(0..self.chains.len())?;
        let mut conflicting = BTreeSet::new();
        let mut damaged = Vec::new();
        loop {
            let links = Links::new(
                blank.view(),
                moved.clone(),
                self.moves(conflicting.iter().copied(), blank)?,
            );
            let near_staying = if links.any_stay() {
                self.may_link_to(&conflicting)?
            } else {
                HashSet::new()
            };
            let mut reverser = Reverser {
                draft: blank.for_undo(),
                checkpoints: self.checkpoints,
                trail: &self.trail,
                links,
                places: self.trail.places.clone(),
                partly_reversed: HashSet::new(),
                deferred: HashMap::new(),
                lacks_version: false,
            };
            let known = conflicting.len();
            let mut ends = BTreeMap::new();
            for (&position, &own) in owners.iter().rev() {
                let task = Task {
                    id: self.ids[position],
                    step: &self.steps[position],
                    is_passing: !self.chains[own].is_named(),
                    follows_a_move: following.contains(&position),
                    may_link_to_staying: near_staying.contains(&position),
                    earlier_edit: self.earlier_edit(&self.chains[own], position),
                };
                if conflicting.contains(&own) {
                    continue;
                }
                match reverser.reverse(&task) {
                    Ok([found, left]) => ends.entry(own).or_insert([found, None])[1] = left,
                    Err(error) if error.kind == ErrorKind::Io => return Err(error),
                    Err(_) => {
                        conflicting.insert(own);
                        if std::mem::take(&mut reverser.lacks_version) {
                            damaged.push(self.place(&self.chains[own]));
                        }
                    }
                }
            }
            if conflicting.len() == known {
                tell_of_damage(&mut reverser.draft, &damaged)?;
                return Ok(self.sum_up(reverser, ends));
            }
        }
    }

    /// `None` if anything but an edit comes before the step at `position`.
    fn earlier_edit(&self, chain: &Chain, position: usize) -> Option<EarlierEdit> {
        let before_it = &chain.steps[..chain.steps.partition_point(|own| *own < position)];
        for earlier in before_it.iter().rev() {
            let Step::Replace { before, after, .. } = self.steps[*earlier] else {
                return None;
            };
            if before != after {
                return Some(EarlierEdit {
                    id: self.ids[*earlier],
                    after,
                });
            }
        }
        None
    }

    /// `ends` tell where each chain that went back was found, and where it is left.
    fn sum_up<'d>(
        &self,
        reverser: Reverser<'d, '_>,
        mut ends: BTreeMap<usize, [Option<VaultPath>; 2]>,
    ) -> Reversed<'d> {
        let changed: HashSet<&VaultPath> = reverser
            .draft
            .changed_files()
            .map(|(path, _)| path)
            .collect();
        let mut files = Vec::new();
        let mut conflicts = Vec::new();
        for (own, chain) in self.chains.iter().enumerate() {
            let ids = chain.steps.iter().map(|position| self.ids[*position]);
            // A partly reversed step is left out. Its rest can go back once the file that it links
            // to has gone back.
            let steps: Vec<StepId> = ids
                .filter(|id| !reverser.partly_reversed.contains(id))
                .collect();
            let only_links_stay = |[found, _]: &[Option<VaultPath>; 2]| {
                steps.len() < chain.steps.len()
                    && found.as_ref().is_some_and(|found| !changed.contains(found))
            };
            match ends.remove(&own).filter(|ends| !only_links_stay(ends)) {
                Some([found, left]) => {
                    let is_folder = chain.is_folder;
                    let is_named = chain.is_named();
                    files.push(UndoneFile {
                        found,
                        left,
                        is_folder,
                        is_named,
                        steps,
                    });
                }
                None if chain.is_named() => conflicts.push(self.place(chain).clone()),
                None => {}
            }
        }
        Reversed {
            draft: reverser.draft,
            files,
            conflicts,
        }
    }

    /// Where the daemon has last put the chain's file.
    fn place<'c>(&'c self, chain: &'c Chain) -> &'c VaultPath {
        let followed = chain
            .steps
            .last()
            .and_then(|position| self.trail.place(self.ids[*position]));
        followed.or(chain.destination()).unwrap_or(chain.path())
    }

    /// The moves of each of these chains whose file is still there.
    fn moves(&self, chains: impl Iterator<Item = usize>, draft: &Draft) -> Result<Moves> {
        let mut moves = Moves::new();
        for chain in chains.map(|own| &self.chains[own]) {
            for position in &chain.steps {
                if let Step::Move { from, .. } = &self.steps[*position]
                    && from != self.place(chain)
                    && draft.find(self.place(chain))?.is_some()
                {
                    moves.insert(from.clone(), self.place(chain).clone());
                }
            }
        }
        Ok(moves)
    }

    fn relinks(&self, chains: impl Iterator<Item = usize>) -> Result<HashSet<usize>> {
        let positions = chains.flat_map(|own| self.chains[own].steps.iter().copied());
        Ok(relinks(&self.steps, positions, |revision| {
            self.checkpoints.content(revision)
        })?
        .into_iter()
        .collect())
    }

    /// The steps that rewrote links to these chains' files. Of every moved note too, the step that
    /// moved it or, if that commit rewrote it, the step that did so.
    fn may_link_to(&self, staying: &BTreeSet<usize>) -> Result<HashSet<usize>> {
        let mut positions = self.relinks(staying.iter().copied())?;
        for commit in self.chains.iter().flat_map(|chain| {
            chain
                .steps
                .chunk_by(|a, b| self.ids[*a].0 == self.ids[*b].0)
        }) {
            let find = |is_it: fn(&Step) -> bool| {
                commit
                    .iter()
                    .copied()
                    .find(|position| is_it(&self.steps[*position]))
            };
            let moved = find(|step| matches!(step, Step::Move { .. }));
            positions.extend(
                moved.map(|moved| {
                    find(|step| matches!(step, Step::Replace { .. })).unwrap_or(moved)
                }),
            );
        }
        Ok(positions)
    }
}

/// Nobody has edited these files, so naming them among the conflicts would not be enough.
fn tell_of_damage(draft: &mut Draft, damaged: &[&VaultPath]) -> Result<()> {
    const CAUSE: &str = "its checkpoint is damaged. Only a backup has that version";
    if let Some(path) = damaged.first()
        && !draft.has_changes()
    {
        return Err(Error::io(format!("take \"{path}\" back"), CAUSE));
    }
    draft.warn(
        damaged
            .iter()
            .map(|path| format!("\"{path}\" stays as it is, since {CAUSE}.")),
    );
    Ok(())
}
