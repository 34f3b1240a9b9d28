//! Which edits only make sense together with a move.

use std::collections::HashSet;

use bytes::Bytes;
use notes::{can_hold_links, link_key, links_in};
use protocol::{Result, Revision, VaultPath};

use super::Step;

/// The positions of the steps that point a link after one of the moves at `positions`.
pub fn relinks(
    steps: &[Step],
    positions: impl IntoIterator<Item = usize>,
    content: impl Fn(Revision) -> Result<Option<Bytes>>,
) -> Result<Vec<usize>> {
    let mut old_keys = HashSet::new();
    let mut new_keys = HashSet::new();
    for position in positions {
        if let Some(Step::Move { from, to }) = steps.get(position) {
            old_keys.insert(link_key(from.as_str()));
            new_keys.insert(link_key(to.as_str()));
        }
    }
    if old_keys.is_empty() {
        return Ok(Vec::new());
    }
    let targets = |path: &VaultPath, revision: Revision| -> Result<HashSet<String>> {
        let content = content(revision)?.unwrap_or_default();
        Ok(links_in(path, &String::from_utf8_lossy(&content))
            .into_iter()
            .map(|link| link.target)
            .collect())
    };
    let mut following = Vec::new();
    for (position, step) in steps.iter().enumerate() {
        if let Step::Replace {
            path,
            before,
            after,
            ..
        } = step
            && can_hold_links(path)
        {
            let old = targets(path, *before)?;
            let new = targets(path, *after)?;
            let mut dropped = old.difference(&new);
            let mut added = new.difference(&old);
            let leaves_old_name = dropped.any(|target| old_keys.contains(&link_key(target)));
            if leaves_old_name && added.any(|target| new_keys.contains(&link_key(target))) {
                following.push(position);
            }
        }
    }
    Ok(following)
}
