//! `obsidian_read`: the reading actions as a tool of their own, for clients that trust only one marked read-only.

use client::{Failure, Result};
use protocol::{ActionEffect, ActionEntry, Audience, ErrorKind, READ_TOOL_NAME, TOOL_NAME, Tool};
use serde_json::{Map, Value, json};

const INTRODUCTION: &str = "Reads the user's Obsidian notes, and never changes them. Actions:";
const CONTENT: &str = "content";

/// `whole` without what changes a vault.
pub fn narrowed(whole: &Tool, known: &[ActionEntry]) -> Tool {
    let mut input_schema = whole.input_schema.clone();
    let mut properties = input_schema
        .get("properties")
        .and_then(Value::as_object)
        .cloned()
        .unwrap_or_default();
    let offered = properties
        .get("action")
        .and_then(|action| action["enum"].as_array())
        .cloned()
        .unwrap_or_default();
    let actions: Vec<_> = known
        .iter()
        .filter(|action| reads(action) && offered.contains(&json!(action.name)))
        .collect();
    let takes = |action: &ActionEntry, field: &str| {
        action.fields.iter().any(|own| own == field) && !(field == CONTENT && may_change(action))
    };
    properties.retain(|field, _| {
        matches!(&**field, "action" | "vault") || actions.iter().any(|it| takes(it, field))
    });
    let names: Vec<&str> = actions.iter().map(|action| &*action.name).collect();
    properties.insert(
        "action".to_owned(),
        json!({"type": "string", "enum": names}),
    );
    input_schema.insert("properties".to_owned(), properties.into());

    let usage = |line: &str| {
        let action = actions
            .iter()
            .find(|action| line.split(['(', ':']).next() == Some(&action.name))?;
        let signature = line.split(':').next().unwrap_or(line);
        Some(if may_change(action) {
            signature.replace(", content?", "")
        } else {
            line.to_owned()
        })
    };
    let lines: Vec<String> = [INTRODUCTION.to_owned()]
        .into_iter()
        .chain(whole.description.lines().filter_map(usage))
        .collect();
    Tool {
        name: READ_TOOL_NAME.to_owned(),
        description: lines.join("\n"),
        input_schema,
    }
}

/// Refuses a call that could change anything.
pub fn check(arguments: &mut Map<String, Value>, known: &[ActionEntry]) -> Result<()> {
    // A client in strict mode sends every field, empty.
    arguments.retain(|field, value| field != CONTENT || value != "");
    let named = known.iter().find(|action| {
        arguments
            .get("action")
            .is_some_and(|name| *name == action.name)
    });
    if named.is_some_and(|action| reads(action) && !action.effect.changes(arguments)) {
        return Ok(());
    }
    let kind = if named.is_some() {
        ErrorKind::Forbidden
    } else {
        ErrorKind::InvalidRequest
    };
    Err(Failure::Refused(kind.because(format!(
        "{READ_TOOL_NAME} has only the reading actions that it lists. Use {TOOL_NAME} for others."
    ))))
}

fn reads(action: &ActionEntry) -> bool {
    action.audience == Audience::Models
        && (action.effect == ActionEffect::Reads || may_change(action) || action.name == "status")
}

fn may_change(action: &ActionEntry) -> bool {
    action.effect == ActionEffect::ReadsOrChanges
}
