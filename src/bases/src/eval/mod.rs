//! What a formula comes to for one file.

mod arguments;
mod dates;
mod equality;
mod evaluator;
mod fields;
mod file_methods;
mod globals;
mod lists;
mod methods;
mod operators;
mod properties;
mod remembered;
mod replace;
pub mod statistics;
mod strings;

pub use self::equality::{all, any};
pub use self::evaluator::{Evaluator, Scope};
