//! The days of a recurring task note. It is finished for a day, and stays open.

use std::collections::BTreeSet;

use itertools::Itertools;
use jiff::civil::Date;

use super::TaskNote;
use super::settings::Role;
use crate::tasks::fields::date_in;
use crate::tasks::recurrence::{Never, find_day};

const START: &str = "DTSTART:";
const DAY_DIGITS: usize = "YYYYMMDD".len();
/// These give a day several occurrences, and the plugin keeps track of days.
const WITHIN_A_DAY: [&str; 6] = [
    "FREQ=HOURLY",
    "FREQ=MINUTELY",
    "FREQ=SECONDLY",
    "BYHOUR=",
    "BYMINUTE=",
    "BYSECOND=",
];

pub struct Series {
    /// The rule, as the note has it.
    pub written: String,
    /// The rule's own `DTSTART`, as iCalendar spells it.
    pub start: Option<String>,
    /// What stands in for a missing `start`: the scheduled date, or else the date of creation.
    pub seed: Option<String>,
    /// The rule's other parts, such as `FREQ=WEEKLY`.
    parts: Vec<String>,
    pub counts_from_completion: bool,
    pub finished: BTreeSet<Date>,
    pub skipped: BTreeSet<Date>,
}

impl Series {
    /// None for a task that doesn't recur.
    pub fn of(note: &TaskNote<'_>) -> Option<Self> {
        let rule = note.text(Role::Recurrence)?;
        let mut start = None;
        let mut parts = Vec::new();
        for part in rule.split([';', '\n']).map(str::trim) {
            match part.strip_prefix(START) {
                Some(value) => start = Some(value.to_owned()),
                None if part.is_empty() => {}
                None => parts.push(part.trim_start_matches("RRULE:").to_owned()),
            }
        }
        let seed = |role| in_icalendar(&note.text(role)?);
        let days = |role| note.items(role).iter().filter_map(day_of).collect();
        Some(Self {
            written: rule,
            start,
            seed: seed(Role::Scheduled).or_else(|| seed(Role::DateCreated)),
            parts,
            counts_from_completion: note.text(Role::RecurrenceAnchor).as_deref()
                == Some("completion"),
            finished: days(Role::CompleteInstances),
            skipped: days(Role::SkippedInstances),
        })
    }

    /// The rule in the plugin's own form.
    pub fn spelled(&self) -> String {
        let start = self.start.iter().map(|start| format!("{START}{start}"));
        start.chain(self.parts.iter().cloned()).join(";")
    }

    /// Whether `scheduled` is no longer the day that is to be done. The plugin moves that date on,
    /// but an older version or an edit by hand leaves it behind.
    pub fn has_left(&self, scheduled: Option<Date>, today: Date) -> bool {
        let Some(scheduled) = scheduled else {
            return true;
        };
        let since = scheduled..=today.max(scheduled);
        let mut settled = self.finished.iter().chain(&self.skipped);
        settled.any(|day| since.contains(day))
    }

    /// The first day from `today` on that is still to be done. None if the series has ended.
    pub fn next_day(&self, today: Date) -> Result<Option<Date>, Never> {
        let start = self.start.as_ref().or(self.seed.as_ref()).ok_or(Never)?;
        let mut parts = Vec::new();
        for part in &self.parts {
            let part = part.to_ascii_uppercase();
            if WITHIN_A_DAY.iter().any(|mark| part.starts_with(mark)) {
                return Err(Never);
            }
            parts.push(match part.strip_prefix("UNTIL=") {
                Some(until) => format!("UNTIL={}", in_utc(until, "235959")),
                None => part,
            });
        }
        let rule = format!(
            "{START}{}\nRRULE:{}",
            in_utc(start, "000000"),
            parts.join(";")
        );
        let last_done = self
            .start
            .as_ref()
            .and_then(|start| Date::strptime("%Y%m%d", start.get(..DAY_DIGITS)?).ok());
        let is_to_do = |day: Date| {
            let is_done = if self.counts_from_completion {
                last_done.is_some_and(|last| day <= last)
            } else {
                self.finished.contains(&day)
            };
            day >= today && !is_done && !self.skipped.contains(&day)
        };
        let found = find_day(&rule, is_to_do)?;
        let has_an_end = parts
            .iter()
            .any(|part| part.starts_with("UNTIL=") || part.starts_with("COUNT="));
        match found {
            Some((_, day)) => Ok(Some(day)),
            None if has_an_end => Ok(None),
            None => Err(Never),
        }
    }
}

pub fn day_of(item: &serde_json::Value) -> Option<Date> {
    let (day, _) = date_in(item.as_str()?.trim())?;
    Some(day)
}

/// As the plugin does, this writes the local time of day as if it were UTC.
pub fn in_icalendar(date: &str) -> Option<String> {
    let (day, digits) = date_in(date)?;
    let day = day.strftime("%Y%m%d");
    let time: String = date
        .get(digits.end..)?
        .trim_start_matches(['T', ' '])
        .chars()
        .take_while(|c| c.is_ascii_digit() || *c == ':')
        .filter(char::is_ascii_digit)
        .collect();
    if matches!(time.len(), 4 | 6) {
        Some(format!("{day}T{time:0<6}Z"))
    } else {
        Some(day.to_string())
    }
}

/// `time` is for a date that has none.
fn in_utc(date: &str, time: &str) -> String {
    if date.len() == DAY_DIGITS {
        format!("{date}T{time}Z")
    } else {
        format!("{}Z", date.trim_end_matches('Z'))
    }
}
