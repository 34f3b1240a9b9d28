//! A simple tool's fields as a small model sends them: under a near name, or not as text.

use itertools::Itertools;
use protocol::calls::{Call, ChangeNote, CompleteTask, CreateNote};
use protocol::{Error, Result, text};
use serde_json::{Map, Value};

use super::coerce::is_empty;
use crate::catalog::Described;

/// For each field, the other names under which it is taken while it is missing itself.
const OTHER_NAMES: [(&str, &[&str]); 14] = [
    ("question", &["query", "text"]),
    ("note", &["title", "name", "path", "list"]),
    ("text", &["content", "item", "items", "task", "entry"]),
    ("section", &["heading"]),
    ("day", &["date", "when"]),
    ("when", &["date", "day", "due"]),
    ("title", &["note", "name"]),
    ("fact", &["text"]),
    ("task", &["item", "text"]),
    ("item", &["task", "fact", "text"]),
    ("old", &["find", "old_text"]),
    ("new", &["replace", "new_text"]),
    ("property", &["key"]),
    ("to", &["folder", "destination", "new"]),
];
/// The required fields that may be empty, each with its action.
const MAY_BE_EMPTY: [(&str, &str); 2] = [(CreateNote::NAME, "text"), (ChangeNote::NAME, "new")];

/// The action's own fields, each as text. `sent` has none of the fields that every action takes.
pub fn own_fields(action: &Described, mut sent: Map<String, Value>) -> Result<Map<String, Value>> {
    let name = action.spec.name;
    sent.retain(|field, value| !value.is_null() && (action.takes(field) || !is_empty(value)));
    let mut fields = Map::new();
    for field in action.field_names() {
        let text = take(&mut sent, action, field).map(|value| as_text(field, value));
        let may_be_empty = MAY_BE_EMPTY.contains(&(name, field));
        match text.transpose()? {
            Some(text) if may_be_empty || !text.trim().is_empty() => {
                fields.insert(field.to_owned(), text.into());
            }
            // A note can start empty, but a replacement that is left out must not delete text.
            None if name == CreateNote::NAME && may_be_empty => {
                fields.insert(field.to_owned(), "".into());
            }
            _ if action.requires(field) => {
                return Err(refusal(action, format!("\"{field}\" is missing.")));
            }
            _ => {}
        }
    }
    // The words of a task may say which note it is in.
    if name == CompleteTask::NAME
        && let Some(Value::String(task)) = fields.get_mut("task")
        && let Some(note) = sent.shift_remove("note")
    {
        *task += &format!(" in {}", as_text("note", note)?);
    }
    match sent.keys().next() {
        Some(field) => {
            let fact = format!("there is no field \"{}\".", text::shorten(field, 80));
            Err(refusal(action, fact))
        }
        None => Ok(fields),
    }
}

fn take(sent: &mut Map<String, Value>, action: &Described, field: &str) -> Option<Value> {
    sent.shift_remove(field).or_else(|| {
        let (_, names) = OTHER_NAMES.iter().find(|(own, _)| *own == field)?;
        let mut free_names = names.iter().filter(|name| !action.takes(name));
        free_names.find_map(|name| sent.shift_remove(*name))
    })
}

/// A list gives one line of `text` for each of its entries.
fn as_text(field: &str, value: Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        Value::Array(entries) => {
            let entries = entries.into_iter().map(|entry| as_text(field, entry));
            let entries: Vec<String> = entries.try_collect()?;
            match field {
                "text" | "fact" => Ok(entries.join("\n")),
                _ if field == "value" || entries.len() < 2 => Ok(entries.join(", ")),
                _ => Err(Error::invalid(format!("send one \"{field}\" at a time."))),
            }
        }
        Value::Null | Value::Object(_) => Err(Error::invalid(format!("\"{field}\" must be text."))),
    }
}

fn refusal(action: &Described, fact: String) -> Error {
    let fields = action.field_names().join(", ");
    Error::invalid(format!("{fact} {} takes: {fields}.", action.spec.name))
}
