//! Putting the assistant's text together with what the user has typed meanwhile.

use std::collections::{BTreeSet, HashMap};

use notes::links_in;
use protocol::{Revision, VaultPath, text};
use vault::merge;

use super::record::Base;
use super::texts::Texts;

/// `None` where the two overlap. Without a `base`, both have made a file of the same name.
pub fn merged(base: Option<&Base>, texts: &Texts, typed: &[u8], wanted: &[u8]) -> Option<Vec<u8>> {
    let is_untouched = base.is_some_and(|base| base.revision == Revision::of(typed));
    if is_untouched || typed == wanted {
        return Some(wanted.to_vec());
    }
    let given = match base {
        Some(base) => texts.of(base)?,
        None => String::new(),
    };
    if let Some(merged) = merge(given.as_bytes(), typed, wanted) {
        return Some(merged);
    }
    let is_settled = takes_in(
        &given,
        str::from_utf8(typed).ok()?,
        str::from_utf8(wanted).ok()?,
    );
    is_settled.then(|| wanted.to_vec())
}

/// Whether `wanted` has every line that the user has added, and none that the user has removed.
/// This is how an assistant settles an overlap.
fn takes_in(given: &str, typed: &str, wanted: &str) -> bool {
    let given = line_counts(given);
    let typed = line_counts(typed);
    let wanted = line_counts(wanted);
    let mut has_added = false;
    for line in given.keys().chain(typed.keys()) {
        let count_in = |counts: &HashMap<&str, usize>| counts.get(*line).copied().unwrap_or(0);
        let is_added = count_in(&typed) > count_in(&given);
        let is_removed = count_in(&typed) < count_in(&given);
        if (is_added && count_in(&wanted) < count_in(&typed))
            || (is_removed && count_in(&wanted) > count_in(&typed))
        {
            return false;
        }
        has_added |= is_added;
    }
    has_added
}

fn line_counts(whole: &str) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    for line in text::without_bom(whole).lines() {
        if !line.trim().is_empty() {
            *counts.entry(line).or_default() += 1;
        }
    }
    counts
}

/// The targets of the links that the assistant has written or changed itself.
pub fn fresh_targets(path: &VaultPath, given: &str, wanted: &str) -> BTreeSet<String> {
    let targets = |text: &str| -> Vec<String> {
        let links = links_in(path, text).into_iter();
        links.map(|link| link.target).collect()
    };
    let old = targets(given);
    let new = targets(wanted);
    // Only their order shows that the links to two notes were swapped.
    if old.len() == new.len() {
        let changed = new.into_iter().zip(old).filter(|(new, old)| new != old);
        return changed.map(|(new, _)| new).collect();
    }
    let old = BTreeSet::from_iter(old);
    new.into_iter().filter(|new| !old.contains(new)).collect()
}
