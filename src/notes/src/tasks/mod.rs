//! Tasks wherever people keep them: list items with a box, Kanban's cards and TaskNotes' notes.

mod at_date;
mod board;
mod change;
mod choice;
mod details;
mod difference;
mod fields;
mod items;
mod line;
mod listed;
mod moving;
mod recurrence;
mod request;
mod settings;
mod task_notes;
mod written;

pub use change::{ChangedTask, DueChange, TaskChange, change_task};
pub use choice::{PlacedTask, TaskChoice};
pub use details::{Priority, TaskDetails};
pub use difference::TaskDifference;
pub use fields::{date_in, description};
pub use items::has_children;
pub use line::split_block_id;
pub use listed::{ListedTask, TaskPlugins};
#[cfg(test)]
pub use recurrence::Rule;
pub use request::{TaskHome, TaskOutcome, TaskRequest};
use serde::{Deserialize, Serialize};
pub use settings::{TaskSettings, TaskState};
pub use task_notes::TaskNotes;
pub use written::WrittenTasks;

use crate::lines::lines;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    /// The rest of the line after the box.
    pub text: String,
    /// The character in the box.
    pub status: char,
    /// The offset of the bullet.
    pub offset: usize,
}

/// What follows the bullet or number of a list item.
pub fn after_bullet(item: &str) -> Option<&str> {
    let after_number = item.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_number.len() < item.len() {
        &['.', ')']
    } else {
        &['-', '*', '+']
    };
    let after_mark = after_number.strip_prefix(marks)?;
    let text = after_mark.strip_prefix([' ', '\t'])?;
    Some(text.trim_start_matches([' ', '\t']))
}

/// The character in a leading `[ ]`, and what follows the box.
pub fn checkbox(text: &str) -> Option<(char, &str)> {
    let mut chars = text.strip_prefix('[')?.chars();
    let status = chars.next().filter(|status| !status.is_control())?;
    let rest = chars.as_str().strip_prefix(']')?;
    let stands_apart = rest.chars().next().is_none_or(char::is_whitespace);
    stands_apart.then_some((status, rest))
}

pub fn task(item: &str, offset: usize) -> Option<Task> {
    let (status, rest) = checkbox(after_bullet(item)?)?;
    Some(Task {
        text: lines(rest).next().unwrap_or_default().trim().to_owned(),
        status,
        offset,
    })
}
