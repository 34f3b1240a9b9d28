//! The user's edits to a plan: other text for a file, or leaving a file out.

use std::collections::{HashMap, HashSet};

use protocol::{
    Amendment, Amendments, Error, ErrorKind, Hint, Result, Revision, VaultPath, limits, text,
};

use super::{Causes, Chain, Place, Plan, Step, chains, relinks};

/// What amendments did to a plan, so that the reply can tell what is then true.
#[derive(Debug, Default)]
pub struct Amended {
    pub left_out: Vec<Chain>,
    /// The files whose text the user replaced, each with the revision and size of that text.
    pub revised: Vec<(Chain, Revision, u64)>,
}

impl Plan {
    /// Refuses amendments that don't fit this plan. Returns whether any file is left in it.
    pub fn check_amendments(&self, amendments: &Amendments) -> Result<bool> {
        let chains = chains(&self.steps);
        let skipped = self.skipped(&chains, &self.matched(&chains, amendments)?)?;
        let skipped = skipped.iter().filter(|chain| !chain.is_unseen).count();
        Ok(skipped == 0
            || skipped
                < chains
                    .iter()
                    .filter(|chain| !chain.is_implied && !chain.is_unseen)
                    .count())
    }

    /// Applies amendments that were made to `shown`.
    pub(super) fn apply_amendments(
        &mut self,
        shown: &Plan,
        amendments: &Amendments,
    ) -> Result<Amended> {
        let mut amended = Amended::default();
        let chains = chains(&self.steps);
        let mut dropped = HashSet::new();
        let matched = self.matched(&chains, amendments)?;
        for chain in self.skipped(&chains, &matched)? {
            dropped.extend(&chain.steps);
            if !chain.is_unseen {
                amended.left_out.push(chain.clone());
            }
        }
        for (chain, amendment) in matched {
            let Some((content, position)) =
                amendment.content.as_ref().zip(self.writing_step(chain))
            else {
                continue;
            };
            // The user's text stands for the whole note, so it would overwrite what came since.
            if !shown.steps.contains(&self.steps[position]) {
                return Err(Error::stale(chain.path()));
            }
            let revision = Revision::of(content.as_bytes());
            self.contents
                .insert(revision, content.as_bytes().to_vec().into());
            if let Some(after) = self.steps[position].after_mut() {
                *after = revision;
            }
            amended
                .revised
                .push((chain.clone(), revision, content.len() as u64));
        }
        if !dropped.is_empty() {
            self.drop_steps(&dropped);
        }
        Ok(amended)
    }

