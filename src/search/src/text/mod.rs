//! Folding and splitting text, for both searches.
//!
//! `search` is exact and `memory_search` is lenient, so there are two ways to fold and two to split:
//!
//! | For | Folds | Splits |
//! | --- | --- | --- |
//! | `search` | [`fold`]: letter case, Unicode form, typographic quotes, optional vowel marks | [`tokens`], in which any substring can be found |
//! | `memory_search` | [`fold_accents`]: accents too | [`each_word`], as a person would type them |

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
