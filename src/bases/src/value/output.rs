//! A value as `toString()` gives it, and as JSON.

use std::fmt;

use serde_json::Value as Json;

use super::link::is_url;
use super::{Value, number};

/// Past this, a float no longer holds every integer.
const EXACT_INTEGERS: f64 = (1_u64 << 53) as f64;

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Boolean(truth) => truth.fmt(f),
            Self::Number(number) => f.write_str(&number::to_text(*number)),
            Self::Text(text)
            | Self::Tag(text)
            | Self::Html(text)
            | Self::Icon(text)
            | Self::File(_, text) => f.write_str(text),
            Self::Image(url) if is_url(url) => write!(f, "![]({url})"),
            Self::Image(path) => write!(f, "![[{path}]]"),
            Self::Date(date) => date.fmt(f),
            Self::Duration(duration) => duration.fmt(f),
            Self::Link(link) => link.fmt(f),
            Self::List(list) => {
                for (position, item) in list.iter().enumerate() {
                    if position > 0 {
                        f.write_str(", ")?;
                    }
                    write!(f, "{item}")?;
                }
                Ok(())
            }
            Self::Object(_) => write!(f, "{}", self.to_json()),
            Self::Regex(pattern) => pattern.fmt(f),
        }
    }
}

impl Value {
    pub fn to_json(&self) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Boolean(truth) => (*truth).into(),
            Self::Number(number) if number.fract() == 0.0 && number.abs() <= EXACT_INTEGERS => {
                (*number as i64).into()
            }
            Self::Number(number) if number.is_finite() => (*number).into(),
            Self::List(list) => list.iter().map(Self::to_json).collect(),
            Self::Object(object) => object
                .iter()
                .map(|(key, value)| (key.to_string(), value.to_json()))
                .collect(),
            _ => self.to_string().into(),
        }
    }
}
