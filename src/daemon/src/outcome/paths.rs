//! Files and folders that move, come or go, and all that names them.

use std::collections::HashSet;

use notes::{Link, LiteralPaths, Name, Relocation, Resolver, can_hold_links, link_key, links_in};
use protocol::{Result, VaultPath};
use vault::{Causes, Changes, Handling, View};

use super::mending::{Extent, Follower, Mending};
use super::referrers::{Referrers, Sight};
use super::source::Source;

pub fn follow(mending: &mut Mending, referrers: &mut Referrers) -> Result<()> {
    let changes = mending.changes;
    let mut arrivals = Vec::new();
    for path in &changes.arrived {
        if referrers.has_namesake(path)? {
            arrivals.push(path);
        }
    }
    // The new names count too: a file that arrives can capture another's links.
    let files = changes
        .origins
        .iter()
        .flat_map(|(to, from)| [to, from])
        .chain(&changes.removed)
        .chain(arrivals);
    let causes: Causes = files.cloned().collect();
    let folders = changes.folders.iter().map(|folder| &folder.from);
    let keys: HashSet<String> = causes
        .iter()
        .chain(folders)
        .map(|path| link_key(path.as_str()))
        .collect();
    if keys.is_empty() {
        return Ok(());
    }

    let is_thorough = changes.moves_any() && changes.handling != Handling::AsGiven;
    let mut found = referrers.with_keys(mending.draft, &keys, is_thorough)?;
    let moved = changes
        .origins
        .iter()
        .filter(|(to, from)| can_hold_links(to) && can_hold_links(from));
    found.files.extend(moved.map(|(to, _)| to.clone()));
    // The links of these were written for the vault as it is afterwards.
    let is_given = |path: &VaultPath| {
        changes.handling == Handling::AsGiven && changes.written.contains_key(path)
    };
    let is_new = |path: &VaultPath| {
        changes.arrived.contains(path) && !changes.fresh_targets.contains_key(path)
    };
    found.files.retain(|path| !is_new(path) && !is_given(path));

    let view = mending.draft.view();
    let is_folder = |path: &str| is_folder(view, path);
    for sight in Sight::EACH {
        let sources = mending.read(&found, sight, is_thorough)?;
        if sources.is_empty() {
            continue;
        }
        let moved_sources = || {
            sources
                .iter()
                .filter(|source| source.path != source.old_path)
        };
        let mut keys = keys.clone();
        keys.extend(
            moved_sources()
                .flat_map(|source| &source.links)
                .map(|link| link_key(&link.target)),
        );
        let mut now = referrers.resolver(mending.draft, &found, &keys, sight);
        for source in moved_sources() {
            assume_unseen_targets(&mut now, view, source);
        }
        let relocation = relocation(now, changes);
        let is_referrer = |source: &&Source| {
            !mending.is_unseen(&source.path)
                && relocation.is_referrer(&source.old_path, &source.links)
        };
        mending.tally.referrers += sources.iter().filter(is_referrer).count();
        let follower = LiteralPaths {
            relocation: &relocation,
            folders: &changes.folders,
            is_folder: &is_folder,
        };
        mending.mend(&sources, &follower, &causes)?;
    }
    Ok(())
}

pub fn is_folder(view: &View, path: &str) -> bool {
    VaultPath::parse(path)
        .is_ok_and(|path| matches!(view.locate(&path), Ok(Some(it)) if it.is_folder()))
}

/// `now` has the files as they are after the changes.
fn relocation(now: Resolver, changes: &Changes) -> Relocation {
    let mut before = now;
    for path in changes.origins.keys().chain(&changes.arrived) {
        before.remove(path);
    }
    for path in changes.origins.values().chain(&changes.removed) {
        before.insert(path.clone());
    }
    let moves = changes
        .origins
        .iter()
        .map(|(to, from)| (from.clone(), to.clone()));
    let mut relocation = Relocation::new(before, moves.collect());
    for path in &changes.removed {
        relocation.remove(path.clone());
    }
    for (path, targets) in &changes.fresh_targets {
        let old_path = changes.origins.get(path).unwrap_or(path);
        relocation.keep_fresh_targets(old_path.clone(), targets.clone());
    }
    for path in &changes.arrived {
        relocation.add(path.clone());
    }
    relocation
}

/// A moved note's `../Attachments/a.png` must still lead there if that folder is excluded. The file
/// is taken to exist without a look, so that the caller learns nothing from the new text.
pub fn assume_unseen_targets(files: &mut Resolver, view: &View, source: &Source) {
    for link in &source.links {
        if let Some(path) = Relocation::path_by_steps(&source.old_path, link)
            && view.hides(&path, false)
            && view.hides(&path.parent(), true)
            && files.resolve(&link.target, &source.old_path).is_none()
        {
            files.insert(path);
        }
    }
}

impl Follower for LiteralPaths<'_> {
    fn rewrite(&self, source: &Source, text: &str, extent: Extent) -> Result<Option<String>> {
        let path = &source.old_path;
        let renamed = if extent == Extent::Whole {
            self.renamed(path, text, &source.names)
        } else {
            None
        };
        match renamed {
            Some(text) => Ok(self
                .relocation
                .rewrite(path, &text, &links_in(path, &text))?
                .or(Some(text))),
            None => self.relocation.rewrite(path, text, &source.links),
        }
    }

    fn broken_links<'s>(&self, source: &'s Source, is_rewritten: bool) -> Vec<&'s Link> {
        let is_broken = if is_rewritten {
            Relocation::is_to_removed
        } else {
            Relocation::breaks
        };
        source
            .links
            .iter()
            .filter(|link| is_broken(self.relocation, &source.old_path, link))
            .collect()
    }

    fn stale_name<'s>(&self, source: &'s Source, is_rewritten: bool) -> Option<&'s Name> {
        let is_stale = if is_rewritten {
            Self::is_in_doubt
        } else {
            Self::is_stale
        };
        source
            .names
            .iter()
            .find(|name| is_stale(self, &source.old_path, name))
    }
}
