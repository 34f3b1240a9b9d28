//! The reply of `tasks`.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{Revision, VaultPath};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tasks {
    pub tasks: Vec<TaskRow>,
    pub next_offset: Option<usize>,
    /// With `count`, the length of the whole list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TaskRow {
    pub path: VaultPath,
    pub text: String,
    pub done: bool,
    pub offset: usize,
    /// The character in the box.
    pub status: char,
    pub state: TaskState,
    /// The heading that the task stands under. On a Kanban board, that is its lane.
    pub heading: Option<String>,
    pub due: Option<Date>,
    pub scheduled: Option<Date>,
    pub start: Option<Date>,
    pub completed: Option<Date>,
    pub priority: Option<Priority>,
    /// The rule of a recurring task, as written.
    pub recurs: Option<String>,
    pub revision: Revision,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    Todo,
    InProgress,
    Done,
    Cancelled,
}

impl TaskState {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Todo | Self::InProgress)
    }
}

/// The most pressing first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Priority {
    Highest,
    High,
    Medium,
    /// Where a task without a priority stands.
    Normal,
    Low,
    Lowest,
}
