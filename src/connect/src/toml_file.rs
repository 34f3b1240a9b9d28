//! Edits of TOML settings that keep their comments and order.

use serde_json::{Map, Value};
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, TomlError};

use crate::{Objection, SERVER};

type Result<T> = std::result::Result<T, Objection>;

pub fn set_server(text: &str, under: &str, keys: &Map<String, Value>) -> Result<String> {
    if server(text, under)?.is_some_and(|old| keys.iter().all(|(key, value)| old[key] == *value)) {
        return Ok(text.to_owned());
    }
    let mut document = parse(text)?;
    let entry = table_like(&mut document, under)?;
    if !entry.contains_key(SERVER) {
        entry.insert(SERVER, toml_edit::table());
    }
    let entry = entry.get_mut(SERVER).and_then(Item::as_table_like_mut);
    let entry = entry.ok_or_else(|| format!("{under}.{SERVER} is not a table"))?;
    for (key, value) in keys {
        entry.insert(key, toml_edit::value(to_toml(value)));
    }
    Ok(with_line_ends_of(text, &document))
}

pub fn remove_server(text: &str, under: &str) -> Result<String> {
    let mut document = parse(text)?;
    let removed = document
        .get_mut(under)
        .and_then(|servers| servers.as_table_like_mut()?.remove(SERVER));
    match removed {
        Some(_) => Ok(with_line_ends_of(text, &document)),
        None => Ok(text.to_owned()),
    }
}

pub fn server(text: &str, under: &str) -> Result<Option<Value>> {
    let document = parse(text)?;
    let entry = document
        .get(under)
        .and_then(|servers| servers.get(SERVER))
        .filter(|entry| entry.is_table_like());
    Ok(entry.map(to_json))
}

/// Makes the table at the top if it is missing, without a heading of its own.
pub fn table_like<'a>(document: &'a mut DocumentMut, key: &str) -> Result<&'a mut dyn TableLike> {
    let mut headless = Table::new();
    headless.set_implicit(true);
    let table = document.entry(key).or_insert(Item::Table(headless));
    table
        .as_table_like_mut()
        .ok_or_else(|| format!("{key} is not a table"))
}

/// Sets a key at the top. A comment beside it stays.
pub fn set_text(document: &mut DocumentMut, key: &str, text: &str) {
    let mut value = toml_edit::Value::from(text);
    if let Some(old) = document.get(key).and_then(Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    document[key] = Item::Value(value);
}

/// The error's own text quotes the line, which may hold a secret.
pub fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|cause: TomlError| {
        let before = text.bytes().take(cause.span().unwrap_or_default().start);
        format!(
            "{} on line {}",
            cause.message().trim_end(),
            1 + before.filter(|byte| *byte == b'\n').count()
        )
    })
}

/// The editor ends each line that it writes with LF.
pub fn with_line_ends_of(old: &str, document: &DocumentMut) -> String {
    let new = document.to_string();
    if old.contains("\r\n") {
        new.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        new
    }
}

/// Each object within becomes a table with its own heading.
pub fn to_table(object: &Value) -> Table {
    let mut table = Table::new();
    for (key, value) in object.as_object().into_iter().flatten() {
        table[key] = if value.is_object() {
            Item::Table(to_table(value))
        } else {
            toml_edit::value(to_toml(value))
        };
    }
    table
}

/// Our keys hold only texts, switches, whole numbers and lists.
fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Array(items) => items.iter().map(to_toml).collect::<Array>().into(),
        Value::Number(number) => number.as_i64().unwrap_or_default().into(),
        Value::Bool(switch) => (*switch).into(),
        text => text.as_str().unwrap_or_default().into(),
    }
}

/// A kind of value that we never look at becomes null.
pub fn to_json(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        return table
            .iter()
            .map(|(key, item)| (key, to_json(item)))
            .collect();
    }
    match item.as_value() {
        Some(toml_edit::Value::Array(items)) => items
            .iter()
            .map(|value| to_json(&Item::Value(value.clone())))
            .collect(),
        Some(toml_edit::Value::Integer(number)) => (*number.value()).into(),
        Some(toml_edit::Value::Boolean(switch)) => (*switch.value()).into(),
        _ => item.as_str().into(),
    }
}
