//! The days that a call asks for tasks of, and their order.

use std::ops::RangeInclusive;

use jiff::civil::Date;
use notes::{Priority, TaskDetails, parse_day, quote};
use protocol::{Error, Hint, Result};

/// A last day, or `FROM..TO`. `field` is the name that the call sent it under.
pub fn parse_days(field: &str, days: &str, today: Date) -> Result<RangeInclusive<Date>> {
    let (from, to) = days.split_once("..").unwrap_or(("", days));
    let day = |text: &str| match text.trim() {
        "" => Ok(None),
        text => parse_day(text, today).map(Some).map_err(|_| {
            let why = format!("{} is not a date, nor two as FROM..TO.", quote(text));
            let today = today.to_string();
            Error::invalid(why).hint(Hint::SendDay { today })
        }),
    };
    match (day(from)?, day(to)?) {
        (None, None) => {
            Err(Error::invalid(format!("\"{field}\" names no day.")).hint(Hint::SendDueLike))
        }
        (Some(from), Some(to)) if from > to => {
            Err(Error::invalid(format!("{from} is after {to}.")).hint(Hint::SendEarlierDayFirst))
        }
        (from, to) => Ok(from.unwrap_or(Date::MIN)..=to.unwrap_or(Date::MAX)),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TaskOrder {
    Due,
    Priority,
}

impl TaskOrder {
    pub fn parse(sort: &str) -> Result<Self> {
        match sort.trim().to_ascii_lowercase().as_str() {
            "due" => Ok(Self::Due),
            "priority" => Ok(Self::Priority),
            _ => Err(Error::invalid(
                "tasks sort by \"due\" or \"priority\", the most pressing first.",
            )
            .hint(Hint::SendOneOfThem)),
        }
    }

    /// The most pressing task has the least key.
    pub(super) fn key(self, details: &TaskDetails) -> impl Ord + use<> {
        let priority = details.priority.unwrap_or(Priority::Normal);
        let first = match self {
            Self::Priority => Some(priority),
            Self::Due => None,
        };
        let is_undated = details.day().is_none();
        (first, is_undated, details.day(), priority)
    }
}
