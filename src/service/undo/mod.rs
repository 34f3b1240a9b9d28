//! The planner of `undo`: a run's steps backwards, for every file that can go back whole.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::Service;
use super::calls::Call;
use super::pipeline::Planned;
use crate::draft::Draft;
use crate::plan::{Chain, Step, chains, merge};
use crate::stores::Checkpoints;
use crate::values::{Error, ErrorKind, Result, Revision, VaultPath, text};
use crate::vault::Vault;
use crate::wire::Changed;

impl Service {
    pub(super) fn plan_undo<'a>(
        &self,
        call: &Call,
        vault: &Vault,
        new_draft: impl Fn() -> Draft<'a>,
    ) -> Result<Planned> {
        let commits = match &call.request.run {
            Some(run) => self.commits_of(run, vault)?,
            None => Some(call.caller.latest_commits(vault.id())).filter(|it| !it.is_empty()).ok_or_else(|| {
                ErrorKind::NotFound.because("this connection has changed nothing lately. Name the \"run\" to undo.")
            })?,
        };
        let (steps, runs) = self.checkpoints.steps(&commits)?;
        let mut chains = chains(&steps);
        chains.retain(|chain| !chain.is_hidden(vault.rules()) && (chain.is_folder || chain.kind().is_some()));
        if let Some(paths) = &call.request.paths {
            chains = narrowed(chains, paths)?;
        }
        let (draft, reply) = self.reverse(&steps, &chains, new_draft)?;
        let mut undoes = Vec::new();
        if call.request.paths.is_none() && reply.conflicts.as_ref().is_some_and(Vec::is_empty) {
            for run in runs {
                if self.checkpoints.commits_of(&run)?.iter().all(|commit| commits.binary_search(commit).is_ok()) {
                    undoes.push(run);
                }
            }
        }
        Ok(Planned { plan: draft.finish(), reply, undoes })
    }

    /// A file that conflicts at any step is left wholly alone, so each such find starts the draft anew.
    fn reverse<'a>(
        &self,
        steps: &[Step],
        chains: &[Chain],
        new_draft: impl Fn() -> Draft<'a>,
    ) -> Result<(Draft<'a>, Changed)> {
        let owned = chains.iter().enumerate().flat_map(|(own, chain)| chain.steps.iter().map(move |at| (*at, own)));
        let order: BTreeSet<(usize, usize)> = owned.collect();
        let mut conflicting = BTreeSet::new();
        loop {
            let mut reverser = Reverser { draft: new_draft(), checkpoints: &self.checkpoints };
            let (mut reversed, known) = (BTreeSet::new(), conflicting.len());
            for &(position, own) in order.iter().rev() {
                if conflicting.contains(&own) {
                    continue;
                }
                let is_passing = chains[own].is_implied || chains[own].kind().is_none();
                match reverser.reverse(&steps[position], is_passing) {
                    Ok(changed) => reversed.extend((changed && !is_passing).then_some(own)),
                    Err(error) if error.kind == ErrorKind::Io => return Err(error),
                    Err(_) => drop(conflicting.insert(own)),
                }
            }
            if conflicting.len() == known {
                let named = |own: &&usize| !chains[**own].is_implied && chains[**own].kind().is_some();
                let now_at = |own: &usize| chains[*own].destination().unwrap_or(chains[*own].path()).clone();
                let conflicts = Some(conflicting.iter().filter(named).map(now_at).collect());
                let restored = Some(reversed.iter().map(|own| chains[*own].path().clone()).collect());
                return Ok((reverser.draft, Changed { restored, conflicts, ..Changed::default() }));
            }
        }
    }
}

