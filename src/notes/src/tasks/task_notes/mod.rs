//! The TaskNotes plugin, to which a task is a note and its fields are properties.

mod change;
mod series;
mod settings;

use std::sync::Arc;

use jiff::civil::Date;
use protocol::VaultPath;
use serde_json::{Map, Value};

use self::series::Series;
use self::settings::Role;
pub use self::settings::TaskNotes;
use super::Task;
use super::details::TaskDetails;
use super::fields::date_in;
use super::listed::{Form, ListedTask, NoteFields};
use super::settings::TaskState;
use crate::inline::tag_at_start;

impl TaskNotes {
    /// `is_tagged_in_text` is asked last, and only for a note whose frontmatter lacks the mark.
    ///
    /// The specification also takes the tag in a note's text, and the plugin doesn't. So there it
    /// counts only beside a task's properties, and not where prose merely mentions it.
    pub fn is_task(
        &self,
        path: &VaultPath,
        properties: &Map<String, Value>,
        is_tagged_in_text: impl FnOnce() -> bool,
    ) -> bool {
        let mark = property(properties, self.marking_property());
        let has = |role| property(properties, self.name(role)).is_some();
        let looks_like_task = || has(Role::Status) || has(Role::Due) || has(Role::Scheduled);
        !self.excludes(path)
            && (mark.is_some_and(|value| self.is_mark(value))
                || (looks_like_task() && is_tagged_in_text()))
    }

    /// Whether this note is a task that the plugin would misread without the property `name`.
    pub fn needs(&self, path: &VaultPath, text: &str, name: &str) -> bool {
        let roles = Role::TELLING.into_iter().map(|role| self.name(role));
        let mut needed = roles.chain([self.marking_property()]);
        if !needed.any(|own| own.eq_ignore_ascii_case(name)) {
            return false;
        }
        let note = crate::Note::parse(text);
        let tags = note.tags.iter().map(|tag| tag.name.as_str());
        note.properties().is_some_and(|properties| {
            property(properties, name).is_some()
                && self.is_task(path, properties, || {
                    self.is_tagged_in_text(tags, &note.tasks)
                })
        })
    }

    /// Whether the marking tag is among a note's `tags`. Where a checkbox has it, it marks that
    /// line for the Tasks plugin instead.
    pub fn is_tagged_in_text<'a>(
        &self,
        mut tags: impl Iterator<Item = &'a str>,
        lines: &[Task],
    ) -> bool {
        let is_marked = |line: &Task| {
            let mut words = line.text.split('#').skip(1).filter_map(tag_at_start);
            words.any(|tag| self.is_marking_tag(tag))
        };
        tags.any(|tag| self.is_marking_tag(tag)) && !lines.iter().any(is_marked)
    }

    /// The task that a task note is. None for an archived task that was never finished.
    pub fn listed(
        &self,
        path: &VaultPath,
        properties: &Map<String, Value>,
        today: Date,
    ) -> Option<ListedTask> {
        let note = TaskNote {
            plugin: self,
            properties,
        };
        let tags = property(properties, "tags").map_or_else(Vec::new, tags_in);
        let is_archived = tags.iter().any(|tag| self.is_archive_tag(tag));
        let mut state = note.state();
        if is_archived && state.is_open() {
            return None;
        }
        let mut details = note.details();
        let mut finished_days = Vec::new();
        if let Some(series) = Series::of(&note) {
            if state.is_open() && series.has_left(details.scheduled, today) {
                match series.next_day(today) {
                    Ok(Some(next)) => {
                        details.due = note.due_after(next).or(details.due);
                        details.scheduled = Some(next);
                    }
                    Ok(None) => state = TaskState::Done,
                    Err(_) => {}
                }
            }
            finished_days = series.finished.into_iter().collect();
            details.completed = finished_days.last().copied().or(details.completed);
        }
        Some(ListedTask {
            text: note.text(Role::Title).unwrap_or_else(|| path.stem().into()),
            status: match state {
                TaskState::Todo => ' ',
                TaskState::InProgress => '/',
                TaskState::Done => 'x',
                TaskState::Cancelled => '-',
            },
            offset: 0,
            state,
            heading: None,
            form: Form::Note(Arc::new(NoteFields {
                details,
                tags,
                finished_days,
            })),
        })
    }
}

/// A task note's properties, by the roles that the plugin's settings give them.
struct TaskNote<'a> {
    plugin: &'a TaskNotes,
    properties: &'a Map<String, Value>,
}

impl TaskNote<'_> {
    fn value(&self, role: Role) -> Option<&Value> {
        property(self.properties, self.plugin.name(role))
            .or_else(|| property(self.properties, role.alias()?))
    }

    /// None if it is missing or blank.
    fn text(&self, role: Role) -> Option<String> {
        let texts: Vec<String> = self.items(role).iter().filter_map(as_text).collect();
        Some(texts.join(", ")).filter(|text| !text.is_empty())
    }

    fn items(&self, role: Role) -> &[Value] {
        self.value(role).map_or(&[], items_in)
    }

    fn day(&self, role: Role) -> Option<Date> {
        let (day, _) = date_in(&self.text(role)?)?;
        Some(day)
    }

    fn state(&self) -> TaskState {
        self.plugin.state(self.text(Role::Status).as_deref())
    }

    fn details(&self) -> TaskDetails {
        let due = self.day(Role::Due);
        let priority = self.text(Role::Priority);
        TaskDetails {
            due,
            scheduled: self.day(Role::Scheduled),
            start: None,
            completed: self.day(Role::CompletedDate),
            priority: priority.and_then(|priority| self.plugin.priority(&priority)),
            recurs: self.text(Role::Recurrence),
            has_unreadable_due: due.is_none() && self.text(Role::Due).is_some(),
        }
    }

    /// The due date once the task is scheduled for `next`. None if it stays as it is.
    fn due_after(&self, next: Date) -> Option<Date> {
        let due = self.day(Role::Due)?;
        let scheduled = self.day(Role::Scheduled)?;
        if !self.plugin.keeps_due_offset && due >= next {
            return None;
        }
        Some(next.saturating_add(due.duration_since(scheduled)))
    }
}

/// As in Obsidian, a name finds its property in any letter case.
fn property<'a>(properties: &'a Map<String, Value>, name: &str) -> Option<&'a Value> {
    properties.get(name).or_else(|| {
        let mut all = properties.iter();
        let (_, value) = all.find(|(own, _)| own.eq_ignore_ascii_case(name))?;
        Some(value)
    })
}

fn items_in(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.trim().to_owned()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Without `#`.
fn tags_in(value: &Value) -> Vec<String> {
    let words: Vec<&str> = match value {
        Value::String(words) => words.split([',', ' ']).collect(),
        _ => items_in(value).iter().filter_map(Value::as_str).collect(),
    };
    words
        .into_iter()
        .map(|word| word.trim().trim_start_matches('#').to_owned())
        .filter(|tag| !tag.is_empty())
        .collect()
}
