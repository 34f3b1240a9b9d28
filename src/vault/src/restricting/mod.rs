//! The restrictions as the user lists and changes them, and what a plan does to them.

mod editing;
mod listing;
mod moves;
mod outlook;
mod rule_text;

pub use editing::RuleChange;
pub use rule_text::literal_pattern;
