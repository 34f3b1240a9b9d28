//! A base's YAML, read into formulas, filters and views.

mod base;
mod choice;
mod filter;
mod formulas;
mod slips;
mod view;
mod yaml;

pub use self::base::{Base, check};
pub use self::choice::Choice;
pub use self::filter::Filter;
pub use self::view::{Column, Ordering, View};
