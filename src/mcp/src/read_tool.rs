//! `obsidian_read`: the reading actions as a tool of their own, for clients that trust only a tool
//! that is marked read-only.

use client::{Failure, Result};
use protocol::calls::{Call, GetStatus};
use protocol::{
    ActionEffect, ActionEntry, Audience, ErrorKind, Hint, READ_TOOL_NAME, TOOL_NAME, Tool,
};
use serde_json::{Map, Value, json};

const INTRODUCTION: &str = "Reads the user's Obsidian notes, and never changes them. Actions:";
/// The field that turns a reading call of `daily` into a change.
const CONTENT: &str = "content";

/// `full` without what changes a vault.
pub fn narrowed(full: &Tool, known: &[ActionEntry]) -> Tool {
    let properties = full.input_schema.get("properties");
    let offered = properties.and_then(|all| all["action"]["enum"].as_array());
    let is_offered = |name: &str| offered.is_some_and(|names| names.contains(&json!(name)));
    let actions: Vec<&ActionEntry> = known
        .iter()
        .filter(|action| reads(action) && is_offered(&action.name))
        .collect();

    let mut properties = properties
        .and_then(Value::as_object)
        .cloned()
        .unwrap_or_default();
    properties.retain(|field, _| {
        let is_common = field == "action" || field == "vault";
        is_common || actions.iter().any(|action| reads_with(action, field))
    });
    let names: Vec<&str> = actions.iter().map(|action| &*action.name).collect();
    let action_field = json!({"type": "string", "enum": names});
    properties.insert("action".to_owned(), action_field);
    let mut input_schema = full.input_schema.clone();
    input_schema.insert("properties".to_owned(), properties.into());

    let mut lines = vec![INTRODUCTION.to_owned()];
    for line in full.description.lines() {
        lines.extend(usage(line, &actions));
    }
    Tool {
        name: READ_TOOL_NAME.to_owned(),
        description: lines.join("\n"),
        input_schema,
    }
}

/// A line of the full tool's description, if it is about one of `actions`.
fn usage(line: &str, actions: &[&ActionEntry]) -> Option<String> {
    let name = line.split(['(', ':']).next()?;
    let action = actions.iter().find(|action| action.name == name)?;
    if !may_change(action) {
        return Some(line.to_owned());
    }
    let signature = line.split(':').next()?;
    Some(signature.replace(", content?", ""))
}

/// Refuses a call that could change anything.
pub fn check(arguments: &mut Map<String, Value>, known: &[ActionEntry]) -> Result<()> {
    // A client in strict mode sends every field, empty.
    arguments.retain(|field, value| field != CONTENT || value != "");
    let name = arguments.get("action").and_then(Value::as_str);
    let kind = match known.iter().find(|action| name == Some(&action.name)) {
        Some(action) if reads(action) && !action.effect.changes(arguments) => return Ok(()),
        Some(_) => ErrorKind::Forbidden,
        None => ErrorKind::InvalidRequest,
    };
    Err(Failure::Refused(
        kind.because(format!(
            "{READ_TOOL_NAME} has only the reading actions that it lists."
        ))
        .hint(Hint::UseTool {
            tool: TOOL_NAME.to_string(),
        }),
    ))
}

fn reads(action: &ActionEntry) -> bool {
    action.audience == Audience::Models
        && (action.effect == ActionEffect::Reads
            || may_change(action)
            || action.name == GetStatus::NAME)
}

fn reads_with(action: &ActionEntry, field: &str) -> bool {
    let makes_a_change = field == CONTENT && may_change(action);
    !makes_a_change && action.fields.iter().any(|own| own == field)
}

fn may_change(action: &ActionEntry) -> bool {
    action.effect == ActionEffect::ReadsOrChanges
}
