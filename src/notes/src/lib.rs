//! Notes as Obsidian reads them, and edits that change only the bytes asked for. Nothing here does
//! I/O.
//!
//! Every offset is a byte offset into the whole file, a byte-order mark included.

#![forbid(clippy::disallowed_methods)]

mod active;
mod aloud;
mod base;
mod body;
mod candidates;
pub mod canvas;
mod copies;
mod cover;
mod day;
mod decoration;
mod edit;
mod edited;
mod file_content;
mod file_names;
mod frontmatter;
mod inline;
mod inline_fields;
pub mod line_hash;
mod lines;
mod link;
mod list;
mod literal_paths;
mod mark;
mod moment;
mod namesakes;
mod near_names;
mod new_heading;
mod note;
mod obsidian_settings;
mod parts;
mod period;
mod periodic;
mod properties;
mod prose;
mod quoted;
mod references;
mod relink;
mod rename;
mod resolve;
mod settings_places;
mod spelling;
mod structure;
mod target;
mod tasks;
mod template;
#[cfg(test)]
mod tests;
mod transfer;
mod typography;
mod unmark;
mod yaml;

pub use active::{Active, ActiveFormat, Dataview, active_file_kind, remote_addresses};
pub use aloud::{item_aloud, read_aloud, value_aloud};
pub use base::{BaseBlock, base_blocks, base_yaml};
pub use candidates::{nearest, quote};
pub use copies::{conflict_originals_of, originals_of};
pub use day::parse_day;
pub use edit::{Placed, Target, append, edit};
pub use edited::Edited;
pub use file_content::{binary_fault, frontmatter_fault, is_text};
pub use file_names::FileNames;
pub use frontmatter::{Frontmatter, body_start};
pub use inline_fields::{InlineFields, dataview_name, has_dataview, inline_properties};
pub use lines::splice;
pub use link::{Link, LinkStyle};
pub use list::{List, ListItem, ListPlace, Marker, add_items, list_items, without_list_marker};
pub use literal_paths::{FolderMove, LiteralPaths};
pub use mark::PrivateMark;
pub use moment::format_moment;
pub use near_names::NoteName;
pub use new_heading::append_adding_heading;
pub use note::Note;
pub use parts::{Block, BlockKind, Heading, Tag, TopBlock};
pub use period::Period;
pub use periodic::{PeriodicNote, PeriodicNotes};
pub use properties::{
    PropertyTypes, list_with, lists_that_lose_items, lists_with, rename_properties, set_properties,
};
pub use prose::marked_up_ranges;
pub use references::{Name, NameKind, PropertyRename, References, can_hold_links, links_in};
pub use relink::Relocation;
pub use rename::{AnchorChanges, TagRename, follow_anchors, rename_heading};
pub use resolve::{Resolver, link_key};
pub use settings_places::{Place, PlaceKind, SettingsPlaces};
pub use tasks::{
    ChangedTask, DueChange, ListedTask, PlacedTask, Priority, Task, TaskChange, TaskChoice,
    TaskDetails, TaskDifference, TaskHome, TaskNotes, TaskOutcome, TaskPlugins, TaskRequest,
    TaskSettings, TaskState, WrittenTasks, change_task,
};
pub use template::{Filled, NoteDate, Templates};
pub use transfer::{Holder, Redirects, Transfer, Transferred};
pub use typography::plain_twin;
pub use yaml::YamlError;
