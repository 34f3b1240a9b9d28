//! The TaskNotes plugin's settings: which notes are tasks, and what their properties mean.

use itertools::Itertools;
use protocol::text::fold_name;
use protocol::{Priority, Result, TaskState, VaultPath};
use serde_json::Value;

use super::{as_text, items_in, tags_in};
use crate::obsidian_settings::{ReadSettings, entries, given, plugin_settings, tidy_path};
use crate::tasks::details::priority_named;

/// What a property means to the plugin.
#[derive(Debug, Clone, Copy)]
pub enum Role {
    Title,
    Status,
    Priority,
    Due,
    Scheduled,
    CompletedDate,
    DateCreated,
    DateModified,
    Recurrence,
    RecurrenceAnchor,
    CompleteInstances,
    SkippedInstances,
    TimeEntries,
    RecurrenceParent,
    OccurrenceMaterialization,
}

impl Role {
    /// Without one of these, a task would be listed with another state or date.
    pub(super) const TELLING: [Self; 9] = [
        Self::Status,
        Self::Priority,
        Self::Due,
        Self::Scheduled,
        Self::CompletedDate,
        Self::Recurrence,
        Self::RecurrenceAnchor,
        Self::CompleteInstances,
        Self::SkippedInstances,
    ];

    /// Its key in the setting `fieldMapping`, and the property's default name.
    fn key_and_name(self) -> (&'static str, &'static str) {
        match self {
            Self::Title => ("title", "title"),
            Self::Status => ("status", "status"),
            Self::Priority => ("priority", "priority"),
            Self::Due => ("due", "due"),
            Self::Scheduled => ("scheduled", "scheduled"),
            Self::CompletedDate => ("completedDate", "completedDate"),
            Self::DateCreated => ("dateCreated", "dateCreated"),
            Self::DateModified => ("dateModified", "dateModified"),
            Self::Recurrence => ("recurrence", "recurrence"),
            Self::RecurrenceAnchor => ("recurrenceAnchor", "recurrence_anchor"),
            Self::CompleteInstances => ("completeInstances", "complete_instances"),
            Self::SkippedInstances => ("skippedInstances", "skipped_instances"),
            Self::TimeEntries => ("timeEntries", "timeEntries"),
            Self::RecurrenceParent => ("recurrenceParent", "recurrence_parent"),
            Self::OccurrenceMaterialization => {
                ("occurrenceMaterialization", "occurrence_materialization")
            }
        }
    }

