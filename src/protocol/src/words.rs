//! Counts, lists and suggestions in English sentences.

use std::fmt::Display;

use crate::text::{fold_name, shorten};

/// A name is compared by this many of its first characters.
const COMPARED_CHARS: usize = 80;
/// The Jaro-Winkler likeness above which one name is probably a slip for another.
const LEAST_LIKENESS: f64 = 0.85;

/// Like `1 file` or `3 files`, for a noun whose plural ends in a plain `s`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// Like `A, B and 3 more`, with at most `shown` items named.
pub fn first_few<T: Display>(items: impl IntoIterator<Item = T>, shown: usize) -> String {
    let mut items = items.into_iter();
    let named: Vec<T> = items.by_ref().take(shown).collect();
    let total = named.len() + items.count();
    first_few_of(named, shown, total)
}

/// Like [`first_few`], where `items` need only be the first of `total`.
pub fn first_few_of<T: Display>(
    items: impl IntoIterator<Item = T>,
    shown: usize,
    total: usize,
) -> String {
    let named: Vec<String> = items
        .into_iter()
        .take(shown)
        .map(|item| item.to_string())
        .collect();
    let listing = named.join(", ");
    match total.saturating_sub(shown) {
        0 => listing,
        more => format!("{listing} and {more} more"),
    }
}

/// The name that `typed` is probably a slip for. It suits short names, such as keys and functions.
pub fn closest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let comparable = |name: &str| fold_name(&shorten(name, COMPARED_CHARS));
    let typed = comparable(typed);
    let (likeness, best) = names
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, &comparable(name)), name))
        .max_by(|(one, _), (other, _)| one.total_cmp(other))?;
    (likeness > LEAST_LIKENESS).then_some(best)
}

pub fn did_you_mean(name: impl Display) -> String {
    format!("Did you mean {name}?")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_is_singular() {
        let counts = [0, 1, 2].map(|number| count(number, "file"));
        assert_eq!(counts, ["0 files", "1 file", "2 files"]);
    }

    #[test]
    fn a_list_counts_what_it_leaves_out() {
        assert_eq!(first_few(["a", "b"], 2), "a, b");
        assert_eq!(first_few(["a", "b", "c", "d"], 2), "a, b and 2 more");
        assert_eq!(first_few_of(["a", "b"], 2, 9), "a, b and 7 more");
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(closest("Lenght", ["lower", "length"]), Some("length"));
        assert_eq!(closest("size", ["lower", "length"]), None);
    }
}
