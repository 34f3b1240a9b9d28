//! An inline field's value, as the property that it counts as.

use serde_json::Value;

use crate::inline::tag_at_start;
use crate::lines::slice;
use crate::tasks::date_in;

/// As in Dataview, commas make a list only between numbers, dates, links, tags and quoted text. Any
/// other text is one piece.
pub fn parse(written: &str) -> Value {
    if written.is_empty() {
        return Value::Null;
    }
    match items(written) {
        Some(mut items) if items.len() == 1 => items.pop().unwrap_or_default(),
        Some(items) => items.into(),
        None => written.into(),
    }
}

/// None for a value that no line can hold.
pub fn spelled(value: &Value) -> Option<String> {
    let spelled = match value {
        Value::Null => String::new(),
        Value::Object(_) => return None,
        // Quotes keep a text from being read as a list, or from losing its own quotes.
        Value::String(text) if parse(text).is_array() || text.starts_with('"') => quoted(text),
        Value::String(text) => text.trim().to_owned(),
        Value::Array(items) => {
            let items: Option<Vec<String>> = items.iter().map(spelled_item).collect();
            items?.join(", ")
        }
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    };
    (!spelled.contains(['\n', '\r'])).then_some(spelled)
}

fn spelled_item(item: &Value) -> Option<String> {
    match item {
        Value::Array(_) | Value::Object(_) => None,
        Value::String(text) if items(text) == Some(vec![item.clone()]) => Some(text.clone()),
        Value::String(text) => Some(quoted(text)),
        Value::Null | Value::Bool(_) | Value::Number(_) => Some(item.to_string()),
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn items(mut rest: &str) -> Option<Vec<Value>> {
    let mut items = Vec::new();
    loop {
        let (item, after) = first_item(rest)?;
        items.push(item);
        rest = after.trim_start();
        if !rest.is_empty() {
            rest = rest.strip_prefix(',')?.trim_start();
        }
        if rest.is_empty() {
            return Some(items);
        }
    }
}

/// The item that `text` starts with, and what follows it.
fn first_item(text: &str) -> Option<(Value, &str)> {
    if let Some(inside) = text.strip_prefix('"') {
        return rest_of_quoted(inside);
    }
    if text.starts_with("[[") || text.starts_with("![[") {
        let (link, after) = text.split_at(text.find("]]")? + 2);
        return Some((link.into(), after));
    }
    let (word, after) = text.split_at(text.find(',').unwrap_or(text.len()));
    let word = word.trim_end();
    let is_tag = word
        .strip_prefix('#')
        .is_some_and(|name| tag_at_start(name) == Some(name));
    let item = match word {
        "true" | "True" => true.into(),
        "false" | "False" => false.into(),
        "null" => Value::Null,
        _ if is_tag || date_in(word).is_some() => word.into(),
        _ => number(word)?,
    };
    Some((item, after))
}

fn rest_of_quoted(inside: &str) -> Option<(Value, &str)> {
    let mut text = String::new();
    let mut characters = inside.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        match character {
            '"' => return Some((text.into(), slice(inside, at + 1..inside.len()))),
            '\\' => {
                let escaped = characters.next_if(|(_, next)| matches!(next, '"' | '\\'));
                text.push(escaped.map_or(character, |(_, next)| next));
            }
            _ => text.push(character),
        }
    }
    None
}

/// Only digits, with a sign and a decimal point at most.
fn number(word: &str) -> Option<Value> {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    if !unsigned.splitn(2, '.').all(is_digits) {
        return None;
    }
    match word.parse::<i64>() {
        Ok(whole) => Some(whole.into()),
        Err(_) => serde_json::Number::from_f64(word.parse().ok()?).map(Value::Number),
    }
}
