//! What a task's fields say.

use jiff::civil::Date;
pub use protocol::Priority;

use super::at_date::{AtDate, CardDates};
use super::fields::{Key, date_in, fields, unreadable_date};
use crate::lines::slice;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TaskDetails {
    pub due: Option<Date>,
    pub scheduled: Option<Date>,
    pub start: Option<Date>,
    pub completed: Option<Date>,
    pub priority: Option<Priority>,
    /// The rule, as written.
    pub recurs: Option<String>,
    /// It has a due date such as `03/02/2031` or `2031-02-30`.
    pub has_unreadable_due: bool,
}

impl TaskDetails {
    /// For a task that is on no Kanban board.
    pub fn of(text: &str) -> Self {
        Self::with_dates(text, &CardDates::default())
    }

    /// Of a field that is there twice, the first counts. A due date of the Tasks plugin wins over
    /// one of Kanban or Reminder.
    pub(super) fn with_dates(text: &str, card_dates: &CardDates) -> Self {
        let fields = fields(text);
        let value = |key| {
            fields
                .iter()
                .find(|field| field.key == key)
                .map(|field| slice(text, field.value.clone()))
        };
        let value = |key| value(key).filter(|value| !value.is_empty());
        let date = |key| Some(date_in(value(key)?)?.0);
        let at_dates = card_dates.find_in(text);
        let due = date(Key::Due).or_else(|| at_dates.iter().find_map(AtDate::day));
        let has_unreadable_date = || {
            unreadable_date(text, Key::Due).is_some() || at_dates.iter().any(AtDate::is_unreadable)
        };
        Self {
            due,
            scheduled: date(Key::Scheduled),
            start: date(Key::Start),
            completed: date(Key::Completion),
            priority: value(Key::Priority).and_then(priority_named),
            recurs: value(Key::Repeat).map(str::to_owned),
            has_unreadable_due: due.is_none() && has_unreadable_date(),
        }
    }

    /// The day by which the task counts as due.
    pub fn day(&self) -> Option<Date> {
        self.due.or(self.scheduled)
    }
}

pub fn priority_named(value: &str) -> Option<Priority> {
    match value.to_ascii_lowercase().as_str() {
        "🔺" | "highest" => Some(Priority::Highest),
        "⏫" | "high" => Some(Priority::High),
        "🔼" | "medium" => Some(Priority::Medium),
        "🔽" | "low" => Some(Priority::Low),
        "⏬" | "lowest" => Some(Priority::Lowest),
        _ => None,
    }
}
