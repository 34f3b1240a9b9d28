//! What an error offers in place of a target that is missing or ambiguous.

use std::cmp::Ordering;

use itertools::Itertools;
use protocol::text::{fold_name, shorten};
use protocol::words::first_few_of;

const SHOWN: usize = 12;
const NEAREST: usize = 3;
const LEAST_LIKENESS: f64 = 0.3;
pub const COMPARED: usize = 20_000;
const CHARS: usize = 160;

pub fn quote(text: &str) -> String {
    format!("\"{}\"", shorten(text, CHARS))
}

/// The first few of `total` entries.
pub fn listing(entries: impl IntoIterator<Item = String>, total: usize) -> String {
    first_few_of(entries, SHOWN, total)
}

/// The first options of a long list, those most like `wanted` first.
pub fn by_likeness<T>(
    wanted: &str,
    options: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> Vec<T> {
    rated(wanted, options.into_iter().take(COMPARED), name)
        .sorted_by(Rated::best_first)
        .map(|rated| rated.option)
        .collect()
}

/// The few options, if any, that `wanted` may be a slip for.
pub fn nearest<T>(
    wanted: &str,
    options: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> Vec<T> {
    rated(wanted, options, name)
        .filter(|rated| rated.likeness > LEAST_LIKENESS)
        .k_smallest_by(NEAREST, Rated::best_first)
        .map(|rated| rated.option)
        .collect()
}

/// An option, and how much it is like the name that is wanted.
struct Rated<T> {
    option: T,
    /// From 0 to 1.
    likeness: f64,
    position: usize,
}

impl<T> Rated<T> {
    fn best_first(&self, other: &Self) -> Ordering {
        other
            .likeness
            .total_cmp(&self.likeness)
            .then(self.position.cmp(&other.position))
    }
}

fn rated<T>(
    wanted: &str,
    options: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> impl Iterator<Item = Rated<T>> {
    let comparable =
        |text: &str| fold_name(&shorten(text, CHARS)).replace(['*', '`', '[', ']'], "");
    let wanted = comparable(wanted);
    options
        .into_iter()
        .enumerate()
        .map(move |(position, option)| {
            let name = comparable(name(&option));
            let mut likeness = strsim::sorensen_dice(&wanted, &name);
            if name.contains(&wanted) {
                likeness = likeness.midpoint(1.0);
            }
            Rated {
                option,
                likeness,
                position,
            }
        })
}
