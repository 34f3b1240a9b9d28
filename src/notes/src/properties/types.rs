//! Values in the form that Obsidian expects of each property.

use std::collections::HashMap;

use jiff::civil::{Date, DateTime};
use protocol::text::fold_name;
use protocol::{Error, Hint, Result};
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
    /// The type of a property, by Obsidian's name for that type, such as `multitext`.
    pub fn of(&self, property: &str) -> Option<&str> {
        match fold_name(property).as_str() {
            "tags" => Some("tags"),
            "aliases" => Some("aliases"),
            "cssclasses" => Some("multitext"),
            name => {
                let spellings = self.types.iter().filter(|(own, _)| fold_name(own) == name);
                let (_, declared) = spellings.min_by_key(|(own, _)| *own)?;
                declared.as_str()
            }
        }
    }

    /// Gives each value the type of its property: by `types.json`, or else by the value that it
    /// replaces in `note`. Refuses a value that can't plainly be converted.
    pub fn conform(
        &self,
        set: &Map<String, Value>,
        note: &str,
        today: Date,
    ) -> Result<Map<String, Value>> {
        let old_values = OldValues::of(note);
        self.conform_to(set, |key, _| old_values.get(key).clone(), today)
    }

    /// Like [`Self::conform`]. `replaced` gives the old value for a key and its new value.
    pub fn conform_to(
        &self,
        set: &Map<String, Value>,
        replaced: impl Fn(&str, &Value) -> Value,
        today: Date,
    ) -> Result<Map<String, Value>> {
        let mut conformed = Map::new();
        for (key, value) in set {
            let old = &replaced(key, value);
            let declared = self.kind(key);
            let is_declared = declared.is_some();
            let stays_as_sent =
                value.is_null() || has_blank(value) || (value == old && !is_declared);
            let typed = match declared.or_else(|| Kind::of_value(old)) {
                Some(kind) if !stays_as_sent => kind
                    .convert(value, today)
                    .ok_or_else(|| kind.refusal(key, value, is_declared))?,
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

/// The values that a note has before a change, by their keys in any letter case.
pub(super) struct OldValues(HashMap<String, Value>);

impl OldValues {
    pub(super) fn of(note: &str) -> Self {
        let mut values = HashMap::new();
        if let Some(frontmatter) = Frontmatter::parse(note)
            && let Ok(document) = frontmatter.document
        {
            for (key, value) in document.properties {
                values.insert(fold_name(&key), value);
            }
        }
        Self(values)
    }

    /// Null for a property that the note doesn't have.
    pub(super) fn get(&self, key: &str) -> &Value {
        self.0.get(&fold_name(key)).unwrap_or(&Value::Null)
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
        let expected = expected.to_owned();
        let hint = if is_declared {
            Hint::SendValueLike { expected }
        } else {
            Hint::SendValueLikeOrRetype { expected }
        };
        let sent = quote(&as_text(value));
        Error::invalid(format!("the property {} can't take {sent}.", quote(key))).hint(hint)
    }
}

/// One item, or several links. None where a comma may or may not part two items, as in "Smith,
/// Ann".
fn items_in(text: &str) -> Option<Value> {
    let pieces: Vec<&str> = text
        .trim()
        .split_inclusive("]]")
        .map(|piece| piece.trim_start_matches([',', ' ']))
        .collect();
    let is_link = |piece: &&str| piece.starts_with("[[") && piece.ends_with("]]");
    if pieces.iter().all(is_link) {
        Some(pieces.into())
    } else if text.contains(", ") {
        None
    } else {
        Some(vec![text].into())
    }
}

/// Refuses an item that Obsidian reads as no tag, unless the note had it already.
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
        let why = format!(
            "{} is no tag to Obsidian: a tag has a letter, and no spaces or punctuation.",
            quote(&text)
        );
        let tag = quote(example);
        return Err(Error::invalid(why).hint(Hint::SendTagLike { tag }));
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
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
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

/// Whether `text` is `YYYY-MM-DD`, perhaps with a time.
fn is_date(text: &str) -> bool {
    let Some(day) = text.get(.."YYYY-MM-DD".len()) else {
        return false;
    };
    let starts_with_day = day.contains('-') && day.parse::<Date>().is_ok();
    starts_with_day && text.trim_end_matches('Z').parse::<DateTime>().is_ok()
}
