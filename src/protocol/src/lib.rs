//! What the daemon and its clients share: paths, revisions, errors, limits and all that crosses the
//! bus. No I/O.

#![forbid(clippy::disallowed_methods)]

mod assistant;
pub mod calls;
mod consent;
mod control;
mod deadline;
mod effect;
mod entry_path;
mod error;
mod file_kind;
mod history;
mod json;
pub mod limits;
mod line_ends;
mod mistake;
mod natural_order;
mod page;
mod path;
mod period;

mod reply;
mod restriction;
mod revision;
mod room;
mod settings;
mod signal;
mod summary;
pub mod text;
mod token;
mod tool;
pub mod words;

pub use assistant::*;
pub use consent::*;
pub use control::*;
pub use deadline::Deadline;
pub use effect::{Effect, Grantable};
pub use entry_path::{EntryPath, FilePath};
pub use error::{Addressee, Error, ErrorKind, Fact, Hint, Result};
pub use file_kind::FileKind;
pub use history::*;
pub use json::{from_object, parse_json, parse_object, read_object, to_json};
pub use line_ends::with_last_lines_ended;
pub use mistake::*;
pub use natural_order::NaturalKey;
pub use page::Page;
pub use path::VaultPath;
pub use period::Period;

pub use reply::*;
pub use restriction::*;
pub use revision::Revision;
pub use room::{Room, json_chars};
pub use settings::{Mode, Settings};
pub use signal::{ChangedPart, Signal};
pub use summary::*;
pub use token::*;
pub use tool::*;

pub const BUS_NAME: &str = "io.qvac.Jarvis";
pub const OBJECT_PATH: &str = "/io/qvac/Jarvis";
/// Serves the same interfaces, but an error has a second argument: the [`Error`] as JSON. Only the
/// programs of this project use it.
pub const TYPED_ERRORS_PATH: &str = "/io/qvac/JarvisTyped";
pub const ERROR_PREFIX: &str = "io.qvac.Jarvis.Error.";
