//! Values that a model has sent as strings of JSON, or has filled with nothing.

use protocol::{ErrorKind, Result, limits, parse_json};
use serde_json::Value;

/// Gives `value` the type that `schema` names, where it spells one. Text stays text, and what fits
/// no type stays too.
pub fn coerce(field: &str, value: Value, schema: &Value) -> Result<Value> {
    let kind = schema["type"].as_str().unwrap_or("string");
    let mut value = match value {
        Value::String(text) if kind != "string" => {
            spelled(&text, kind)?.unwrap_or(Value::String(text))
        }
        other => other,
    };
    match &mut value {
        Value::Array(items) if items.len() > limits::ACTIONS_OR_EDITS => {
            return Err(ErrorKind::TooLarge.because(format!(
                "\"{field}\" has more than 1,000 entries. Split it."
            )));
        }
        Value::Array(items) => {
            for item in items {
                *item = coerce(field, item.take(), &schema["items"])?;
            }
        }
        // An object of free keys, like `set`, keeps its values as they are.
        Value::Object(object) if schema["properties"].is_object() => {
            for (key, inner) in object.iter_mut() {
                *inner = coerce(key, inner.take(), &schema["properties"][key])?;
            }
            let holds_text = |key: &str| {
                schema["properties"][key]["type"]
                    .as_str()
                    .is_none_or(|kind| kind == "string")
            };
            object.retain(|key, inner| !inner.is_null() && (*inner != "" || holds_text(key)));
        }
        Value::Number(number) if kind == "integer" && number.is_f64() => {
            let whole = number
                .as_f64()
                .filter(|it| it.fract() == 0.0 && (0.0..1e15).contains(it));
            value = whole.map_or(value, |whole| (whole as u64).into());
        }
        _ => {}
    }
    Ok(value)
}

fn spelled(text: &str, kind: &str) -> Result<Option<Value>> {
    let parsed = match kind {
        "boolean" if text.len() < 16 => parse_json(&text.to_lowercase()),
        _ => parse_json(text),
    };
    let fits = |value: &Value| match value {
        Value::Null => true,
        Value::Bool(_) => kind == "boolean",
        Value::Number(_) => kind == "integer" || kind == "number",
        Value::Array(_) => kind == "array",
        Value::Object(_) => kind == "object",
        Value::String(_) => false,
    };
    match parsed {
        Err(error) if error.kind == ErrorKind::TooLarge => Err(error),
        parsed => Ok(parsed.ok().filter(fits)),
    }
}

/// What a client that must send every field puts into those that it doesn't need.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(is_set) => !is_set,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(object) => object.is_empty(),
    }
}
