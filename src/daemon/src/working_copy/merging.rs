//! Putting the assistant's text together with what the user has typed meanwhile.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;
use notes::{Link, can_hold_links, links_in, splice};
use protocol::{Revision, VaultPath};
use vault::{Leeway, merge};

use super::record::Base;
use super::texts::Texts;
use super::users_renames::UsersRenames;

/// The vault's file, and what the assistant has made of it.
pub struct Versions<'a> {
    pub path: &'a VaultPath,
    /// Without a base, both have made a file of the same name.
    pub base: Option<&'a Base>,
    pub typed: &'a [u8],
    pub wanted: &'a [u8],
    pub renames: &'a UsersRenames,
}

/// A text with its links, in their order.
struct Linking<'a> {
    text: &'a str,
    links: Vec<Link>,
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
        let renames = given.renames_in(&typed, self.renames);

        // The assistant may have added, changed or removed one of those very links.
        let given_counts = given.spellings().counts();
        let wanted_counts = wanted.spellings().counts();
        let is_left_alone = |(old, new): (&&str, &&str)| {
            let count = |counts: &HashMap<&str, usize>, it| counts.get(it).copied().unwrap_or(0);
            let both = |counts| count(counts, *old) + count(counts, *new);
            count(&wanted_counts, *old) <= count(&given_counts, *old)
                && both(&wanted_counts) >= both(&given_counts)
        };
        if renames.is_empty() || !renames.iter().all(is_left_alone) {
            return None;
        }
        let given = given.renamed(&renames);
        let wanted = wanted.renamed(&renames);
        merge(given.as_bytes(), self.typed, wanted.as_bytes(), leeway)
    }
}

impl<'a> Linking<'a> {
    fn of(path: &VaultPath, text: &'a str) -> Self {
        let mut links = links_in(path, text);
        links.sort_by_key(|link| link.target_range.start);
        Self { text, links }
    }

    fn spelling(&self, link: &Link) -> &'a str {
        self.text.get(link.target_range.clone()).unwrap_or_default()
    }

    fn spellings(&self) -> impl Iterator<Item = &'a str> {
        self.links.iter().map(|link| self.spelling(link))
    }

    /// The targets that no link of `later` has any more, each with the one in its place. If a
    /// target's file is still there, the user has chosen another file.
    fn renames_in(&self, later: &Self, vault: &UsersRenames) -> HashMap<&'a str, &'a str> {
        let mut renames = HashMap::new();
        if self.links.len() != later.links.len() {
            return renames;
        }
        let remaining: HashSet<&str> = later.spellings().collect();
        for (link, new) in self.links.iter().zip(later.spellings()) {
            let old = self.spelling(link);
            if !remaining.contains(old) && !vault.has_kept_name(&link.target) {
                renames.insert(old, new);
            }
        }
        renames
    }

    fn renamed(&self, renames: &HashMap<&str, &str>) -> String {
        let change = |link: &Link| {
            let new = renames.get(self.spelling(link))?;
            Some((link.target_range.clone(), *new))
        };
        splice(self.text, self.links.iter().filter_map(change))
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
