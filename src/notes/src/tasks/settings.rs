//! The Tasks plugin's settings, and what the character in a box means.

pub use protocol::TaskState;
use protocol::{Error, Result};
use serde::Deserialize;

use super::fields::Notation;
use crate::obsidian_settings::{ReadSettings, plugin_settings};

/// The default is that of a vault without the plugin.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TaskSettings {
    #[serde(skip)]
    has_plugin: bool,
    /// The plugin leaves alone the lines that don't hold this.
    pub global_filter: String,
    task_format: String,
    set_done_date: Option<bool>,
    pub(super) set_created_date: bool,
    pub(super) recurrence_on_next_line: bool,
    pub(super) remove_scheduled_date_on_recurrence: bool,
    status_settings: Statuses,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Statuses {
    core_statuses: Vec<Status>,
    custom_statuses: Vec<Status>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    symbol: String,
    next_status_symbol: String,
    r#type: String,
}

impl TaskSettings {
    pub fn read(read: ReadSettings<'_>) -> Result<Self> {
        let settings = plugin_settings(read, "obsidian-tasks-plugin")?;
        if settings.is_null() {
            return Ok(Self::default());
        }
        let own = Self::deserialize(settings)
            .map_err(|_| Error::invalid("its data.json has a value of a wrong type."))?;
        Ok(Self {
            has_plugin: true,
            ..own
        })
    }

    /// Those of a plugin in which no setting has been changed.
    pub fn of_new_plugin() -> Self {
        Self {
            has_plugin: true,
            ..Self::default()
        }
    }

    /// To the plugin, a line without its global filter is a plain checkbox.
    pub(super) fn passes_filter(&self, text: &str) -> bool {
        text.contains(&self.global_filter)
    }

    /// A task's text without the tag that marks it as a task to the plugin.
    pub fn without_filter(&self, text: &str) -> String {
        text.replacen(&self.global_filter, "", 1)
    }

    /// None for a status that the user has set up as no task, such as a quote or a pro and con.
    pub fn state(&self, status: char) -> Option<TaskState> {
        match (self.own(status).map(|own| own.r#type.as_str()), status) {
            (Some("NON_TASK"), _) => None,
            (Some("DONE"), _) | (None, 'x' | 'X') => Some(TaskState::Done),
            (Some("IN_PROGRESS"), _) | (None, '/') => Some(TaskState::InProgress),
            (Some("CANCELLED"), _) | (None, '-') => Some(TaskState::Cancelled),
            _ => Some(TaskState::Todo),
        }
    }

    /// The first status of the `wanted` state that clicks on the box lead to.
    pub(super) fn status_after(&self, status: char, wanted: TaskState) -> Option<char> {
        let next = |status: &char| self.own(*status)?.next_status_symbol.parse().ok();
        let clicked = std::iter::successors(next(&status), next).take(self.statuses().count());
        clicked
            .filter(|status| !status.is_control())
            .find(|&status| self.state(status) == Some(wanted))
    }

    /// A plain checkbox in a vault without the plugin gets no date.
    pub(super) fn stamps(&self, has_fields: bool) -> bool {
        self.set_done_date != Some(false) && (has_fields || self.has_plugin)
    }

    pub(super) fn notation(&self) -> Notation {
        if self.task_format == "dataview" {
            Notation::Dataview
        } else {
            Notation::Emoji
        }
    }

    fn statuses(&self) -> impl Iterator<Item = &Status> {
        self.status_settings
            .core_statuses
            .iter()
            .chain(&self.status_settings.custom_statuses)
    }

    fn own(&self, status: char) -> Option<&Status> {
        self.statuses()
            .find(|own| own.symbol.parse() == Ok(status) && !own.r#type.is_empty())
    }
}
