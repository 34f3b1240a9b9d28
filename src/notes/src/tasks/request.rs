//! All that one call can do to a task, in the notation of the plugin that the task belongs to.

use jiff::ZonedDateTime;
use protocol::{Error, Hint, Result, VaultPath};

use super::at_date::{AtValue, CardDates};
use super::board::{Board, completes_cards, lane_with_limit};
use super::change::{DueChange, TaskChange, change_task, own_range, unreadable_due};
use super::fields::{Key, unreadable_date};
use super::items::has_children;
use super::line::TaskLine;
use super::listed::{Form, ListedTask, TaskPlugins};
use super::moving::{moved_under, without_task};
use super::written::{heading_above, shown_heading};
use crate::lines::{line_start, slice, splice};
use crate::note::Note;
use crate::parts::Heading;

#[derive(Debug, Clone, Copy)]
pub struct TaskRequest<'a> {
    pub done: Option<bool>,
    pub due: Option<DueChange>,
    /// The heading to move the task under.
    pub heading: Option<&'a str>,
    pub drop: bool,
    pub now: &'a ZonedDateTime,
    pub plugins: &'a TaskPlugins,
}

/// The note that holds the task.
#[derive(Debug, Clone, Copy)]
pub struct TaskHome<'a> {
    pub path: &'a VaultPath,
    pub text: &'a str,
    pub note: &'a Note,
}

#[derive(Debug)]
pub struct TaskOutcome {
    /// The whole note.
    pub text: String,
    /// The task as it now is. None if it is gone.
    pub task: Option<ListedTask>,
    pub warnings: Vec<String>,
}

impl TaskRequest<'_> {
    /// Beside another change, `done: false` may only say that the task is to stay open.
    pub(super) fn only_reopens(&self) -> bool {
        self.done == Some(false) && self.due.is_none() && self.heading.is_none() && !self.drop
    }

    /// To drop a task note is to delete its file, which is left to the caller.
    pub fn apply(&self, task: &ListedTask, home: TaskHome<'_>) -> Result<TaskOutcome> {
        let mut outcome = match &self.plugins.task_notes {
            Some(task_notes) if task.is_note() => {
                if self.heading.is_some() {
                    let why = "this task is a whole note, so it stands under no heading.";
                    return Err(Error::invalid(why).hint(Hint::LeaveHeadingOut));
                }
                task_notes.change(home, self)?
            }
            _ if self.drop => dropped(home.text, task.offset)?,
            _ => self.change_line(task, home)?,
        };
        if outcome.text == home.text {
            let warning = "The task was like that already, so nothing changed.";
            outcome.warnings.push(warning.to_owned());
        }
        Ok(outcome)
    }

    fn change_line(&self, task: &ListedTask, home: TaskHome<'_>) -> Result<TaskOutcome> {
        let is_card = matches!(task.form, Form::Card(_));
        let from = heading_above(home.note, task.offset);
        let mut to = self.destination(home, is_card)?;
        if to == from {
            to = None;
        }
        let mut change = TaskChange {
            done: self.done,
            due: self.due,
            today: self.plugins.today,
            settings: &self.plugins.settings,
        };
        if is_card
            && change.done.is_none()
            && let Some(to) = to
        {
            let is_archive = Board::of(home.note, home.text)
                .is_some_and(|board| board.archive == Some(to.section.start));
            if completes_cards(to, home.text) {
                change.done = Some(true);
            } else if !is_archive && from.is_some_and(|from| completes_cards(from, home.text)) {
                change.done = Some(false);
            }
        }

        let range = own_range(home.text, task.offset);
        let mut line = change.line_at(home.text, task.offset)?;
        let is_top_level = line_start(home.text, task.offset) == task.offset;
        change.due = set_at_date(&mut line, &task.form, is_top_level, self.due)?;
        let dated = splice(home.text, [(range, line.to_string())]);
        let changed = if dated == home.text {
            change_task(&dated, &home.note.tasks, task.offset, change)?
        } else {
            change_task(&dated, &Note::parse(&dated).tasks, task.offset, change)?
        };

        let mut outcome = TaskOutcome {
            text: changed.text,
            task: None,
            warnings: changed.warnings,
        };
        let Some(mut line) = changed.task else {
            return Ok(outcome);
        };
        let mut heading = task.heading.clone();
        if let Some(to) = to {
            // The lane may have been found by a name that `append` doesn't know.
            let name = match self.heading {
                Some(name) if home.note.has_heading(name) => name,
                _ => &to.text,
            };
            let moved = moved_under(&outcome.text, &line, name)?;
            outcome.text = moved.text;
            outcome.warnings.extend(moved.warnings);
            line.offset = moved.offset;
            heading = Some(shown_heading(&to.text).into());
        }
        if let Some(state) = self.plugins.settings.state(line.status) {
            outcome.task = Some(ListedTask {
                text: line.text,
                status: line.status,
                offset: line.offset,
                state,
                heading,
                form: task.form.clone(),
            });
        }
        Ok(outcome)
    }

    fn destination<'n>(&self, home: TaskHome<'n>, is_card: bool) -> Result<Option<&'n Heading>> {
        let Some(name) = self.heading else {
            return Ok(None);
        };
        if is_card
            && !home.note.has_heading(name)
            && let Some(lane) = lane_with_limit(home.note, name)
        {
            return Ok(Some(lane));
        }
        home.note.heading(home.text, name).map(Some)
    }
}

