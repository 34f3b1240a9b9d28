//! The files that a broken link may have meant.

use std::cmp::Reverse;

use itertools::Itertools;
use notes::{NoteName, link_key};
use protocol::VaultPath;

use super::content::Label;
use super::lookup::Lookup;
use super::mentions::aliases;

pub const MOST_NEAR: usize = 3;
/// Only the names with the best sketches are compared letter by letter.
const COMPARED: usize = 24;
/// From 0 to 1. At this likeness, one letter in five is wrong.
const LEAST_LIKENESS: f64 = 0.8;
/// No file's name is longer.
const NAME_BYTES: usize = 255;

/// The names and aliases of all visible files.
pub struct NearFiles<'a>(Vec<Named<'a>>);

struct Named<'a> {
    path: &'a VaultPath,
    /// The [`link_key`] of its name or of an alias.
    key: String,
    sketch: Sketch,
}

/// One bit for each pair of neighbouring letters. Comparing two takes a few instructions.
#[derive(Clone, Copy)]
struct Sketch(u128);

impl<'a> NearFiles<'a> {
    pub fn new(lookup: &'a Lookup<'_>) -> Self {
        let with_aliases = lookup.candidates(Label::Property, &["aliases"]);
        let mut all = Vec::new();
        for id in lookup.catalog.under(&VaultPath::root()) {
            let Some(path) = lookup.catalog.path(id) else {
                continue;
            };
            let mut names = vec![path.name().to_owned()];
            if with_aliases.contains(id) {
                names.extend(aliases(lookup, id));
            }
            for name in names.iter().filter(|name| name.len() <= NAME_BYTES) {
                let key = link_key(name);
                let sketch = Sketch::of(&key);
                all.push(Named { path, key, sketch });
            }
        }
        Self(all)
    }

    /// The likeliest comes first.
    pub fn to(&self, target: &str) -> Vec<&'a VaultPath> {
        let key = link_key(target);
        if key.len() > NAME_BYTES {
            return Vec::new();
        }
        let sketch = Sketch::of(&key);
        let rank = |named: &&Named<'a>| (sketch.distance(named.sketch), named.path);
        let candidates = self.0.iter().k_smallest_by_key(COMPARED, rank);
        let near = candidates.filter(|named| is_near(&key, &named.key));
        near.sorted_by_key(|named| Reverse(named.key == key))
            .map(|named| named.path)
            .unique()
            .take(MOST_NEAR)
            .collect()
    }
}

/// Whether `typed` may be a slip for `name`. Names that differ in a number are not near.
pub fn is_near(typed: &str, name: &str) -> bool {
    let digits = |name: &str| name.chars().filter(|c| c.is_numeric()).collect::<String>();
    let is_misspelt = || {
        digits(typed) == digits(name)
            && strsim::normalized_damerau_levenshtein(typed, name) >= LEAST_LIKENESS
    };
    typed == name || NoteName::new(typed).is_near(&NoteName::new(name)) || is_misspelt()
}

impl Sketch {
    fn of(key: &str) -> Self {
        let letters = key.chars().filter(|c| c.is_alphanumeric());
        let framed = [' '].into_iter().chain(letters).chain([' ']);
        let mut bits = 0;
        for (first, second) in framed.tuple_windows() {
            bits |= 1_u128 << ((u32::from(first) * 37 + u32::from(second)) % u128::BITS);
        }
        Self(bits)
    }

    /// The share of the pairs that only one of the two has, in thousandths.
    fn distance(self, other: Self) -> u32 {
        1_000 * (self.0 ^ other.0).count_ones() / (self.0 | other.0).count_ones()
    }
}
