//! JSON values in the YAML that a person would type.

use itertools::Itertools;
use serde_json::Value;

use crate::quoted::Quoting;
use crate::yaml::plain_value;

/// On one line, outside brackets.
pub fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        _ => in_brackets(value),
    }
}

/// On one line, fit to stand inside `[ ]` or `{ }`.
pub fn in_brackets(value: &Value) -> String {
    let needs_quotes =
        |text: &str| text.contains([',', '[', ']', '{', '}', ':', '?']) || text.ends_with('-');
    let bracketed = |text: &str| {
        if needs_quotes(text) {
            quoted(text)
        } else {
            string(text)
        }
    };
    match value {
        Value::String(text) => bracketed(text),
        Value::Array(items) => format!("[{}]", items.iter().map(in_brackets).join(", ")),
        Value::Object(map) => {
            let mut pairs = map
                .iter()
                .map(|(key, value)| format!("{}: {}", bracketed(key), in_brackets(value)));
            format!("{{{}}}", pairs.join(", "))
        }
        _ => value.to_string(),
    }
}

/// In quotes only where some YAML reader would take it for something else. A date stays bare, as
/// Obsidian has it.
pub fn string(text: &str) -> String {
    // YAML 1.1 reads more words as booleans and numbers than YAML 1.2 does.
    let is_old_boolean = ["y", "n", "yes", "no", "on", "off"]
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word));
    let is_old_number = text.starts_with("0b")
        || text
            .chars()
            .all(|c| c.is_ascii_digit() || "_:.".contains(c));
    let can_stand_bare = text
        .starts_with(|c: char| c.is_alphanumeric() || c == '_' || !c.is_ascii())
        && text.trim() == text
        && !text.ends_with(':')
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(needs_escape)
        && plain_value(text).is_string();
    if can_stand_bare && !is_old_boolean && !is_old_number {
        text.to_owned()
    } else {
        quoted(text)
    }
}

/// In the quotes that `old` has, if any.
pub fn string_like(old: &str, text: &str) -> String {
    match old.chars().next() {
        Some('\'') if !text.contains(needs_escape) => format!("'{}'", Quoting::Single.escape(text)),
        Some('"') => quoted(text),
        _ => string(text),
    }
}

fn quoted(text: &str) -> String {
    // Templater runs a command as it is written, so an escape would ruin it.
    if text.contains("<%")
        && text.contains('"')
        && !text.contains('\'')
        && !text.contains(needs_escape)
    {
        return format!("'{text}'");
    }
    let mut spelled = String::from('"');
    for c in Quoting::Double.escape(text).chars() {
        match c {
            '\n' => spelled.push_str("\\n"),
            '\t' => spelled.push_str("\\t"),
            _ if needs_escape(c) => spelled.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => spelled.push(c),
        }
    }
    spelled + "\""
}

fn needs_escape(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}
