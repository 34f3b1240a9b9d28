//! Putting the assistant's text together with what the user has typed meanwhile.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use itertools::Itertools;
use notes::{can_hold_links, links_in, splice};
use protocol::{Revision, VaultPath};
use vault::{Leeway, merge};

use super::record::Base;
use super::texts::Texts;

/// The vault's file, and what the assistant has made of it.
pub struct Versions<'a> {
    pub path: &'a VaultPath,
    /// Without a base, both have made a file of the same name.
    pub base: Option<&'a Base>,
    pub typed: &'a [u8],
    pub wanted: &'a [u8],
}

/// A text, with the places at which its links name their files.
struct Linking<'a> {
    text: &'a str,
    targets: Vec<Range<usize>>,
}

impl Versions<'_> {
    /// `None` where the two overlap.
    pub fn merged(&self, texts: &Texts) -> Option<Vec<u8>> {
        let is_untouched = |base: &Base| base.revision == Revision::of(self.typed);
        if self.typed == self.wanted || self.base.is_some_and(is_untouched) {
            return Some(self.wanted.to_vec());
        }
        let Some(base) = self.base else {
            return merge(b"", self.typed, self.wanted, Leeway::TakenIn);
        };
        let given = texts.of(base)?;
        let leeway = if self.path.is_markdown() {
            Leeway::TakenInOrAdded
        } else {
            Leeway::TakenIn
        };
        let merged = merge(given.as_bytes(), self.typed, self.wanted, leeway);
        merged.or_else(|| self.merged_after_relinking(&given, leeway))
    }

    /// Links that have followed a rename in the vault are no edit of their lines.
    fn merged_after_relinking(&self, given: &str, leeway: Leeway) -> Option<Vec<u8>> {
        if !can_hold_links(self.path) {
            return None;
        }
        let given = Linking::of(self.path, given);
        let typed = Linking::of(self.path, str::from_utf8(self.typed).ok()?);
        let wanted = Linking::of(self.path, str::from_utf8(self.wanted).ok()?);
        let renames = given.renames_in(&typed);
        let given = given.renamed(&renames);
        let wanted = wanted.renamed(&renames);

        // The assistant may have changed or removed one of those very links.
        let given_links = Linking::of(self.path, &given).counts();
        let wanted_links = Linking::of(self.path, &wanted).counts();
        let is_kept = |target: &&str| wanted_links.get(target) >= given_links.get(target);
        if renames.is_empty() || !renames.values().all(is_kept) {
            return None;
        }
        merge(given.as_bytes(), self.typed, wanted.as_bytes(), leeway)
    }
}

impl<'a> Linking<'a> {
    fn of(path: &VaultPath, text: &'a str) -> Self {
        let links = links_in(path, text).into_iter();
        let targets = links.map(|link| link.target_range);
        Self {
            text,
            targets: targets.sorted_by_key(|range| range.start).collect(),
        }
    }

    fn spelling(&self, target: &Range<usize>) -> &'a str {
        self.text.get(target.clone()).unwrap_or_default()
    }

    fn spellings(&self) -> impl Iterator<Item = &'a str> {
        self.targets.iter().map(|target| self.spelling(target))
    }

    fn counts(&self) -> HashMap<&'a str, usize> {
        self.spellings().counts()
    }

    /// The targets that no link of `later` has any more, each with the one in its place.
    fn renames_in(&self, later: &Self) -> HashMap<&'a str, &'a str> {
        if self.targets.len() != later.targets.len() {
            return HashMap::new();
        }
        let remaining: HashSet<&str> = later.spellings().collect();
        let pairs = self.spellings().zip(later.spellings());
        pairs.filter(|(old, _)| !remaining.contains(old)).collect()
    }

    fn renamed(&self, renames: &HashMap<&str, &str>) -> String {
        let change = |target: &Range<usize>| {
            let new = renames.get(self.spelling(target))?;
            Some((target.clone(), *new))
        };
        splice(self.text, self.targets.iter().filter_map(change))
    }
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
