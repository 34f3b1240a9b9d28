//! Values in the form that Obsidian expects of each property.

use std::collections::HashMap;

use jiff::civil::{Date, DateTime};
use protocol::text::fold_name;
use protocol::{Error, Result};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::candidates::quote;
use crate::day::parse_day;
use crate::frontmatter::Frontmatter;
use crate::inline::tag_at_start;

/// The ways to write a day that nobody reads as another day.
const DAY_FORMATS: [&str; 9] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d %B %Y",
    "%d %b %Y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%B %d %Y",
    "%b %d %Y",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    Number,
    Checkbox,
    Date,
    Time,
    List,
    /// A list whose items have no spaces.
    Words,
    Tags,
}

/// Obsidian's `types.json`. The default knows the three properties whose types are fixed.
#[derive(Debug, Default, Deserialize)]
pub struct PropertyTypes {
    #[serde(default)]
    types: HashMap<String, Value>,
}

impl PropertyTypes {
    /// By Obsidian's name for it, such as `multitext`.
    pub fn of(&self, property: &str) -> Option<&str> {
        match fold_name(property).as_str() {
            "tags" => Some("tags"),
            "aliases" => Some("aliases"),
            "cssclasses" => Some("multitext"),
            name => self
                .types
                .iter()
                .filter(|(own, _)| fold_name(own) == name)
                .min_by_key(|(own, _)| *own)?
                .1
                .as_str(),
        }
    }

    /// Gives each value the type of its property: by `types.json`, or else by the value that it
    /// replaces in `note`. Refuses one that can't plainly be converted.
    pub fn conform(
        &self,
        set: &Map<String, Value>,
        note: &str,
        today: Date,
    ) -> Result<Map<String, Value>> {
        let frontmatter = Frontmatter::parse(note);
        let properties = frontmatter
            .iter()
            .flat_map(Frontmatter::properties)
            .flatten();
        let old_values: HashMap<_, _> = properties
            .map(|(key, value)| (fold_name(key), value))
            .collect();
        let mut conformed = Map::new();
        for (key, value) in set {
            let old = old_values
                .get(&fold_name(key))
                .copied()
                .unwrap_or(&Value::Null);
            let declared = self.kind(key);
            let typed = match declared.or_else(|| Kind::of_value(old)) {
                Some(_) if value.is_null() || has_blank(value) => value.clone(),
                Some(kind) if value != old || declared.is_some() => kind
                    .convert(value, today)
                    .ok_or_else(|| kind.refusal(key, value, declared.is_some()))?,
                _ => value.clone(),
            };
            if declared == Some(Kind::Tags) {
                check_tags(&typed, old)?;
            }
            conformed.insert(key.clone(), typed);
        }
        Ok(conformed)
    }

    pub(super) fn kind(&self, property: &str) -> Option<Kind> {
        match self.of(property)? {
            _ if fold_name(property) == "cssclasses" => Some(Kind::Words),
            "tags" => Some(Kind::Tags),
            "aliases" | "multitext" => Some(Kind::List),
            "text" => Some(Kind::Text),
            "number" => Some(Kind::Number),
            "checkbox" => Some(Kind::Checkbox),
            "date" => Some(Kind::Date),
            "datetime" => Some(Kind::Time),
            _ => None,
        }
    }
}

