//! `tags`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use protocol::{Result, TagCount, Tags, VaultPath};

use super::content::Label;
use super::lookup::Lookup;
use super::paging::Paging;
use crate::text::fold;

/// Below this many notes, asking each for its tags is quicker than going through all tags.
const FEW_NOTES: usize = 16;

/// The most used tag comes first. A tag counts once for each note.
pub fn tags(lookup: &Lookup<'_>, scope: &VaultPath, paging: Paging) -> Result<Tags> {
    let scope = lookup.notes_under(&lookup.scope(scope)?);
    let mut spellings = Spellings::default();
    if scope.count_ones(..) < FEW_NOTES {
        for id in scope.ones() {
            lookup.metadata(id, |metadata| {
                for tag in &metadata.tags {
                    spellings.add(tag);
                }
            });
        }
    } else {
        lookup.each_label(Label::Tag, &scope, |_| true, |tag, _| spellings.add(tag));
    }
    let entry = |NameCount { name, count }| Some(TagCount { tag: name, count });
    let page = paging.cut(spellings.most_used_first(), entry);
    Ok(Tags {
        tags: page.entries,
        next_offset: page.next_offset,
        total: page.total,
    })
}

pub struct NameCount {
    pub name: String,
    pub count: usize,
}

/// Counts names, and takes spellings that differ only in letter case for the same name.
#[derive(Default)]
pub struct Spellings(HashMap<String, usize>);

impl Spellings {
    pub fn add(&mut self, name: &str) {
        if let Some(count) = self.0.get_mut(name) {
            *count += 1;
        } else {
            self.0.insert(name.to_owned(), 1);
        }
    }

    /// Each name in its commonest spelling, with the count of all its spellings.
    pub fn most_used_first(self) -> Vec<NameCount> {
        let mut spellings: Vec<NameCount> = self
            .0
            .into_iter()
            .map(|(name, count)| NameCount { name, count })
            .collect();
        spellings.sort_by(|a, b| b.count.cmp(&a.count).then_with(|| b.name.cmp(&a.name)));
        let mut by_folded_name = BTreeMap::new();
        for NameCount { name, count } in spellings {
            let entry = by_folded_name.entry(fold(&name));
            entry.or_insert(NameCount { name, count: 0 }).count += count;
        }
        let mut names: Vec<NameCount> = by_folded_name.into_values().collect();
        names.sort_by_key(|name| Reverse(name.count));
        names
    }
}
