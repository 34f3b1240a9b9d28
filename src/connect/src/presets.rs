//! Ready-made limits for an assistant, as keys of `set_assistant`.

use serde_json::{Map, Value, json};

/// What is asked for by voice. Their tool is small enough for a small local model.
const VOICE_ACTIONS: [&str; 8] = [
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
    pub fn keys(self) -> Map<String, Value> {
        let (key, value) = match self {
            Self::ReadOnly => ("mode", json!("ask")),
            Self::Voice => ("actions", json!(VOICE_ACTIONS)),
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
