//! Text that goes to another note, and the links that lead to it or stand in it.

use std::collections::{BTreeMap, HashSet};

use notes::{
    Holder, Link, LiteralPaths, Name, Redirects, Relocation, Resolver, Transfer, link_key,
};
use protocol::{Error, Result, VaultPath};
use vault::Causes;

use super::mending::{Extent, Follower, Mending};
use super::paths::{assume_unseen_targets, is_folder};
use super::referrers::{Referrers, Sight};
use super::source::Source;

/// The links that can't follow are counted in the next round, which sees their target go.
struct TransferFollower<'a> {
    redirects: &'a Redirects,
    files: &'a Resolver,
    /// After a merge, queries follow as they would follow a move.
    queries: Option<LiteralPaths<'a>>,
}

pub fn follow(mending: &mut Mending, referrers: &mut Referrers, transfer: &Transfer) -> Result<()> {
    let Transfer { from, to, heading } = transfer;
    let view = mending.draft.view();
    let mut keys = HashSet::from([link_key(from.as_str())]);
    let mut found = referrers.with_keys(mending.draft, &keys, true)?;
    found.files.retain(|path| path != from && path != to);
    let mut source = Source::new(from, from, mending.draft.read(from)?);
    let mut destination = Source::new(to, to, mending.draft.read(to)?);
    keys.insert(link_key(to.as_str()));
    keys.extend(source.links.iter().map(|link| link_key(&link.target)));

    let mut files = referrers.resolver(mending.draft, &found, &keys, Sight::Caller);
    assume_unseen_targets(&mut files, view, &source);
    let moves = BTreeMap::from([(from.clone(), to.clone())]);
    let relocation = Relocation::new(files.clone(), moves);
    let is_folder = |path: &str| is_folder(view, path);
    let queries = || {
        heading.is_none().then_some(LiteralPaths {
            relocation: &relocation,
            folders: &[],
            is_folder: &is_folder,
        })
    };
    if let Some(queries) = queries() {
        source = with_queries_renamed(&source, &queries).unwrap_or(source);
        destination = with_queries_renamed(&destination, &queries).unwrap_or(destination);
    }

    let seen = mending.read(&found, Sight::Caller, true)?;
    let others: Vec<Holder> = seen.iter().filter_map(holder).collect();
    let whole = |note| holder(note).ok_or_else(|| Error::not_text(&note.path));
    let done = transfer.carry_out(&whole(&source)?, &whole(&destination)?, &others, &files)?;
    let is_referrer =
        |other: &&Holder| !mending.is_unseen(other.path) && done.redirects.concerns(other, &files);
    mending.tally.referrers += others.iter().filter(is_referrer).count();
    if done.destination.as_bytes() != mending.draft.read(to)? {
        mending.draft.replace(to, done.destination.into_bytes())?;
        mending.tally.rewritten.insert(to.clone());
    }

    let causes: Causes = [from.clone(), to.clone()].into();
    let follower = |files| TransferFollower {
        redirects: &done.redirects,
        files,
        queries: queries(),
    };
    mending.mend(&seen, &follower(&files), &causes)?;
    let unseen_sights = [Sight::WithExcluded, Sight::All];
    let resolvers = unseen_sights.map(|it| referrers.resolver(mending.draft, &found, &keys, it));
    for (sight, files) in unseen_sights.into_iter().zip(&resolvers) {
        let sources = mending.read(&found, sight, true)?;
        mending.mend(&sources, &follower(files), &causes)?;
    }
    match done.source {
        Some(rest) => mending.draft.replace(from, rest.into_bytes()).map(drop),
        None => mending.draft.trash(from).map(drop),
    }
}

/// None for a file that isn't UTF-8.
fn holder(source: &Source) -> Option<Holder<'_>> {
    Some(Holder {
        path: &source.path,
        text: source.text()?,
        links: &source.links,
    })
}

/// None if the file can stay as it is.
fn with_queries_renamed(source: &Source, queries: &LiteralPaths) -> Option<Source> {
    let path: &VaultPath = &source.path;
    let text = queries.renamed(path, source.text()?, &source.names)?;
    Some(Source::new(path, path, text.into()))
}

impl Follower for TransferFollower<'_> {
    fn rewrite(&self, source: &Source, _: &str, extent: Extent) -> Result<Option<String>> {
        let renamed = match &self.queries {
            Some(queries) if extent == Extent::Whole => with_queries_renamed(source, queries),
            _ => None,
        };
        let Some(holder) = holder(renamed.as_ref().unwrap_or(source)) else {
            return Ok(None);
        };
        let relinked = self.redirects.rewrite(&holder, self.files)?;
        Ok(relinked.or_else(|| renamed.is_some().then(|| holder.text.to_owned())))
    }

    fn broken_links<'s>(&self, _: &'s Source, _: bool) -> Vec<&'s Link> {
        Vec::new()
    }

    fn stale_name<'s>(&self, source: &'s Source, is_rewritten: bool) -> Option<&'s Name> {
        self.queries.as_ref()?.stale_name(source, is_rewritten)
    }
}
