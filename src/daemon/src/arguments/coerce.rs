//! Values that a model has sent as strings of JSON, or has filled with nothing.

use protocol::{ErrorKind, Hint, Result, limits, parse_json};
use serde_json::{Map, Value};

/// Above this, a float no longer holds every whole number exactly.
const LARGEST_WHOLE_FLOAT: f64 = 1e15;
/// A longer text is no `True` or `FALSE`, and is not worth a copy in lower case.
const BOOLEAN_BYTES: usize = 16;

/// Gives `value` the type that `schema` names, if the value spells that type. Text stays text, and
/// a value that fits no type stays as it is.
pub fn coerce(field: &str, mut value: Value, schema: &Value) -> Result<Value> {
    let kind = type_of(schema);
    if kind != "string"
        && let Value::String(text) = &value
        && let Some(parsed) = spelled(text, kind)?
    {
        value = parsed;
    }
    match &mut value {
        Value::Array(items) if items.len() > limits::ACTIONS_OR_EDITS => {
            return Err(ErrorKind::TooLarge
                .because(format!("\"{field}\" has more than 1,000 entries."))
                .hint(Hint::Split));
        }
        Value::Array(items) => {
            for item in items {
                *item = coerce(field, item.take(), &schema["items"])?;
            }
        }
        // An object of free keys, like `set`, keeps its values as they are.
        Value::Object(object) if schema["properties"].is_object() => {
            coerce_fields(object, &schema["properties"])?;
        }
        Value::Number(number) if kind == "integer" && number.is_f64() => {
            if let Some(float) = number.as_f64()
                && float.fract() == 0.0
                && (0.0..LARGEST_WHOLE_FLOAT).contains(&float)
            {
                *number = (float as u64).into();
            }
        }
        _ => {}
    }
    Ok(value)
}

/// Also drops the fields that were filled with nothing.
fn coerce_fields(object: &mut Map<String, Value>, schemas: &Value) -> Result<()> {
    for (field, value) in object.iter_mut() {
        *value = coerce(field, value.take(), &schemas[field])?;
    }
    object.retain(|field, value| {
        let is_misplaced_text = *value == "" && type_of(&schemas[field]) != "string";
        !value.is_null() && !is_misplaced_text
    });
    Ok(())
}

fn type_of(schema: &Value) -> &str {
    schema["type"].as_str().unwrap_or("string")
}

/// The value that `text` spells as JSON, if that is `null` or of the type `kind`.
fn spelled(text: &str, kind: &str) -> Result<Option<Value>> {
    let parsed = if kind == "boolean" && text.len() < BOOLEAN_BYTES {
        parse_json(&text.to_lowercase())
    } else {
        parse_json(text)
    };
    match parsed {
        Ok(value) if has_type(&value, kind) => Ok(Some(value)),
        Err(error) if error.kind == ErrorKind::TooLarge => Err(error),
        _ => Ok(None),
    }
}

fn has_type(value: &Value, kind: &str) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(_) => kind == "boolean",
        Value::Number(_) => kind == "integer" || kind == "number",
        Value::Array(_) => kind == "array",
        Value::Object(_) => kind == "object",
        Value::String(_) => false,
    }
}

/// What a client that must send every field puts into the fields that it doesn't need.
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
