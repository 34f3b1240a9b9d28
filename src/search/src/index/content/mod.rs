//! Reading a note of any size in bounded memory, and what the index keeps of it.

mod counts;
mod document;
mod facts;
mod fences;
mod label;
mod parsed;
mod read;
mod searched;

pub use counts::Counts;
pub use document::{Document, Zone, each_recall_term, folded_name};
pub use facts::{Encoded, Facts, LinkFact, Metadata, encoded_property, key_hash};
pub use fences::{Fences, parse_window};
pub use label::Label;
pub use parsed::Parsed;
pub use read::{LARGE_WINDOW, PARSING_WINDOW, SMALL_WINDOW, each_window, rewind};
pub use searched::{Origin, Searched};