/// The files at or below `paths`, and the folders that came or went for them.
fn narrowed(mut chains: Vec<Chain>, paths: &[String]) -> Result<Vec<Chain>> {
    if paths.is_empty() {
        return Err(Error::invalid("\"paths\" is empty. Name files, or leave it out to undo all."));
    }
    let normal = |path: &VaultPath| text::nfc(path.as_str()).into_owned();
    let lineage = |chain: &Chain| chain.paths().iter().flat_map(VaultPath::lineage).map(|it| normal(&it)).collect();
    let wanted: Vec<VaultPath> = paths.iter().map(|path| VaultPath::parse(path)).collect::<Result<_>>()?;
    let names: HashSet<String> = wanted.iter().map(normal).collect();
    let is_wanted = |chain: &Chain| !names.is_disjoint(&lineage(chain));
    let reached: HashSet<String> = chains.iter().filter(|chain| is_wanted(chain)).flat_map(lineage).collect();
    if let Some(path) = wanted.iter().find(|path| !reached.contains(&normal(path))) {
        return Err(ErrorKind::NotFound.because(format!("the run didn't change \"{path}\". Use changes to list it.")));
    }
    chains.retain(|chain| is_wanted(chain) || (chain.is_implied && reached.contains(&normal(chain.path()))));
    Ok(chains)
}

struct Reverser<'a, 'b> {
    draft: Draft<'a>,
    checkpoints: &'b Checkpoints,
}

impl Reverser<'_, '_> {
    /// False if there is nothing left to take back. A folder that `is_passing` only served the run's files.
    fn reverse(&mut self, step: &Step, is_passing: bool) -> Result<bool> {
        match step {
            Step::MakeFolder { path, .. } if !self.is_there(path, true)? => return Ok(false),
            Step::MakeFolder { path, .. } => self.draft.remove_folder(path, is_passing)?,
            Step::RemoveFolder { path, .. } if self.is_there(path, true)? => return Ok(false),
            Step::RemoveFolder { path, mode, .. } => drop(self.draft.make_folder(path, *mode, is_passing)?),
            Step::Create { path, .. } | Step::Restore { to: path, .. } if !self.is_there(path, false)? => {
                return Ok(false);
            }
            Step::Create { path, after } => {
                self.check_unedited(path, *after)?;
                // The trash gets the file as it is now.
                self.draft.discard_edits(path);
                self.draft.trash(path)?;
            }
            Step::Restore { to, id, recorded, revision } => {
                self.check_unedited(to, *revision)?;
                self.draft.trash_as(to, id, recorded)?;
            }
            Step::Replace { path, before, after } => return self.unreplace(path, *before, *after),
            Step::Move { from, to } if !self.is_there(to, false)? && self.is_there(from, false)? => return Ok(false),
            Step::Move { from, to } => drop(self.draft.move_file(to, from)?),
            Step::Trash { from, id, .. } if self.draft.recorded_path(id).is_some() => {
                self.draft.restore(id, Some(from))?;
            }
            // It has been restored since, or the trash has been emptied.
            Step::Trash { from, revision, .. } if self.is_there(from, false)? => {
                return self.check_unedited(from, *revision).map(|()| false);
            }
            Step::Trash { from, revision, .. } => drop(self.draft.create(from, self.saved(from, *revision)?.to_vec())?),
        }
        Ok(true)
    }

    fn unreplace(&mut self, path: &VaultPath, before: Revision, after: Revision) -> Result<bool> {
        if before == after || self.draft.revision(path)? == before {
            return Ok(false);
        }
        let (written, current) = (self.saved(path, after)?, self.draft.read(path)?);
        let merged = merge(&written, &current, &self.saved(path, before)?).ok_or_else(|| Error::stale(path))?;
        if *merged == *current {
            return Ok(false);
        }
        self.draft.replace(path, merged)?;
        self.draft.discard_idle_edits(path);
        Ok(true)
    }

    fn is_there(&self, path: &VaultPath, is_folder: bool) -> Result<bool> {
        Ok(self.draft.find(path)?.is_some_and(|found| found.is_folder == is_folder && found.path == *path))
    }

    fn check_unedited(&mut self, path: &VaultPath, revision: Revision) -> Result<()> {
        if self.draft.revision(path)? == revision { Ok(()) } else { Err(Error::stale(path)) }
    }

    fn saved(&self, path: &VaultPath, revision: Revision) -> Result<Arc<[u8]>> {
        self.checkpoints.content(revision)?.ok_or_else(|| Error::not_found(path))
    }
}
