//! Which edits only make sense together with a move.

use std::collections::HashSet;
use std::sync::Arc;

use super::Step;
use crate::markdown::{can_hold_links, link_key, links_in};
use crate::values::{Revision, VaultPath};

/// The positions of the steps that point a link after one of the moves at `positions`.
pub fn relinks(
    steps: &[Step],
    positions: impl IntoIterator<Item = usize>,
    content: impl Fn(Revision) -> Option<Arc<[u8]>>,
) -> Vec<usize> {
    let (mut old_keys, mut new_keys) = (HashSet::new(), HashSet::new());
    for position in positions {
        if let Some(Step::Move { from, to }) = steps.get(position) {
            old_keys.insert(link_key(from.as_str()));
            new_keys.insert(link_key(to.as_str()));
        }
    }
    let targets = |path: &VaultPath, revision: Revision| -> HashSet<String> {
        let content = content(revision).unwrap_or_default();
        links_in(path, &String::from_utf8_lossy(&content)).into_iter().map(|link| link.target).collect()
    };
    let follows = |position: &usize| match &steps[*position] {
        Step::Replace { path, before, after } if can_hold_links(path) && !old_keys.is_empty() => {
            let (old, new) = (targets(path, *before), targets(path, *after));
            old.difference(&new).any(|target| old_keys.contains(&link_key(target)))
                && new.difference(&old).any(|target| new_keys.contains(&link_key(target)))
        }
        _ => false,
    };
    (0..steps.len()).filter(follows).collect()
}