    /// The specification asks that these names be read too, and never written.
    pub fn alias(self) -> Option<&'static str> {
        match self {
            Self::CompletedDate => Some("completed_date"),
            Self::DateCreated => Some("date_created"),
            Self::RecurrenceAnchor => Some("recurrenceAnchor"),
            Self::CompleteInstances => Some("completeInstances"),
            Self::SkippedInstances => Some("skippedInstances"),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct TaskNotes {
    mark: Mark,
    /// Folded, each with a `/` at its end.
    excluded_folders: Vec<String>,
    field_mapping: Value,
    /// In the user's order.
    statuses: Vec<Status>,
    default_status: String,
    priorities: Vec<Value>,
    default_priority: String,
    pub(super) keeps_due_offset: bool,
    pub(super) resets_checkboxes: bool,
    pub(super) stops_timer: bool,
}

/// What makes a note a task.
#[derive(Debug)]
enum Mark {
    /// Folded. In the frontmatter, a tag that is nested in it counts too.
    Tag(String),
    /// Without a `value`, any value will do.
    Property { name: String, value: Option<String> },
}

#[derive(Debug)]
struct Status {
    value: String,
    label: String,
    state: TaskState,
}

impl TaskNotes {
    /// None while the plugin is off.
    pub fn read(read: ReadSettings<'_>) -> Result<Option<Self>> {
        let settings = plugin_settings(read, "tasknotes")?;
        if settings.is_null() {
            return Ok(None);
        }
        Ok(Some(Self::of(&settings)))
    }

    /// Those of a plugin in which no setting has been changed.
    pub fn of_new_plugin() -> Self {
        Self::of(&Value::Null)
    }

    fn of(settings: &Value) -> Self {
        let text = |key: &str, default: &str| given(&settings[key]).unwrap_or(default.to_owned());
        let mark = if settings["taskIdentificationMethod"] == "property" {
            Mark::Property {
                name: text("taskPropertyName", ""),
                value: given(&settings["taskPropertyValue"]),
            }
        } else {
            Mark::Tag(fold_name(text("taskTag", "task").trim_start_matches('#')))
        };
        let excluded_folders = text("excludedFolders", "")
            .split(',')
            .map(|folder| tidy_path(folder.trim()))
            .filter(|folder| !folder.is_empty())
            .map(|folder| fold_name(&folder) + "/")
            .collect();
        Self {
            mark,
            excluded_folders,
            field_mapping: settings["fieldMapping"].clone(),
            statuses: Status::all(&settings["customStatuses"]),
            default_status: text("defaultTaskStatus", "open"),
            priorities: items_in(&settings["customPriorities"]).to_vec(),
            default_priority: text("defaultTaskPriority", "normal"),
            keeps_due_offset: settings["maintainDueDateOffsetInRecurring"] == true,
            resets_checkboxes: settings["resetCheckboxesOnRecurrence"] == true,
            stops_timer: settings["autoStopTimeTrackingOnComplete"] != false,
        }
    }

    /// This property makes a note a task, if its value [`Self::is_mark`].
    pub fn marking_property(&self) -> &str {
        match &self.mark {
            Mark::Tag(_) => "tags",
            Mark::Property { name, .. } => name,
        }
    }

    pub fn is_marking_tag(&self, tag: &str) -> bool {
        matches!(&self.mark, Mark::Tag(wanted) if *wanted == fold_name(tag))
    }

    pub fn is_mark(&self, value: &Value) -> bool {
        match &self.mark {
            Mark::Tag(wanted) => tags_in(value).iter().any(|tag| {
                fold_name(tag)
                    .strip_prefix(wanted.as_str())
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            }),
            Mark::Property { value: wanted, .. } => {
                let mut texts = items_in(value).iter().filter_map(as_text);
                texts.any(|text| {
                    wanted
                        .as_ref()
                        .is_none_or(|wanted| wanted.eq_ignore_ascii_case(&text))
                })
            }
        }
    }

    pub(super) fn excludes(&self, path: &VaultPath) -> bool {
        self.excluded_folders
            .iter()
            .any(|folder| path.folded().starts_with(folder))
    }

    pub(super) fn is_archive_tag(&self, tag: &str) -> bool {
        let own = self.mapped("archiveTag").unwrap_or("archived");
        fold_name(own.trim_start_matches('#')) == fold_name(tag)
    }

    /// The property's name in this vault.
    pub(super) fn name(&self, role: Role) -> &str {
        let (key, default) = role.key_and_name();
        self.mapped(key).unwrap_or(default)
    }

    fn mapped(&self, key: &str) -> Option<&str> {
        let name = self.field_mapping[key].as_str()?.trim();
        (!name.is_empty()).then_some(name)
    }

    pub(super) fn state(&self, status: Option<&str>) -> TaskState {
        let status = status.unwrap_or(&self.default_status);
        let folded = fold_name(status);
        let by_value = self.statuses.iter().find(|own| own.is_value(&folded));
        let by_label = || self.statuses.iter().find(|own| own.label == folded);
        match by_value.or_else(by_label) {
            Some(own) => own.state,
            None => state_by_words(status, false),
        }
    }

    /// The first status that completes a task.
    pub(super) fn done_status(&self) -> Option<&str> {
        let first = |state| self.statuses.iter().find(|own| own.state == state);
        first(TaskState::Done).map(|own| own.value.as_str())
    }

    pub(super) fn open_status(&self) -> Option<&str> {
        let open = self.statuses.iter().filter(|own| own.state.is_open());
        let default = fold_name(&self.default_status);
        let status = open.find_or_first(|own| own.is_value(&default))?;
        Some(&status.value)
    }

    /// A priority with a name of the user's own is placed by its weight beside the default one.
    pub(super) fn priority(&self, name: &str) -> Option<Priority> {
        if let Some(priority) = priority_named(name) {
            return Some(priority);
        }
        if name.eq_ignore_ascii_case("none") {
            return None;
        }
        let weight_of = |name: &str| {
            let is_named = |text: &Value| text.as_str().map(fold_name) == Some(fold_name(name));
            let mut all = self.priorities.iter();
            all.find(|own| is_named(&own["value"]) || is_named(&own["label"]))?["weight"].as_f64()
        };
        let weight = weight_of(name)?;
        let usual = weight_of(&self.default_priority).or_else(|| weight_of("normal"))?;
        let mut weights = self
            .priorities
            .iter()
            .filter_map(|own| own["weight"].as_f64());
        if weight < usual {
            Some(Priority::Low)
        } else if weight == usual {
            None
        } else if weights.any(|other| usual < other && other < weight) {
            Some(Priority::Highest)
        } else {
            Some(Priority::High)
        }
    }
}

impl Status {
    fn all(setting: &Value) -> Vec<Self> {
        let own: Vec<Self> = entries(setting)
            .into_iter()
            .sorted_by_key(|status| status["order"].as_i64())
            .filter_map(|status| {
                let value = as_text(&status["value"])?;
                let label = given(&status["label"]).unwrap_or_default();
                let mut own = Self::new(&value, &label, status["isCompleted"] == true);
                if status["isSkipped"] == true {
                    own.state = TaskState::Cancelled;
                }
                Some(own)
            })
            .collect();
        if !own.is_empty() {
            return own;
        }
        vec![
            Self::new("none", "None", false),
            Self::new("open", "Open", false),
            Self::new("in-progress", "In progress", false),
            Self::new("done", "Done", true),
        ]
    }

    fn new(value: &str, label: &str, is_completed: bool) -> Self {
        Self {
            value: value.to_owned(),
            label: fold_name(label),
            state: state_by_words(&format!("{value} {label}"), is_completed),
        }
    }

    fn is_value(&self, folded: &str) -> bool {
        fold_name(&self.value) == folded
    }
}

/// The plugin knows only whether a status completes a task. The rest is in the status's name.
fn state_by_words(name: &str, is_completed: bool) -> TaskState {
    let name = name.to_lowercase();
    if name.contains("cancel") {
        TaskState::Cancelled
    } else if is_completed {
        TaskState::Done
    } else if name.contains("progress") || name.contains("doing") {
        TaskState::InProgress
    } else {
        TaskState::Todo
    }
}
