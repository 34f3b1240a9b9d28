//! What a task's fields say.

use jiff::civil::Date;
pub use protocol::Priority;

use super::fields::{Key, date_in, fields, unreadable_date};
use crate::lines::slice;

#[derive(Debug, Default, PartialEq, Eq)]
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
    /// Of a field that is there twice, the first counts.
    pub fn of(text: &str) -> Self {
        let fields = fields(text);
        let value = |key| {
            fields
                .iter()
                .find(|field| field.key == key)
                .map(|field| slice(text, field.value.clone()))
        };
        let value = |key| value(key).filter(|value| !value.is_empty());
        let date = |key| Some(date_in(value(key)?)?.0);
        Self {
            due: date(Key::Due),
            scheduled: date(Key::Scheduled),
            start: date(Key::Start),
            completed: date(Key::Completion),
            priority: value(Key::Priority).and_then(priority),
            recurs: value(Key::Repeat).map(str::to_owned),
            has_unreadable_due: date(Key::Due).is_none()
                && unreadable_date(text, Key::Due).is_some(),
        }
    }
}

fn priority(value: &str) -> Option<Priority> {
    match value.to_ascii_lowercase().as_str() {
        "🔺" | "highest" => Some(Priority::Highest),
        "⏫" | "high" => Some(Priority::High),
        "🔼" | "medium" => Some(Priority::Medium),
        "🔽" | "low" => Some(Priority::Low),
        "⏬" | "lowest" => Some(Priority::Lowest),
        _ => None,
    }
}
