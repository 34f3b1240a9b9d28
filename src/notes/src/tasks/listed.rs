//! A task as the user's plugins see it: a line, a card of a board, or a whole note.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;
use jiff::civil::Date;
use protocol::VaultPath;

use super::at_date::CardDates;
use super::details::TaskDetails;
use super::settings::{TaskSettings, TaskState};
use super::task_notes::TaskNotes;
use super::written::WrittenTasks;
use crate::note::Note;
use crate::obsidian_settings::ReadSettings;
use crate::settings_places::SettingsPlaces;

#[derive(Debug, Clone)]
pub struct ListedTask {
    /// The rest of the line after the box, or a task note's title.
    pub text: String,
    /// The character in the box. A task note has the usual one of its state.
    pub status: char,
    /// The offset of the bullet. A task note has 0.
    pub offset: usize,
    pub state: TaskState,
    pub heading: Option<Arc<str>>,
    pub(super) form: Form,
}

#[derive(Debug, Clone)]
pub enum Form {
    Line,
    Card(Arc<CardDates>),
    Note(Arc<NoteFields>),
}

/// What a task note's properties say.
#[derive(Debug)]
pub struct NoteFields {
    pub details: TaskDetails,
    pub tags: Vec<String>,
    /// The days for which a recurring task was finished.
    pub finished_days: Vec<Date>,
}

impl ListedTask {
    pub fn is_note(&self) -> bool {
        matches!(self.form, Form::Note(_))
    }

    pub fn details(&self) -> TaskDetails {
        match &self.form {
            Form::Line => TaskDetails::of(&self.text),
            Form::Card(dates) => TaskDetails::with_dates(&self.text, dates),
            Form::Note(fields) => fields.details.clone(),
        }
    }

    /// A task note's tags count as they would in a line.
    pub fn text_with_tags(&self) -> Cow<'_, str> {
        let Form::Note(fields) = &self.form else {
            return Cow::Borrowed(&self.text);
        };
        let tags = fields.tags.iter().map(|tag| format!("#{tag} ")).join("");
        Cow::Owned(tags + &self.text)
    }

    pub fn was_completed_in(&self, days: &RangeInclusive<Date>) -> bool {
        if let Form::Note(fields) = &self.form
            && fields.finished_days.iter().any(|day| days.contains(day))
        {
            return true;
        }
        let completed = self.details().completed;
        completed.is_some_and(|day| days.contains(&day))
    }
}

/// The settings of the plugins that have a say in tasks, on one day.
#[derive(Debug)]
pub struct TaskPlugins {
    pub settings: TaskSettings,
    /// None while TaskNotes is off.
    pub task_notes: Option<TaskNotes>,
    /// They name the templates, whose tasks are left out.
    pub places: SettingsPlaces,
    pub today: Date,
    /// Of the settings that can't be read. The plugins then use their defaults too.
    pub warnings: Vec<String>,
    card_dates: CardDates,
}

impl TaskPlugins {
    pub fn read(read: ReadSettings<'_>, today: Date) -> Self {
        let mut warnings = Vec::new();
        let settings = TaskSettings::read(read).unwrap_or_else(|error| {
            warnings.push(format!(
                "The Tasks plugin's own statuses and settings were not used: {}",
                error.message
            ));
            TaskSettings::of_new_plugin()
        });
        let task_notes = TaskNotes::read(read).unwrap_or_else(|error| {
            warnings.push(format!(
                "The TaskNotes plugin's own settings were not used: {}",
                error.message
            ));
            Some(TaskNotes::of_new_plugin())
        });
        Self {
            settings,
            task_notes,
            places: SettingsPlaces::read(read),
            today,
            warnings,
            card_dates: CardDates::read(read),
        }
    }

    /// The note itself if it is a task, and then its checkboxes.
    pub fn tasks_of(&self, path: &VaultPath, note: &Note, text: &str) -> Vec<ListedTask> {
        let mut tasks = Vec::new();
        if let Some(task_notes) = &self.task_notes
            && let Some(properties) = note.properties()
            && task_notes.is_task(path, properties, || {
                let tags = note.tags.iter().map(|tag| tag.name.as_str());
                task_notes.is_tagged_in_text(tags, &note.tasks)
            })
        {
            tasks.extend(task_notes.listed(path, properties, self.today));
        }
        let mut written = WrittenTasks::default();
        written.add(note, text, 0);
        tasks.extend(self.listed(written));
        tasks
    }

    /// Without the lines whose status is no task's, and the archived cards that were never
    /// finished.
    pub fn listed(&self, written: WrittenTasks) -> Vec<ListedTask> {
        let archive = written.board.as_ref().and_then(|board| board.archive);
        let form = match written.board {
            Some(board) => Form::Card(Arc::new(board.dates.or(&self.card_dates))),
            None => Form::Line,
        };
        let mut headings = written.headings.into_iter().peekable();
        let mut heading: Option<Arc<str>> = None;
        let mut listed = Vec::with_capacity(written.tasks.len());
        for task in written.tasks {
            while let Some((_, text)) = headings.next_if(|(start, _)| *start < task.offset) {
                heading = Some(text.into());
            }
            let Some(state) = self.settings.state(task.status) else {
                continue;
            };
            if state.is_open() && archive.is_some_and(|start| start < task.offset) {
                continue;
            }
            listed.push(ListedTask {
                text: task.text,
                status: task.status,
                offset: task.offset,
                state,
                heading: heading.clone(),
                form: form.clone(),
            });
        }
        listed
    }
}
