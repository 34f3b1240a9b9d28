//! Which heading of a note's new text is which of its old text.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use itertools::Itertools;

use super::subpath::compared;
use crate::lines::slice;
use crate::parts::Heading;

/// A heading with its own text, which ends at the next heading of any level.
pub struct Section<'a> {
    heading: &'a Heading,
    body: &'a str,
}

pub fn sections<'a>(text: &'a str, headings: &'a [Heading]) -> Vec<Section<'a>> {
    let mut sections = Vec::with_capacity(headings.len());
    for (index, heading) in headings.iter().enumerate() {
        let next = headings.get(index + 1);
        let end = next.map_or(text.len(), |next| next.section.start);
        let body = slice(text, heading.body_start..end).trim();
        sections.push(Section { heading, body });
    }
    sections
}

/// For each old section, its position among the new sections, or None if it is gone.
///
/// The surest signs come first, and each step pairs only sections that are still free.
pub fn pair(old: &[Section], new: &[Section]) -> Vec<Option<usize>> {
    let mut pairs = Pairs {
        old,
        new,
        successors: vec![None; old.len()],
        is_taken: vec![false; new.len()],
    };
    pairs.by_own_text();
    pairs.by_ends();
    pairs.by_key(|section| Some((section.heading.text.as_str(), section.body)));
    pairs.by_key(|section| Some(compared(&section.heading.text)));
    pairs.by_place();
    pairs.by_key(|section| Some(section.body).filter(|body| !body.is_empty()));
    pairs.successors
}

struct Pairs<'a> {
    old: &'a [Section<'a>],
    new: &'a [Section<'a>],
    successors: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a> Pairs<'a> {
    fn join(&mut self, old: usize, new: usize) {
        self.successors[old] = Some(new);
        self.is_taken[new] = true;
    }

    fn join_if_free(&mut self, old: usize, new: usize) {
        if self.successors[old].is_none() && !self.is_taken[new] {
            self.join(old, new);
        }
    }

    /// Text that only one section has tells more than a name, which renumbering hands on to another
    /// section.
    fn by_own_text(&mut self) {
        // Where no heading has changed, only text has moved.
        let same_at_start = count_same(self.old.iter(), self.new.iter());
        if same_at_start == self.old.len() && same_at_start == self.new.len() {
            return;
        }
        let old_empty = names_without_text(self.old);
        let new_empty = names_without_text(self.new);
        let new_owners = sole_owners(self.new);
        for (body, old) in sole_owners(self.old) {
            let Some(&new) = new_owners.get(body) else {
                continue;
            };
            let old_heading = self.old[old].heading;
            let new_heading = self.new[new].heading;
            // Text that leaves its heading empty, or fills an empty one, has moved too.
            let has_moved =
                new_empty.contains(&old_heading.text) || old_empty.contains(&new_heading.text);
            if old_heading.level == new_heading.level && !has_moved {
                self.join(old, new);
            }
        }
    }

    /// The headings that start and end both lists alike. This tells twins apart.
    fn by_ends(&mut self) {
        let leading = count_same(self.old.iter(), self.new.iter());
        let trailing = count_same(
            self.old[leading..].iter().rev(),
            self.new[leading..].iter().rev(),
        );

        for position in 0..leading {
            self.join_if_free(position, position);
        }
        for distance in 1..=trailing {
            self.join_if_free(self.old.len() - distance, self.new.len() - distance);
        }
    }

    fn by_key<K: Hash + Eq>(&mut self, key: impl Fn(&Section<'a>) -> Option<K>) {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (position, section) in self.new.iter().enumerate() {
            if !self.is_taken[position]
                && let Some(key) = key(section)
            {
                free.entry(key).or_default().push_back(position);
            }
        }
        for position in 0..self.old.len() {
            if self.successors[position].is_none()
                && let Some(key) = key(&self.old[position])
                && let Some(found) = free.get_mut(&key).and_then(VecDeque::pop_front)
            {
                self.join(position, found);
            }
        }
    }

    /// A heading was renamed if another stands in its place, above much the same text.
    fn by_place(&mut self) {
        for position in 0..self.old.len() {
            let place = match position.checked_sub(1) {
                Some(previous) => self.successors[previous].map(|previous| previous + 1),
                None => Some(0),
            };
            self.join_if_alike(position, place);
        }
        for position in (0..self.old.len()).rev() {
            let next = match self.successors.get(position + 1) {
                Some(successor) => *successor,
                None => Some(self.new.len()),
            };
            self.join_if_alike(position, next.and_then(|next| next.checked_sub(1)));
        }
    }

    fn join_if_alike(&mut self, old: usize, new: Option<usize>) {
        if let Some(new) = new
            && self.successors[old].is_none()
            && self.is_taken.get(new) == Some(&false)
            && are_alike(&self.old[old], &self.new[new])
        {
            self.join(old, new);
        }
    }
}

/// How many sections have the same heading before the first difference.
fn count_same<'a>(
    old: impl Iterator<Item = &'a Section<'a>>,
    new: impl Iterator<Item = &'a Section<'a>>,
) -> usize {
    old.zip(new)
        .take_while(|(old, new)| {
            old.heading.level == new.heading.level && old.heading.text == new.heading.text
        })
        .count()
}

fn names_without_text<'a>(sections: &[Section<'a>]) -> HashSet<&'a String> {
    sections
        .iter()
        .filter(|section| section.body.is_empty())
        .map(|section| &section.heading.text)
        .collect()
}

/// Each text that exactly one section has, with that section's position.
fn sole_owners<'a>(sections: &[Section<'a>]) -> HashMap<&'a str, usize> {
    let filled = sections
        .iter()
        .enumerate()
        .filter(|(_, section)| !section.body.is_empty());
    let owners = filled
        .map(|(position, section)| (section.body, position))
        .into_group_map();
    owners
        .into_iter()
        .filter(|(_, owners)| owners.len() == 1)
        .map(|(body, owners)| (body, owners[0]))
        .collect()
}

fn are_alike(old: &Section, new: &Section) -> bool {
    let old_name = words(&old.heading.text);
    let new_name = words(&new.heading.text);
    let has_grown_or_shrunk = !old_name.is_disjoint(&new_name)
        && (old_name.is_subset(&new_name) || new_name.is_subset(&old_name));
    if old.body == new.body || has_grown_or_shrunk {
        return true;
    }
    let old_words = words(old.body);
    let new_words = words(new.body);
    let shared = old_words.intersection(&new_words).count();
    shared > 0 && 2 * shared >= old_words.len().min(new_words.len())
}

fn words(text: &str) -> HashSet<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}
