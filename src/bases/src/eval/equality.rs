//! Comparing two values.

use std::cmp::Ordering;

use protocol::text::fold_name;

use super::evaluator::Evaluator;
use crate::failure::{Outcome, fail};
use crate::value::{Date, Duration, Link, Value, number};

impl Evaluator<'_> {
    /// What `==` and a list's `contains` ask.
    pub fn equals(&self, a: &Value, b: &Value) -> Outcome<bool> {
        self.charge_for_comparing(a, b)?;
        Ok(match (a, b) {
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && all(a.iter().zip(b.iter()), |(a, b)| self.equals(a, b))?
            }
            (Value::Object(entries), Value::Object(others)) => {
                entries.len() == others.len()
                    && all(entries.iter(), |(key, value)| {
                        self.equals(value, &self.field(b, key)?)
                    })?
            }
            (Value::Null, other) | (other, Value::Null) => matches!(other, Value::Null),
            (Value::List(list), other) | (other, Value::List(list)) => match &***list {
                [only] => self.equals(only, other)?,
                _ => false,
            },
            _ => self
                .equals_scalar(a, b)
                .or_else(|| self.equals_scalar(b, a))
                .unwrap_or(false),
        })
    }

    /// None if the pair is only known the other way round, or not at all.
    fn equals_scalar(&self, a: &Value, b: &Value) -> Option<bool> {
        Some(match (a, b) {
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::Boolean(a), Value::Boolean(b)) => a == b,
            (Value::Number(a), _) => *a == as_number(b)?,
            (Value::Date(a), _) => a.is_same(self.as_date(b)?),
            (Value::Duration(a), _) => a.milliseconds() == as_duration(b)?.milliseconds(),
            (Value::File(a, _), Value::File(b, _)) => a == b,
            (Value::File(_, path), Value::Text(text)) => path == text,
            (Value::Link(a), Value::Link(b)) => a.is_same(b, self.files),
            (Value::Link(link), Value::File(file, _)) => link.file(self.files) == Some(*file),
            (Value::Link(link), Value::Text(text)) => {
                link.address == **text
                    || Link::from_wikilink(text, None)
                        .is_some_and(|other| link.is_same(&other, self.files))
            }
            (Value::Tag(tag), _) => folded_tag(tag) == folded_tag(b.as_str()?),
            (Value::Html(a) | Value::Icon(a) | Value::Image(a), _) => **a == *b.as_str()?,
            (Value::Regex(a), Value::Regex(b)) => a.to_string() == b.to_string(),
            _ => return None,
        })
    }

    /// What `<` asks. None where JavaScript would compare with NaN.
    pub(super) fn order(&self, a: &Value, b: &Value) -> Outcome<Option<Ordering>> {
        self.charge_for_comparing(a, b)?;
        let measure: &dyn Fn(&Value) -> Option<f64> = match (a, b) {
            _ if let (Some(a), Some(b)) = (a.as_str(), b.as_str()) => {
                return Ok(Some(a.encode_utf16().cmp(b.encode_utf16())));
            }
            (Value::Date(_), _) | (_, Value::Date(_)) => &|value| match value {
                Value::Number(number) => Some(*number),
                _ => Some(self.as_date(value)?.milliseconds as f64),
            },
            (Value::Duration(_), _) | (_, Value::Duration(_)) => {
                &|value| Some(as_duration(value)?.milliseconds())
            }
            _ => &as_number,
        };
        match (measure(a), measure(b)) {
            (Some(a), Some(b)) => Ok(a.partial_cmp(&b)),
            _ if a.is_empty() || b.is_empty() => Ok(None),
            _ => fail(format!(
                "a value of the type {} can't be compared with this {}",
                a.type_name(),
                b.type_name()
            )),
        }
    }

    /// Equal for the values that make one group, or count once. Links to one file are equal,
    /// however they are spelled.
    pub fn identity(&self, value: &Value) -> Outcome<String> {
        self.budget.bytes(value.weight())?;
        let one = |value: &Value| match value {
            Value::Link(link) if let Some(file) = link.file(self.files) => format!("file {file}\0"),
            Value::File(file, _) => format!("file {file}\0"),
            Value::Tag(tag) => format!("tag {}\0", folded_tag(tag)),
            _ => format!("{}\0", exact_identity(value)),
        };
        Ok(if value.is_empty() {
            String::new()
        } else {
            value.elements().iter().map(one).collect()
        })
    }

    fn charge_for_comparing(&self, a: &Value, b: &Value) -> Outcome<()> {
        self.budget.steps(1)?;
        match (a, b) {
            // Each is read once, and keeps what it was found to mean.
            (Value::Link(a), Value::Link(b)) => {
                self.budget.bytes(a.address.len().min(b.address.len()) / 4)
            }
            _ => {
                let length = |value: &Value| value.as_str().map_or(0, str::len);
                self.budget.bytes(length(a) + length(b))
            }
        }
    }

    pub(super) fn as_date(&self, value: &Value) -> Option<Date> {
        match value {
            Value::Date(date) => Some(*date),
            Value::Text(text) => Date::parse_loosely(text, &self.zone),
            _ => None,
        }
    }
}

/// Equal only for values of one type that are spelled alike.
pub fn exact_identity(value: &Value) -> String {
    match value {
        Value::Duration(duration) => format!("duration {}", duration.milliseconds()),
        Value::List(_) => format!("list {}", value.to_json()),
        _ => format!("{} {value}", value.type_name()),
    }
}

pub fn all<T>(
    items: impl IntoIterator<Item = T>,
    mut holds: impl FnMut(T) -> Outcome<bool>,
) -> Outcome<bool> {
    for item in items {
        if !holds(item)? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn any<T>(
    items: impl IntoIterator<Item = T>,
    mut holds: impl FnMut(T) -> Outcome<bool>,
) -> Outcome<bool> {
    for item in items {
        if holds(item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// `tag` is `wanted`, or is nested in it.
pub fn is_within_tag(tag: &str, wanted: &str) -> bool {
    folded_tag(tag)
        .strip_prefix(&folded_tag(wanted))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn folded_tag(tag: &str) -> String {
    fold_name(tag.trim_start_matches('#'))
}

fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::Number(number) => Some(*number),
        Value::Boolean(truth) => Some(f64::from(*truth)),
        Value::Text(text) => number::parse(text),
        _ => None,
    }
}

fn as_duration(value: &Value) -> Option<Duration> {
    match value {
        Value::Duration(duration) => Some(*duration),
        Value::Number(milliseconds) => Some(Duration::from_milliseconds(*milliseconds)),
        Value::Text(text) => Duration::parse(text),
        _ => None,
    }
}
