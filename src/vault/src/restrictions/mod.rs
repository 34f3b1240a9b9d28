//! What is restricted in one vault, and why. It is all that a view asks.
//!
//! A rule names a path, but a note stays private when it is renamed, and so do its copies and attachments. So the
//! [`Keeper`] watches the vault, keeps a record of what is restricted, and gives each call a [`Restrictions`].

mod census;
mod clean_notes;
mod editing;
mod following;
mod inherited;
mod keeper;
mod listing;
mod outlook;
mod record;
mod rule_text;
mod snapshot;
mod successors;
mod trace;
mod watcher;

pub use census::{has_mark, may_have_mark, still_looking};
pub use editing::RuleChange;
pub use keeper::{ExpectedMove, Keeper, Place, Surroundings};
pub use record::carried;
pub use rule_text::literal_pattern;
pub use snapshot::{FormerPath, Restrictions};
