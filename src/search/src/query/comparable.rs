//! A property's value as a number, a date or text: for `[name:<5]`, and for sorting.

use std::cmp::Ordering;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use protocol::NaturalKey;
use serde_json::Value;

/// Numbers come before dates, and those before text.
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
        let number = text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(Self::Number);
        let words = || (!text.is_empty()).then(|| Self::Text(NaturalKey::of(text)));
        number
            .or_else(|| date_in(text).map(Self::Date))
            .or_else(words)
    }

    /// `None` where the two are of kinds that can't be compared. A date can be compared with a year or a month.
    pub fn against(&self, bound: &Self) -> Option<Ordering> {
        match (self, bound) {
            (Self::Date(date), Self::Number(year)) if *year >= 1_000.0 => {
                f64::from(date.year()).partial_cmp(year)
            }
            (Self::Date(date), Self::Text(month)) if month.starts_with_a_number() => {
                Some(NaturalKey::of(&format!("{}-{}", date.year(), date.month())).cmp(month))
            }
            _ => self
                .partial_cmp(bound)
                .filter(|_| std::mem::discriminant(self) == std::mem::discriminant(bound)),
        }
    }
}

/// The date or time that all of `text` spells, the year first.
pub fn date_in(text: &str) -> Option<DateTime> {
    let [b'0'..=b'9', _, _, _, sign @ (b'-' | b'/' | b'.'), ..] = *text.as_bytes() else {
        return None;
    };
    let day = || {
        let mut parts = text.split(char::from(sign));
        let date = Date::new(
            parts.next()?.parse().ok()?,
            parts.next()?.parse().ok()?,
            parts.next()?.parse().ok()?,
        );
        date.ok()
            .filter(|_| parts.next().is_none())
            .map(|date| date.to_datetime(Time::midnight()))
    };
    let with_offset = || {
        text.parse::<Timestamp>()
            .ok()
            .map(|moment| TimeZone::system().to_datetime(moment))
    };
    day().or_else(with_offset).or_else(|| text.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_dates_and_names_each_keep_their_own_order() {
        let rising = "-1|9|10.5|2030/12/1|[[2031-02-03]]|2031-02-03 09:30|2031-02-03T10:00|2031-2-10|a 2|A 10|é|F|nan";
        let keys: Vec<_> = rising
            .split('|')
            .map(|text| Comparable::of_text(text).unwrap())
            .collect();
        assert!(keys.is_sorted_by(|a, b| a < b), "{keys:?}");
    }
}
