//! A property's value as a number, a date or text: for `[name:<5]`, and for sorting.

use std::cmp::Ordering;
use std::mem::discriminant;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use protocol::NaturalKey;
use serde_json::Value;

/// Numbers come before dates, and dates come before text.
#[derive(Debug, Clone, PartialEq, PartialOrd)]
pub enum Comparable {
    /// Finite, so the order is total.
    Number(f64),
    /// In local time.
    Date(DateTime),
    Text(NaturalKey),
}

impl Comparable {
    /// A list goes by its first item. `None` for an empty value.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Number(number) => number.as_f64().map(Self::Number),
            Value::String(text) => Self::of_text(text),
            Value::Bool(_) => Self::of_text(&value.to_string()),
            Value::Array(items) => items.iter().find_map(Self::of),
            Value::Null | Value::Object(_) => None,
        }
    }

    /// A link goes by what is inside its brackets.
    pub fn of_text(text: &str) -> Option<Self> {
        let text = text.trim();
        let text = text
            .strip_prefix("[[")
            .and_then(|inner| inner.strip_suffix("]]"))
            .unwrap_or(text);
        if text.is_empty() {
            return None;
        }
        if let Ok(number) = text.parse::<f64>()
            && number.is_finite()
        {
            return Some(Self::Number(number));
        }
        if let Some(date) = date_in(text) {
            return Some(Self::Date(date));
        }
        Some(Self::Text(NaturalKey::of(text)))
    }

    /// `None` if the two kinds can't be compared. A date can also be compared with a year or a
    /// month.
    pub fn against(&self, bound: &Self) -> Option<Ordering> {
        match (self, bound) {
            (Self::Date(date), Self::Number(year)) if *year >= 1_000.0 => {
                f64::from(date.year()).partial_cmp(year)
            }
            (Self::Date(date), Self::Text(month)) if month.starts_with_a_number() => {
                Some(NaturalKey::of(&format!("{}-{}", date.year(), date.month())).cmp(month))
            }
            _ if discriminant(self) == discriminant(bound) => self.partial_cmp(bound),
            _ => None,
        }
    }
}

/// The date or time that all of `text` spells, the year first.
pub fn date_in(text: &str) -> Option<DateTime> {
    let [b'0'..=b'9', _, _, _, sign @ (b'-' | b'/' | b'.'), ..] = *text.as_bytes() else {
        return None;
    };
    if let Some(day) = day_in(text, char::from(sign)) {
        return Some(day.to_datetime(Time::midnight()));
    }
    if let Ok(moment) = text.parse::<Timestamp>() {
        return Some(TimeZone::system().to_datetime(moment));
    }
    text.parse().ok()
}

/// A year, a month and a day, with `separator` between them.
fn day_in(text: &str, separator: char) -> Option<Date> {
    let mut parts = text.split(separator);
    let year = parts.next()?.parse().ok()?;
    let month = parts.next()?.parse().ok()?;
    let day = parts.next()?.parse().ok()?;
    if parts.next().is_some() {
        return None;
    }
    Date::new(year, month, day).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_dates_and_names_each_keep_their_own_order() {
        let rising = "-1|9|10.5|2030/12/1|[[2031-02-03]]|2031-02-03 09:30|\
                      2031-02-03T10:00|2031-2-10|a 2|A 10|é|F|nan";
        let keys: Vec<_> = rising
            .split('|')
            .map(|text| Comparable::of_text(text).unwrap())
            .collect();
        assert!(keys.is_sorted_by(|a, b| a < b), "{keys:?}");
    }
}