impl Kind {
    /// An empty value and a template's blank tell nothing.
    pub(super) fn of_value(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(_) => Some(Self::Checkbox),
            Value::Number(_) => Some(Self::Number),
            // An unquoted `[[link]]` is a list in a list.
            Value::Array(items) if items.iter().any(Value::is_array) => None,
            Value::Array(_) => Some(Self::List),
            Value::String(text) if text.trim().is_empty() || has_blank(value) => None,
            Value::String(text) if is_date(text) && text.contains(':') => Some(Self::Time),
            Value::String(text) if is_date(text) => Some(Self::Date),
            Value::String(_) => Some(Self::Text),
            Value::Null | Value::Object(_) => None,
        }
    }

    pub(super) fn convert(self, value: &Value, today: Date) -> Option<Value> {
        match (self, value) {
            (_, Value::Object(_)) => None,
            (Self::List | Self::Words | Self::Tags, Value::Array(_)) => Some(value.clone()),
            (Self::List | Self::Words | Self::Tags, Value::String(text)) => self.list_in(text),
            (Self::List | Self::Words | Self::Tags, _) => Some(vec![value.clone()].into()),
            (_, Value::Array(items)) => match items.as_slice() {
                [] => Some(Value::Null),
                [only] => self.convert(only, today),
                _ => None,
            },
            (Self::Text, Value::String(_))
            | (Self::Number, Value::Number(_))
            | (_, Value::Null) => Some(value.clone()),
            (Self::Text, _) => Some(value.to_string().into()),
            (_, Value::String(text)) if text.trim().is_empty() => Some(Value::Null),
            (Self::Number, Value::String(text)) => {
                // A number with more digits than a float holds would lose some.
                serde_json::from_str(text.trim().trim_start_matches('+'))
                    .ok()
                    .filter(|number| is_exact(number, value))
            }
            (Self::Checkbox, _) => match as_text(value).trim().to_lowercase().as_str() {
                "true" | "yes" | "1" => Some(true.into()),
                "false" | "no" | "0" => Some(false.into()),
                _ => None,
            },
            (Self::Date | Self::Time, Value::String(text)) if is_date(text) => Some(value.clone()),
            (Self::Date | Self::Time, Value::String(text)) => {
                Some(plain_day(text.trim(), today)?.to_string().into())
            }
            (Self::Number | Self::Date | Self::Time, _) => None,
        }
    }

    fn list_in(self, text: &str) -> Option<Value> {
        if let Ok(items) = serde_json::from_str::<Vec<String>>(text) {
            return Some(items.into());
        }
        if self == Self::List && !text.trim().is_empty() {
            return items_in(text);
        }
        // "science fiction" may be meant as one tag.
        let splits_at_spaces = self != Self::Tags;
        let words = text.split(|c: char| {
            matches!(c, ',' | '[' | ']') || (splits_at_spaces && c.is_whitespace())
        });
        let words = words
            .flat_map(|word| word.split(" #"))
            .map(|word| word.trim().trim_start_matches('#'));
        Some(words.filter(|word| !word.is_empty()).collect())
    }

    pub(super) fn refusal(self, key: &str, value: &Value, is_declared: bool) -> Error {
        let expected = match self {
            Self::Text => "one piece of text",
            Self::Number => "a number, like 8 or 7.5",
            Self::Checkbox => "true or false",
            Self::Date => "a date, like 2031-02-03",
            Self::Time => "a time, like 2031-02-03T09:30",
            Self::List | Self::Words | Self::Tags => {
                r#"a list: ["a", "b"] for two items, or ["a, b"] for one"#
            }
        };
        let other_type = if is_declared {
            ""
        } else {
            " To give it another type, set it to null first."
        };
        let sent = quote(&as_text(value));
        Error::invalid(format!(
            "the property {} can't take {sent}. Send {expected}.{other_type}",
            quote(key)
        ))
    }
}

/// One item, or several links. None where a comma may or may not part two items, as in "Smith,
/// Ann".
fn items_in(text: &str) -> Option<Value> {
    let pieces = text
        .trim()
        .split_inclusive("]]")
        .map(|piece| piece.trim_start_matches([',', ' ']));
    let pieces: Vec<_> = pieces.collect();
    if pieces
        .iter()
        .all(|piece| piece.starts_with("[[") && piece.ends_with("]]"))
    {
        return Some(pieces.into());
    }
    (!text.contains(", ")).then(|| vec![text].into())
}

/// What the note had already may stay.
pub(super) fn check_tags(tags: &Value, old: &Value) -> Result<()> {
    for item in tags.as_array().into_iter().flatten() {
        let text = as_text(item);
        let name = text.trim().trim_start_matches('#');
        let was_there = old.as_array().is_some_and(|old| old.contains(item));
        if was_there || has_blank(item) || (item.is_string() && tag_at_start(name) == Some(name)) {
            continue;
        }
        let joined = name.split_whitespace().collect::<Vec<_>>().join("-");
        let example = if item.is_string() && tag_at_start(&joined) == Some(joined.as_str()) {
            &joined
        } else {
            "year-2031"
        };
        return Err(Error::invalid(format!(
            "{} is no tag to Obsidian: a tag has a letter, and no spaces or punctuation. Send one like {}, or a list of several.",
            quote(&text),
            quote(example)
        )));
    }
    Ok(())
}

/// A template's placeholder or command, which has its type only once it is filled in.
pub(super) fn has_blank(value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|text| text.contains("{{") || text.contains("<%"))
}

fn as_text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn plain_day(text: &str, today: Date) -> Option<Date> {
    let written = DAY_FORMATS
        .iter()
        .find_map(|format| Date::strptime(format, text).ok());
    // A short year could as well be the day.
    written
        .filter(|day| day.year() >= 1000)
        .or_else(|| parse_day(text, today).ok())
}

fn is_exact(number: &Value, sent: &Value) -> bool {
    const FLOAT_DIGITS: usize = 15;
    let digits = sent
        .as_str()
        .unwrap_or_default()
        .bytes()
        .filter(u8::is_ascii_digit)
        .count();
    number.is_number() && (!number.is_f64() || digits <= FLOAT_DIGITS)
}

fn is_date(text: &str) -> bool {
    let day = text
        .get(.."YYYY-MM-DD".len())
        .filter(|day| day.contains('-') && day.parse::<Date>().is_ok());
    day.is_some() && text.trim_end_matches('Z').parse::<DateTime>().is_ok()
}
