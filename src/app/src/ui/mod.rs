//! Building blocks of the pages. Text goes through these, so none of it is ever read as markup.

mod deck;
mod dialog;
pub mod errors;
mod events;
mod highlight;
mod layout;
mod notice;
mod raise;
mod rows;
mod spoken;
mod toggle;
mod widgets;
pub mod words;

pub use deck::Deck;
pub use dialog::{Dialog, choose_folder};
pub use events::*;
pub use highlight::highlight;
pub use layout::*;
pub use notice::Notice;
pub use raise::raise;
pub use rows::Rows;
pub use spoken::*;
pub use toggle::Toggle;
pub use widgets::*;
