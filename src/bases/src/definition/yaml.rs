//! The shapes that a base's keys must have. Each error starts with its place, such as
//! `views[0].sort`.

use serde_json::{Map, Value as Json};

const MOST_ITEMS: usize = 2_000;

/// A key that is left out or empty is an empty mapping.
pub fn mapping<'a>(json: &'a Json, place: &str) -> Result<Vec<(&'a String, &'a Json)>, String> {
    match json {
        Json::Null => Ok(Vec::new()),
        Json::Object(entries) if entries.len() > MOST_ITEMS => Err(too_many(place)),
        Json::Object(entries) => Ok(entries.iter().collect()),
        _ => Err(format!("{place} must be \"name: value\" lines")),
    }
}

/// One item may stand for a list of one.
pub fn items<'a>(json: &'a Json, place: &str) -> Result<&'a [Json], String> {
    match json {
        Json::Null => Ok(&[]),
        Json::Array(items) if items.len() > MOST_ITEMS => Err(too_many(place)),
        Json::Array(items) => Ok(items),
        _ => Ok(std::slice::from_ref(json)),
    }
}

fn too_many(place: &str) -> String {
    format!("{place} can have {MOST_ITEMS} entries at most")
}

/// YAML reads an unquoted `5` or `true` as no text.
pub fn text(json: &Json, place: &str) -> Result<String, String> {
    match json {
        Json::String(text) => Ok(text.clone()),
        Json::Array(_) | Json::Object(_) => {
            Err(format!("{place} must be one text. Put it in quotes"))
        }
        _ => Ok(json.to_string()),
    }
}

pub fn key<'a>(entries: &'a Map<String, Json>, name: &str) -> &'a Json {
    entries.get(name).unwrap_or(&Json::Null)
}
