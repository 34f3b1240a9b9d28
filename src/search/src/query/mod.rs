//! What a `search` query means. No I/O.

mod comparable;
mod javascript;
mod literals;
mod logic;
mod parse;
#[cfg(test)]
mod parse_tests;
mod pattern;
mod property;
mod regex;
mod snippet;
mod syntax;
mod tree;
mod units;

pub use comparable::{Comparable, date_in};
pub use logic::Logic;
pub use parse::parse;
pub use pattern::{Haystack, Pattern};
pub use property::PropertyTest;
pub use snippet::{Snippet, best_place, snippet};
pub use tree::{Query, Test, searched_name, tag_is_within};
pub use units::Unit;
