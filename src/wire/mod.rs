//! Everything that crosses the bus, as the daemon and its clients both see it. No I/O.

mod action;
mod consent;
mod control;
mod page;
mod reply;
mod request;
mod settings;
mod signal;
mod tool;

pub use action::Action;
pub use consent::*;
pub use control::*;
pub use page::{Page, json_chars, keep_within};
pub use reply::*;
pub use request::{Direction, Edit, Encoding, Request, parse_object, required};
pub use settings::{Mode, Settings};
pub use signal::{ChangedPart, Signal};
pub use tool::{TOOL_NAME, ToolDefinition, tool_definition};

pub const BUS_NAME: &str = "io.qvac.Jarvis";
pub const OBJECT_PATH: &str = "/io/qvac/Jarvis";
pub const ERROR_PREFIX: &str = "io.qvac.Jarvis.Error.";

/// A reply as JSON. The wire types have only string keys, so this can't fail.
pub fn to_json(reply: &impl serde::Serialize) -> serde_json::Value {
    serde_json::to_value(reply).unwrap_or_default()
}