    fn matched<'a>(
        &self,
        chains: &'a [Chain],
        given: &'a Amendments,
    ) -> Result<Vec<(&'a Chain, &'a Amendment)>> {
        let listed = chains.iter().filter(|chain| !chain.is_implied);
        let by_destination = listed
            .clone()
            .filter_map(|chain| Some((chain.destination()?, chain)));
        let names = by_destination.chain(listed.map(|chain| (chain.path(), chain)));
        let by_path: HashMap<_, _> = names
            .map(|(path, chain)| (text::nfc(path.as_str()), chain))
            .collect();
        let mut seen = HashSet::new();
        let matched = given.files.iter().map(|amendment| {
            let wrong = |why: &str| {
                Error::invalid(format!(
                    "\"{}\" {why}.",
                    text::shorten(&amendment.path, 300)
                ))
            };
            let chain = *by_path
                .get(&text::nfc(&amendment.path))
                .ok_or_else(|| wrong("is not in this request"))?;
            match &amendment.content {
                _ if !seen.insert(chain.steps.first()) => Err(wrong("is named twice")),
                content if content.is_some() == amendment.skip => {
                    Err(wrong("needs either content or skip"))
                }
                Some(_) if self.writing_step(chain).is_none() => {
                    Err(wrong("gets no new text, and can only be skipped"))
                }
                Some(content) if content.len() > limits::CONTENT_BYTES => {
                    Err(ErrorKind::TooLarge.because("the amended text is larger than 2 MiB."))
                }
                _ => Ok((chain, amendment)),
            }
        });
        matched.collect()
    }

    /// Skipping a file also skips the notes whose links would have followed it, unless the user
    /// gave those notes a text. This is refused where one note follows both a skipped move and a
    /// move that stays.
    fn skipped<'a>(
        &self,
        chains: &'a [Chain],
        matched: &[(&'a Chain, &Amendment)],
    ) -> Result<Vec<&'a Chain>> {
        let with_ties = self.with_ties(chains, matched)?;
        let skipped = || with_ties.iter().copied();
        let amended = matched.iter().map(|(chain, _)| *chain);
        let named: HashSet<_> = amended.chain(skipped()).map(|chain| &chain.steps).collect();
        let left_out: HashSet<usize> = skipped()
            .flat_map(|chain| chain.steps.iter().copied())
            .collect();
        let links = self.relinks(left_out.iter().copied())?;
        let is_move = |position: &usize| matches!(self.steps[*position], Step::Move { .. });
        if left_out.iter().any(is_move) {
            let other_links = self
                .relinks((0..self.steps.len()).filter(|position| !left_out.contains(position)))?;
            let has = |chain: &Chain, positions: &HashSet<usize>| {
                chain.steps.iter().any(|it| positions.contains(it))
            };
            let would_break =
                |chain: &&Chain| match (has(chain, &left_out), chain.steps.iter().any(is_move)) {
                    (true, moves) => moves && has(chain, &other_links),
                    (false, moves) => {
                        !named.contains(&chain.steps)
                            && has(chain, &links)
                            && (moves || has(chain, &other_links))
                    }
                };
            if let Some(chain) = chains.iter().find(would_break) {
                return Err(Error::invalid(format!(
                    "skipping this move would break a link in \"{}\", which another move of the \
                     request changes too.",
                    chain.path()
                ))
                .hint(Hint::SkipOtherMove));
            }
        }
        let skipped_paths: HashSet<&VaultPath> = skipped().flat_map(Chain::paths).collect();
        let has_lost_its_causes = |chain: &Chain| {
            let is_skipped = |causes: &Causes| {
                !causes.is_empty() && causes.iter().all(|it| skipped_paths.contains(it))
            };
            chain.destination().is_none()
                && self
                    .mends
                    .get(chain.path())
                    .is_some_and(|all| all.iter().all(is_skipped))
        };
        let follows = |chain: &&Chain| {
            !named.contains(&chain.steps)
                && (chain.steps.iter().all(|it| links.contains(it)) || has_lost_its_causes(chain))
        };
        Ok(skipped().chain(chains.iter().filter(follows)).collect())
    }

    /// The files that the user skips, and the files that are tied to them.
    fn with_ties<'a>(
        &self,
        chains: &'a [Chain],
        matched: &[(&'a Chain, &Amendment)],
    ) -> Result<Vec<&'a Chain>> {
        let skips = matched.iter().filter(|(_, amendment)| amendment.skip);
        let mut skipped: Vec<&Chain> = skips.map(|(chain, _)| *chain).collect();
        if self.ties.is_empty() {
            return Ok(skipped);
        }
        let mut ties_needing = HashMap::<&VaultPath, Vec<usize>>::new();
        for (position, tie) in self.ties.iter().enumerate() {
            for path in &tie.needed {
                ties_needing.entry(path).or_default().push(position);
            }
        }
        let mut followed = HashSet::new();
        let mut by_path = HashMap::<&VaultPath, Vec<&Chain>>::new();
        for chain in chains {
            for path in chain.paths() {
                by_path.entry(path).or_default().push(chain);
            }
        }
        let mut known: HashSet<_> = skipped.iter().map(|chain| &chain.steps).collect();
        let mut next = 0;
        while let Some(&chain) = skipped.get(next) {
            let ties = chain
                .paths()
                .iter()
                .filter_map(|it| ties_needing.remove(it));
            let ties = ties.flatten().filter(|position| followed.insert(*position));
            let dependants = ties.flat_map(|position| &self.ties[position].dependants);
            for other in dependants.filter_map(|path| by_path.remove(path)).flatten() {
                if known.insert(&other.steps) {
                    skipped.push(other);
                }
            }
            next += 1;
        }
        let mut rewritten = matched.iter().filter(|(_, amendment)| !amendment.skip);
        if let Some((chain, _)) = rewritten.find(|(chain, _)| known.contains(&chain.steps)) {
            let why = format!(
                "\"{}\" depends on a note that is skipped, so it can't be changed alone.",
                chain.path()
            );
            return Err(Error::invalid(why));
        }
        Ok(skipped)
    }

    fn relinks(&self, moves: impl Iterator<Item = usize>) -> Result<HashSet<usize>> {
        Ok(relinks(&self.steps, moves, |revision| {
            Ok(self.contents.get(&revision).cloned())
        })?
        .into_iter()
        .collect())
    }

    fn writing_step(&self, chain: &Chain) -> Option<usize> {
        if !matches!(chain.last, Place::Vault(_)) {
            return None;
        }
        let writes = |position: &usize| {
            matches!(
                self.steps[*position],
                Step::Create { .. } | Step::Replace { .. }
            )
        };
        chain.steps.iter().copied().rfind(writes)
    }

    /// Skipping a file also skips the folders that were made only for it. A skipped folder stays if
    /// another file needs it.
    fn drop_steps(&mut self, dropped: &HashSet<usize>) {
        let steps = std::mem::take(&mut self.steps).into_iter().enumerate();
        let mut needed: HashSet<VaultPath> = HashSet::new();
        for (position, step) in steps.rev() {
            let keep = match &step {
                Step::MakeFolder { path, implied, .. } => {
                    needed.contains(path) || !(*implied || dropped.contains(&position))
                }
                _ => !dropped.contains(&position),
            };
            if keep {
                needed.extend(step.paths().map(VaultPath::parent));
                self.steps.push(step);
            }
        }
        self.steps.reverse();
    }
}
