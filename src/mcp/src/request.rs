//! A call as a model has put it together. Its fields stay untyped here, since the daemon parses and
//! checks them.

use std::fmt;

use protocol::to_json;
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Debug, Clone)]
pub struct Request(Map<String, Value>);

impl Request {
    /// `None` and null leave the field out.
    pub fn with(mut self, field: &str, value: impl Serialize) -> Self {
        self.set(field, value);
        self
    }

    pub fn set(&mut self, field: &str, value: impl Serialize) {
        match to_json(&value) {
            Value::Null => self.0.shift_remove(field),
            value => self.0.insert(field.to_owned(), value),
        };
    }

    /// `None` for an empty text too.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.0.get(field)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn fields(&self) -> &Map<String, Value> {
        &self.0
    }
}

/// Gives its JSON.
impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(&self.0).map_err(|_| fmt::Error)?)
    }
}

impl From<Map<String, Value>> for Request {
    fn from(fields: Map<String, Value>) -> Self {
        Self(fields)
    }
}
