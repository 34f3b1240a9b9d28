//! Folding and splitting text, for both searches.
//! There are two ways to fold, and two ways to split:
//!
//! - `search` is exact. [`fold`] takes out letter case, Unicode form, typographic quotes and
//!   optional vowel marks. It splits text into [`tokens`], in which any substring can be found.
//! - `memory_search` is lenient. [`fold_accents`] takes out accents too. [`each_word`] splits text
//!   into words as a person would type them.

mod accents;
mod fold;
mod headings;
mod script;
mod tokens;
mod variants;
mod windows;
mod words;

pub use accents::fold_accents;
pub use fold::{Form, fold, folds_to, has_quotes, is_composed};
pub use headings::heading_lines;
pub use script::{continues_word, is_unspaced};
pub use tokens::{Piece, WHOLE, printed_length, tokens};
pub use windows::{OVERLAP_BYTES, Window, each_window};
pub use words::each_word;