fn dropped(text: &str, offset: usize) -> Result<TaskOutcome> {
    let mut warnings = Vec::new();
    if has_children(text, offset) {
        warnings.push("The lines indented below the task are removed with it.".to_owned());
    }
    Ok(TaskOutcome {
        text: without_task(text, offset)?,
        task: None,
        warnings,
    })
}

/// Changes the line's date of Kanban or Reminder. Returns what is left to do to its other fields.
fn set_at_date(
    line: &mut TaskLine,
    form: &Form,
    is_top_level: bool,
    due: Option<DueChange>,
) -> Result<Option<DueChange>> {
    let usual = CardDates::default();
    let dates = match form {
        Form::Card(dates) => dates.as_ref(),
        Form::Line | Form::Note(_) => &usual,
    };
    let found = dates.find_in(&line.text);
    let new_day = match due {
        None => return Ok(None),
        Some(DueChange::Set(day)) => day,
        Some(DueChange::Remove) => {
            line.cut(found.into_iter().map(|date| date.range));
            return Ok(due);
        }
    };
    let own_day = line.date(Key::Due);
    let mut changes = Vec::new();
    // Beside a due date of the Tasks plugin, a reminder on another day is a date of its own.
    let old_day = own_day.or_else(|| found.iter().find_map(|date| date.day()));
    for date in &found {
        match &date.value {
            AtValue::Day {
                day,
                digits,
                is_in_boards_format,
            } if Some(*day) == old_day => {
                let spelled = if *is_in_boards_format {
                    dates.formatted(new_day)
                } else {
                    new_day.to_string()
                };
                changes.push((digits.clone(), spelled));
            }
            AtValue::Unreadable if old_day.is_none() => {
                return Err(unreadable_due(slice(&line.text, date.range.clone())));
            }
            _ => {}
        }
    }
    if !changes.is_empty() {
        line.text = splice(&line.text, changes);
        return Ok(own_day.and(due));
    }
    // Kanban takes a date anywhere below a card for the card's own, so a subtask gets none.
    let is_plain_card = matches!(form, Form::Card(_))
        && is_top_level
        && !line.has_fields()
        && unreadable_date(&line.text, Key::Due).is_none();
    if is_plain_card {
        line.text = format!("{} {}", line.text, dates.spelled(new_day));
        return Ok(None);
    }
    Ok(due)
}
