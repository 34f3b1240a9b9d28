//! A copy of an assistant's share as ordinary files, and the change that it hands in.
//!
//! The [`record`] has the *base* of each file: what the assistant was given, or has last handed in.
//! What differs between base and copy is the assistant's work. What differs between base and vault
//! is the user's. The base moves on only once the vault has the assistant's text.
//!
//! | To follow | Read |
//! | --- | --- |
//! | What the assistant has done | [`differences`] |
//! | What the user has done | [`whereabouts`], [`users_renames`] |
//! | Making the copy, or bringing it up to date | [`refresh`] |
//! | Handing the work in | [`submission`] |
//! | What a crash leaves, and how that is finished | [`landing`], [`handover`], [`power_cut`] |

mod aside;
mod differences;
mod fates;
mod filling;
mod folder_moves;
mod handover;
mod landing;
mod listing;
mod merging;
mod moving;
mod pairing;
mod planning;
mod power_cut;
mod record;
mod refresh;
mod scan;
mod sorting;
mod staging;
mod store;
mod stranded;
mod submission;
mod texts;
mod users_renames;
mod whereabouts;

pub use listing::Listing;
pub use refresh::refresh;
pub use store::Copies;
pub use submission::{OwnCopy, Submission};

use protocol::Error;

fn failed(cause: std::io::Error) -> Error {
    Error::io("use the working copy", cause)
}
