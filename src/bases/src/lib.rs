//! Obsidian's Bases: the formula language, and the tables that a base makes of a vault's files.
//! Nothing here does I/O.

#![forbid(clippy::disallowed_methods)]

mod budget;
mod definition;
mod eval;
mod failure;
mod files;
mod pattern;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod value;

pub use definition::check;
pub use files::{FileId, FileLink, FileStats, Files, PropertyType};
pub use table::{Query, table};
