//! The `obsidian` tool and its actions, as the daemon describes them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub const TOOL_NAME: &str = "obsidian";
/// The bridge can offer the reading actions under this name too.
pub const READ_TOOL_NAME: &str = "obsidian_read";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolDefinition {
    pub tools: Vec<Tool>,
    pub guidance: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub input_schema: Map<String, Value>,
}

/// The reply of `ListActions`: every action that the daemon has, whatever is allowed now.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ActionList {
    pub actions: Vec<ActionEntry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ActionEntry {
    pub name: String,
    pub audience: Audience,
    pub effect: ActionEffect,
    /// Beside `run`, `vault`, `waitMs` and `requestId`. An action that lists `run` takes it as its
    /// target.
    pub fields: Vec<String>,
}

/// Who may call an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    /// In the tool definition.
    Models,
    /// In the tool definition of a profile with the simple tools, as a tool of its own.
    Simple,
    /// Open to `ObsidianAction`, but absent from the tool definition and refused by the MCP bridge.
    Programs,
    /// Only through `ControlAction`.
    User,
}

/// What an action does to a vault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActionEffect {
    Reads,
    /// Changes the vault when it carries `content`.
    ReadsOrChanges,
    /// Changes the text of one note, which the mode `plan` allows for a run's plan.
    EditsNote,
    Changes,
    /// Holds other changes.
    Batch,
    /// Takes changes back.
    Undoes,
    /// Acts on the daemon, and never asks.
    Administers,
}

impl ActionEffect {
    pub fn always_changes(self) -> bool {
        match self {
            Self::EditsNote | Self::Changes | Self::Batch | Self::Undoes => true,
            Self::Reads | Self::ReadsOrChanges | Self::Administers => false,
        }
    }

    /// Whether a call with these fields changes the vault.
    pub fn changes(self, fields: &Map<String, Value>) -> bool {
        let has_content = fields
            .get("content")
            .is_some_and(|content| !content.is_null());
        self.always_changes() || (self == Self::ReadsOrChanges && has_content)
    }
}
