//! Renaming a tag or a heading, wherever it is written.

mod anchors;
mod heading;
mod pairing;
pub(crate) mod subpath;
mod tag;

pub use anchors::{AnchorChanges, follow_anchors};
pub use heading::rename_heading;
pub use tag::TagRename;
