//! Notes as Obsidian reads them, and edits that change only the bytes asked for. Nothing here does I/O.
//!
//! Every offset is a byte offset into the whole file, a byte-order mark included.

mod canvas;
mod frontmatter;
mod inline;
mod lines;
mod link;
mod note;
mod quoted;
mod resolve;
mod structure;
#[cfg(test)]
mod tests;
mod yaml;

pub use frontmatter::{Frontmatter, body_start};
pub use link::{Link, LinkStyle};
pub use note::{Block, Heading, Note, Tag, Task, can_hold_links, links_in};
pub use resolve::{Resolver, link_key};
pub use yaml::YamlError;
