//! Showing what a request or a run does to its files.

mod compare;
mod files;
mod panes;
pub mod sheet;
mod side;
mod tally;

pub use files::Files;
pub use panes::Panes;
pub use tally::{Lines, Tally};
