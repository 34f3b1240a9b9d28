//! `tags`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use protocol::{Result, TagCount, Tags, VaultPath};

use super::content::Label;
use super::lookup::Lookup;
use super::paging::{Paged, Paging};
use crate::text::fold;

/// Below this many notes, asking each for its tags is quicker than going through all tags.
const FEW_NOTES: usize = 16;

/// The most used first. A tag counts once for each note.
pub fn tags(view: &Lookup<'_>, scope: &VaultPath, paging: Paging) -> Result<Tags> {
    let scope = view.notes_under(&view.scope(scope)?);
    let mut spellings = Spellings::default();
    if scope.count_ones(..) < FEW_NOTES {
        for id in scope.ones() {
            view.metadata(id, |metadata| {
                metadata.tags.iter().for_each(|tag| spellings.add(tag))
            });
        }
    } else {
        view.each_label(Label::Tag, &scope, |_| true, |tag, _| spellings.add(tag));
    }
    let Paged {
        entries,
        next_offset,
        total,
    } = paging.cut(spellings.most_used_first(), |(tag, count)| {
        Some(TagCount { tag, count })
    });
    Ok(Tags {
        tags: entries,
        next_offset,
        total,
    })
}

/// Counts names that differ only in letter case as one.
#[derive(Default)]
pub struct Spellings(HashMap<String, usize>);

impl Spellings {
    pub fn add(&mut self, name: &str) {
        match self.0.get_mut(name) {
            Some(count) => *count += 1,
            None => drop(self.0.insert(name.to_owned(), 1)),
        }
    }

    /// Each in its most common spelling, with its count.
    pub fn most_used_first(self) -> Vec<(String, usize)> {
        let mut spellings: Vec<_> = self.0.into_iter().collect();
        spellings.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| b.0.cmp(&a.0)));
        let mut names = BTreeMap::new();
        for (name, count) in spellings {
            names.entry(fold(&name)).or_insert((name, 0)).1 += count;
        }
        let mut names: Vec<_> = names.into_values().collect();
        names.sort_by_key(|(_, count)| Reverse(*count));
        names
    }
}
