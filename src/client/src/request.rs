//! Sending calls.

use std::fmt;

use protocol::calls::{Call, Envelope};
use protocol::to_json;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::method::Method;
use crate::{Assistant, Client, Result, decode};

impl Client {
    /// Makes a call as the user.
    pub async fn send<C: Call>(&self, call: impl Into<Envelope<C>>) -> Result<C::Reply> {
        let json = call.into().to_json_text();
        decode(&self.act(&json).await?)
    }

    /// `ControlAction`, for a call that the user has handed in as JSON.
    pub async fn act(&self, json: &str) -> Result<String> {
        let method = Method::of(self.control.inner(), "ControlAction");
        method.call_for_text(&json).await
    }
}

impl Assistant {
    /// Makes a call as this assistant.
    pub async fn send<C: Call>(&self, call: impl Into<Envelope<C>>) -> Result<C::Reply> {
        let json = call.into().to_json_text();
        decode(&self.act(&json).await?)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Request(Map<String, Value>);

impl Request {
    pub fn new(action: &str) -> Self {
        Self(Map::new()).with("action", action)
    }

    /// `None` leaves the field out.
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

    pub fn action(&self) -> &str {
        self.text("action").unwrap_or_default()
    }

    /// `None` for an empty one too.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.0.get(field)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn fields(&self) -> &Map<String, Value> {
        &self.0
    }
}

/// Its JSON.
impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl From<Map<String, Value>> for Request {
    fn from(fields: Map<String, Value>) -> Self {
        Self(fields)
    }
}
