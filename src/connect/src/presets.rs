//! Ready-made limits for an assistant, as keys of `set_assistant`.

use protocol::{Profile, ToolSet};
use serde_json::{Map, Value, json};

/// The `actions` that the preset `voice` set before there were simple tools.
const FORMER_VOICE_ACTIONS: [&str; 8] = [
    "read",
    "search",
    "memory_search",
    "tasks",
    "set_task",
    "daily",
    "append",
    "undo",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Preset {
    ReadOnly,
    Voice,
}

impl Preset {
    /// Whether an earlier release's preset `voice` made this profile.
    pub fn is_former_voice(profile: &Profile) -> bool {
        let actions = profile.actions.as_deref().unwrap_or_default();
        profile.tools == ToolSet::Full && actions == FORMER_VOICE_ACTIONS
    }

    pub fn keys(self) -> Map<String, Value> {
        let (key, value) = match self {
            Self::ReadOnly => ("mode", json!("ask")),
            Self::Voice => ("tools", json!(ToolSet::Simple)),
        };
        Map::from_iter([(key.to_owned(), value)])
    }
}

/// The pattern for `see` or `change` that means this folder of the vault and no other.
pub fn folder_pattern(folder: &str) -> String {
    let escaped = |c: char| {
        matches!(c, '*' | '?' | '[' | ']' | '{' | '}' | '\\')
            .then_some('\\')
            .into_iter()
            .chain([c])
    };
    format!(
        "/{}/",
        folder
            .trim_matches('/')
            .chars()
            .flat_map(escaped)
            .collect::<String>()
    )
}
