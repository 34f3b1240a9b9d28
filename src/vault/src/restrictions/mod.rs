//! What is restricted in one vault, and why. It is all that a view asks.
//!
//! A rule names a path, but a note stays private when it is renamed, and so do its copies and
//! attachments. So the [`Keeper`] watches the vault, keeps a record of what is restricted, and
//! gives each call a [`Restrictions`].

mod census;
mod clean_notes;
mod following;
mod inherited;
mod keeper;
mod record;
mod snapshot;
mod successors;
mod trace;
mod watcher;

pub use census::{has_mark, may_have_mark, still_looking};
pub use inherited::Arrivals;
pub use keeper::{ExpectedMove, Keeper, Place, Surroundings};
pub use record::carried;
pub use snapshot::{FormerPath, Restrictions};
