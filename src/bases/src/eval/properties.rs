//! A note's properties as values.

use protocol::text::nfc;
use serde_json::{Map, Value as Json};

use super::evaluator::Evaluator;
use crate::failure::Outcome;
use crate::files::{FileId, PropertyType};
use crate::value::{Date, Link, Value, number};

const STEPS_PER_LOOKUP: usize = 10;

impl Evaluator<'_> {
    pub(super) fn property(&self, file: FileId, name: &str) -> Outcome<Value> {
        self.budget.steps(STEPS_PER_LOOKUP)?;
        let Some(json) = self.files.property(file, name) else {
            return Ok(Value::Null);
        };
        self.decode(&json, self.type_of(name), Some(file))
    }

    pub(super) fn properties(&self, file: FileId) -> Outcome<Value> {
        self.budget.steps(STEPS_PER_LOOKUP)?;
        self.decode_object(
            &self.files.properties(file),
            |name| self.type_of(name),
            Some(file),
        )
    }

    fn type_of(&self, name: &str) -> Option<PropertyType> {
        if name.eq_ignore_ascii_case("tags") {
            Some(PropertyType::Tags)
        } else {
            self.files.property_type(name)
        }
    }

    /// `source` is the note that any links in it start from.
    pub fn decode(
        &self,
        json: &Json,
        declared: Option<PropertyType>,
        source: Option<FileId>,
    ) -> Outcome<Value> {
        self.budget
            .bytes(size_of::<Json>() + json.as_str().map_or(0, str::len))?;
        match json {
            Json::Null => Ok(Value::Null),
            Json::Bool(truth) => Ok(Value::Boolean(*truth)),
            Json::Number(number) => Ok(number.as_f64().map(Value::Number).unwrap_or_default()),
            Json::String(words) if declared == Some(PropertyType::Tags) => {
                let tags = words
                    .split(|c: char| c == ',' || c.is_whitespace())
                    .filter(|tag| !tag.is_empty());
                self.list(tags.map(|tag| Value::Tag(nfc(tag).into())).collect())
            }
            Json::String(text) => Ok(self.decode_text(&nfc(text), declared, source)),
            Json::Array(items) => {
                let decode = |item: &Json| match item {
                    Json::String(text) => {
                        self.budget.bytes(text.len())?;
                        Ok(self.decode_text(&nfc(text), declared, source))
                    }
                    _ => self.decode(item, declared, source),
                };
                self.list(items.iter().map(decode).collect::<Outcome<_>>()?)
            }
            Json::Object(entries) => self.decode_object(entries, |_| None, source),
        }
    }

    fn decode_object(
        &self,
        entries: &Map<String, Json>,
        type_of: impl Fn(&str) -> Option<PropertyType>,
        source: Option<FileId>,
    ) -> Outcome<Value> {
        self.budget.bytes(entries.keys().map(String::len).sum())?;
        let mut decoded = Vec::with_capacity(entries.len());
        for (key, json) in entries {
            let value = self.decode(json, type_of(key), source)?;
            decoded.push((nfc(key).into(), value));
        }
        Value::object(decoded)
    }

    /// A text that doesn't fit its declared type stays a text.
    fn decode_text(
        &self,
        text: &str,
        declared: Option<PropertyType>,
        source: Option<FileId>,
    ) -> Value {
        if let Some(link) = Link::from_wikilink(text, source) {
            return Value::Link(link.into());
        }
        let typed = match declared {
            None => Date::parse(text, &self.zone).map(Value::Date),
            Some(PropertyType::Date) => Date::parse_loosely(text, &self.zone).map(Value::Date),
            Some(PropertyType::Number) => number::parse(text).map(Value::Number),
            Some(PropertyType::Checkbox) => {
                text.to_ascii_lowercase().parse().ok().map(Value::Boolean)
            }
            Some(PropertyType::Tags) => Some(Value::Tag(text.into())),
            Some(PropertyType::Text) => None,
        };
        typed.unwrap_or_else(|| Value::text(text))
    }
}
