//! Due dates after an `@`: Kanban's `@{2031-02-03}` and `@[[2031-02-03]]`, and Reminder's
//! `(@2031-02-03 20:40)`.

use std::ops::Range;

use itertools::{Itertools, iproduct};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::fields::{REACH, date_in, date_length, enclosed};
use crate::lines::slice;
use crate::moment::{format_moment, parse_numeric_date};
use crate::obsidian_settings::{ReadSettings, core_plugin_settings, given, plugin_settings};

/// A board can set its own trigger and format, and each card's cost grows with their length.
const SETTING_BYTES: usize = 64;
/// A date has no more numbers than this, even with a week's number in it.
const NUMBERS_IN_A_DATE: usize = 4;

/// How a Kanban board spells its dates. What is not set has the plugin's default.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CardDates {
    trigger: Option<String>,
    format: Option<String>,
    links_to_day: Option<bool>,
}

#[derive(Debug)]
pub struct AtDate {
    /// With its marks.
    pub range: Range<usize>,
    pub value: AtValue,
}

#[derive(Debug)]
pub enum AtValue {
    Day {
        day: Date,
        /// Without a link's brackets or a time of day.
        digits: Range<usize>,
        is_in_boards_format: bool,
    },
    /// Kanban's `@@{20:40}`.
    Time,
    Unreadable,
}

impl CardDates {
    /// The plugin's settings. Without a format of its own, it takes that of other plugins.
    pub fn read(read: ReadSettings<'_>) -> Self {
        let plugin = |id| plugin_settings(read, id).unwrap_or_default();
        let core = |id| core_plugin_settings(read, id).unwrap_or_default();
        let mut dates = Self::of(&plugin("obsidian-kanban"));
        dates.format = dates
            .format
            .or_else(|| short(&core("daily-notes")["format"]))
            .or_else(|| short(&plugin("nldates-obsidian")["format"]))
            .or_else(|| short(&core("templates")["dateFormat"]));
        dates
    }

    pub fn of(settings: &Value) -> Self {
        Self {
            trigger: short(&settings["date-trigger"]),
            format: short(&settings["date-format"]),
            links_to_day: settings["link-date-to-daily-note"].as_bool(),
        }
    }

    pub fn or(self, other: &Self) -> Self {
        Self {
            trigger: self.trigger.or_else(|| other.trigger.clone()),
            format: self.format.or_else(|| other.format.clone()),
            links_to_day: self.links_to_day.or(other.links_to_day),
        }
    }

    /// A new date for a card, with its marks.
    pub fn spelled(&self, day: Date) -> String {
        let trigger = self.trigger();
        let day = self.formatted(day);
        if self.links_to_day == Some(true) {
            format!("{trigger}[[{day}]]")
        } else {
            format!("{trigger}{{{day}}}")
        }
    }

    pub fn formatted(&self, day: Date) -> String {
        match (&self.format, day.to_zoned_datetime(TimeZone::UTC)) {
            (Some(format), Ok(midnight)) => format_moment(&midnight, format),
            _ => day.to_string(),
        }
    }

    /// Those of a task's text, but not in code. `@[[Ann]]` and `(@home)` are words.
    pub fn find_in(&self, text: &str) -> Vec<AtDate> {
        let mut dates = Vec::new();
        let trigger = self.trigger();
        if !text.contains('@') && !text.contains(trigger) {
            return dates;
        }
        let mut passed = 0;
        for (at, first) in text.char_indices() {
            let may_open = matches!(first, '`' | '(' | '@') || trigger.starts_with(first);
            if at < passed || !may_open {
                continue;
            }
            let rest = slice(text, at..text.floor_char_boundary(at + REACH));
            if let Some(length) = enclosed(rest, "`", "`") {
                passed = at + length;
            } else if let Some(date) = self.starting(rest, at) {
                passed = date.range.end;
                dates.push(date);
            }
        }
        dates
    }

    /// The date that `rest` starts with. `at` is where `rest` stands in the task's text.
    fn starting(&self, rest: &str, at: usize) -> Option<AtDate> {
        if let Some(length) = enclosed(rest, "@@{", "}") {
            return Some(AtDate {
                range: at..at + length,
                value: AtValue::Time,
            });
        }
        let trigger = self.trigger();
        let (open, close) = match rest.strip_prefix(trigger) {
            Some(after) if after.starts_with('{') => (trigger.len() + 1, "}"),
            Some(after) if after.starts_with("[[") => (trigger.len() + 2, "]]"),
            _ if rest.starts_with("(@") => (2, ")"),
            _ => return None,
        };
        let (inside, _) = slice(rest, open..rest.len()).split_once(close)?;
        let start = at + open;
        let value = if let Some((day, digits)) = year_first(inside) {
            AtValue::Day {
                day,
                digits: start + digits.start..start + digits.end,
                is_in_boards_format: self.format.is_some() && self.formatted(day) == inside,
            }
        } else if close != ")"
            && let Some(day) = self.day_in_format(inside)
        {
            AtValue::Day {
                day,
                digits: start..start + inside.len(),
                is_in_boards_format: true,
            }
        } else if date_length(inside).is_some()
            || (close == "}" && inside.contains(|c: char| c.is_ascii_digit()))
        {
            AtValue::Unreadable
        } else {
            return None;
        };
        Some(AtDate {
            range: at..start + inside.len() + close.len(),
            value,
        })
    }

    /// Where the format has words, the day is the one that it spells as `written`.
    fn day_in_format(&self, written: &str) -> Option<Date> {
        let format = self.format.as_ref()?;
        if let Some(day) = parse_numeric_date(written, format) {
            return Some(day);
        }
        let numbers = written
            .split(|c: char| !c.is_ascii_digit())
            .filter_map(|digits| digits.parse::<i16>().ok())
            .take(NUMBERS_IN_A_DATE)
            .collect_vec();
        let years = numbers
            .iter()
            .map(|&year| if year < 100 { year + 2000 } else { year });
        let days = numbers.iter().filter_map(|&day| i8::try_from(day).ok());
        iproduct!(years, 1..=12, days)
            .filter_map(|(year, month, day)| Date::new(year, month, day).ok())
            .find(|&day| self.formatted(day).eq_ignore_ascii_case(written))
    }

    fn trigger(&self) -> &str {
        self.trigger.as_deref().unwrap_or("@")
    }
}

impl AtDate {
    pub fn day(&self) -> Option<Date> {
        match self.value {
            AtValue::Day { day, .. } => Some(day),
            AtValue::Time | AtValue::Unreadable => None,
        }
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.value, AtValue::Unreadable)
    }
}

/// Reminder can link the day and put a time after the link.
fn year_first(inside: &str) -> Option<(Date, Range<usize>)> {
    let link = enclosed(inside, "[[", "]]");
    date_in(slice(inside, 0..link.unwrap_or(inside.len())))
}

fn short(setting: &Value) -> Option<String> {
    given(setting).filter(|text| text.len() <= SETTING_BYTES && !text.contains(char::is_control))
}
