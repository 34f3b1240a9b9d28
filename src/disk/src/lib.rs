//! Files beneath a directory handle. Nothing here knows what a note is.

mod digest;
mod folder;
mod lease;
mod rename;
mod scratch;
mod stage;
mod stalls;
mod stamp;

pub use digest::Digest;
pub use folder::{Folder, LinkKind, is_absence};
pub use lease::{Exclusive, has_writers};
pub use scratch::Named;
pub use stage::{Access, clear_unsaved, clear_unsaved_in, save_private};
pub use stalls::{
    MOST_CALLS_AT_A_FOLDER, Visit, begin_change, check_answering, take_turn, unless_stalled,
};
pub use stamp::{Kind, Stamp};
