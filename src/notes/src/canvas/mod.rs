//! A `.canvas`, by the JSON Canvas 1.0 specification: cards, and the edges between them.

mod append;
mod changes;
mod check;
mod links;
mod model;
mod spans;
#[cfg(test)]
mod tests;
mod text;

pub use append::with_card;
pub use changes::changes;
pub use check::check;
pub(crate) use links::{file_cards, text_cards};
pub use model::{Canvas, Item};
pub use text::CardText;
