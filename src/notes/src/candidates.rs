//! What an error offers in place of a target that is missing or ambiguous.

use itertools::Itertools;
use protocol::text::{fold_name, shorten};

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
    let shown = entries
        .into_iter()
        .take(SHOWN)
        .collect::<Vec<_>>()
        .join(", ");
    if total > SHOWN {
        format!("{shown} and {} more", total - SHOWN)
    } else {
        shown
    }
}

/// The first options of a long list, those most like `wanted` first.
pub fn by_likeness<T>(
    wanted: &str,
    options: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> Vec<T> {
    let rated = rated(wanted, options.into_iter().take(COMPARED), name);
    rated
        .sorted_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, option)| option)
        .collect()
}

/// The few options, if any, that `wanted` may be a slip for.
pub fn nearest<T>(
    wanted: &str,
    options: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> Vec<T> {
    let alike = rated(wanted, options, name)
        .filter(|(likeness, _)| *likeness > LEAST_LIKENESS)
        .enumerate();
    let best = alike.k_smallest_by(NEAREST, |(a_position, (a, _)), (b_position, (b, _))| {
        b.total_cmp(a).then(a_position.cmp(b_position))
    });
    best.map(|(_, (_, option))| option).collect()
}

/// Each with a likeness from 0 to 1.
fn rated<T>(
    wanted: &str,
    options: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &str,
) -> impl Iterator<Item = (f64, T)> {
    let compared = |text: &str| fold_name(&shorten(text, CHARS)).replace(['*', '`', '[', ']'], "");
    let wanted = compared(wanted);
    options.into_iter().map(move |option| {
        let name = compared(name(&option));
        let dice = strsim::sorensen_dice(&wanted, &name);
        (
            if name.contains(&wanted) {
                dice.midpoint(1.0)
            } else {
                dice
            },
            option,
        )
    })
}
