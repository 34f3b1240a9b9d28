//! JSON in and out, with the limits and the error messages that every method shares.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Error, ErrorKind, Hint, Result, limits, text};

/// A parsed value takes about forty times the two bytes that can spell it.
const JSON_VALUES: usize = 200_000;

/// Our types have only string keys, so this can't fail.
pub fn to_json(reply: &impl Serialize) -> Value {
    serde_json::to_value(reply).unwrap_or_default()
}

/// A method's argument. `null` counts as absent.
pub fn parse_object<T: DeserializeOwned>(json: &str) -> Result<T> {
    let mut object = read_object(json)?;
    drop_nulls(&mut object);
    from_object(object)
}

pub fn read_object(json: &str) -> Result<Map<String, Value>> {
    match parse_json(json)? {
        Value::Object(object) => Ok(object),
        _ => Err(Error::invalid(
            "the request must be a JSON object, like {\"action\": \"status\"}.",
        )),
    }
}

pub fn parse_json(json: &str) -> Result<Value> {
    if json.len() > limits::REQUEST_BYTES {
        return Err(ErrorKind::TooLarge
            .because("the request is larger than 16 MiB.")
            .hint(Hint::Split));
    }
    if json.len() > JSON_VALUES && count_values(json) > JSON_VALUES {
        return Err(ErrorKind::TooLarge
            .because(format!("the request holds over {JSON_VALUES} values."))
            .hint(Hint::Split));
    }
    serde_json::from_str(json)
        .map_err(|cause| Error::invalid(format!("the request is not JSON: {cause}.")))
}

/// The error names the field. One of our own errors, raised by a field's type, keeps its kind.
pub fn from_object<T: DeserializeOwned>(object: Map<String, Value>) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(object))
        .map_err(|error| field_error(&error.path().to_string(), &error.inner().to_string()))
}

/// Serde tells its `cause` only as text.
fn field_error(field: &str, cause: &str) -> Error {
    let field = text::shorten(field, 120);
    if let Some((kind, message)) = cause.split_once(": ")
        && let Ok(kind) = kind.parse::<ErrorKind>()
    {
        let error = kind.because(message);
        return if field == "path" {
            error
        } else {
            error.at(field)
        };
    }
    if let Some(rest) = cause.strip_prefix("missing field `")
        && let Some(missing) = rest.strip_suffix('`')
    {
        let is_at_top = field == ".";
        return if is_at_top {
            Error::missing_field(missing)
        } else {
            Error::missing_field(&format!("{field}.{missing}"))
        };
    }
    if cause.starts_with("unknown field") {
        return Error::unknown_field(&field);
    }
    let cause = text::shorten(cause, 300);
    Error::invalid(format!("the field \"{field}\" is wrong: {cause}."))
}

/// Counts the commas outside strings, which needs no memory.
fn count_values(json: &str) -> usize {
    let mut count = 0;
    let mut quoted = false;
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => quoted = !quoted,
            b',' if !quoted => count += 1,
            _ => {}
        }
    }
    count
}

fn drop_nulls(object: &mut Map<String, Value>) {
    object.retain(|_, value| !value.is_null());
    for list in object.values_mut().filter_map(Value::as_array_mut) {
        for inner in list.iter_mut().filter_map(Value::as_object_mut) {
            drop_nulls(inner);
        }
    }
}
