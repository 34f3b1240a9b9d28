//! Finishing, reopening and postponing a task, as the Tasks plugin does.

use std::ops::Range;

use jiff::civil::Date;
use protocol::{Error, Hint, Result};

use super::fields::{Key, Notation, description, unreadable_date};
use super::items::{has_children, whole_line};
use super::line::TaskLine;
use super::recurrence::Rule;
use super::settings::{TaskSettings, TaskState};
use super::{Task, task};
use crate::candidates::quote;
use crate::lines::{LINE_ENDS, line_end_at, line_start, next_line, slice, splice};

#[derive(Debug, Clone, Copy)]
pub enum DueChange {
    Set(Date),
    Remove,
}

#[derive(Debug, Clone, Copy)]
pub struct TaskChange<'a> {
    pub done: Option<bool>,
    pub due: Option<DueChange>,
    pub today: Date,
    pub settings: &'a TaskSettings,
}

#[derive(Debug)]
pub struct ChangedTask {
    /// The whole note.
    pub text: String,
    /// The task as it now is. None if finishing it has removed it.
    pub task: Option<Task>,
    pub warnings: Vec<String>,
}

/// Changes the task whose bullet is at `offset` of the note `text`. `tasks` are all the tasks of
/// that note.
pub fn change_task(
    text: &str,
    tasks: &[Task],
    offset: usize,
    change: TaskChange<'_>,
) -> Result<ChangedTask> {
    let old = change.line_at(text, offset)?;
    let mut line = old.clone();
    change.set_due(&mut line)?;
    let is_open = change.is_open(line.status);
    Ok(match (change.done, is_open) {
        (Some(true), true) => change.finish(text, offset, line)?,
        (Some(false), false) => {
            change.reopen(&mut line);
            match change.written_occurrence(text, tasks, &old)? {
                Some(next) => without_occurrence(text, offset, &line, next)?,
                None => replaced(text, own_range(text, offset), &line),
            }
        }
        _ => replaced(text, own_range(text, offset), &line),
    })
}

impl TaskChange<'_> {
    /// Whether a box with this symbol in it is a task that is still to be done.
    fn is_open(&self, status: char) -> bool {
        self.settings.state(status).is_some_and(TaskState::is_open)
    }

    pub(super) fn line_at(&self, text: &str, offset: usize) -> Result<TaskLine> {
        let written = slice(text, own_range(text, offset));
        TaskLine::parse(written, self.settings.notation())
            .ok_or_else(|| Error::invalid("that line is no task any more.").hint(Hint::ListTasks))
    }

    fn set_due(&self, line: &mut TaskLine) -> Result<()> {
        match (self.due, unreadable_date(&line.text, Key::Due)) {
            (None, _) => {}
            (Some(DueChange::Remove), None) => line.remove(Key::Due),
            (Some(DueChange::Set(date)), None) => line.set_date(Key::Due, date),
            // The plugin takes `📅 1.2.3` for words. To Dataview, a second `due` would make a list
            // of both.
            (Some(DueChange::Set(date)), Some(field)) if field.notation == Notation::Emoji => {
                line.set_date(Key::Due, date);
            }
            (Some(_), Some(field)) => return Err(unreadable_due(slice(&line.text, field.range))),
        }
        Ok(())
    }

    fn finish(&self, text: &str, offset: usize, mut line: TaskLine) -> Result<ChangedTask> {
        let range = own_range(text, offset);
        if !self.settings.passes_filter(&line.text) {
            line.status = 'x';
            return Ok(replaced(text, range, &line));
        }
        line.status = self
            .settings
            .status_after(line.status, TaskState::Done)
            .unwrap_or('x');
        let rule = rule_of(&line)?;
        let next = match &rule {
            Some(rule) => self.next_occurrence(&line, rule)?,
            None => None,
        };
        let on_completion = line.value(Key::OnCompletion);
        if on_completion.is_some_and(|action| action.eq_ignore_ascii_case("delete")) {
            return deleted(text, offset, next);
        }
        line.remove(Key::Cancelled);
        if self.settings.stamps(line.has_fields()) {
            line.set_date(Key::Completion, self.today);
        }
        let Some(next) = next else {
            let mut changed = replaced(text, range, &line);
            if rule.is_some() {
                changed
                    .warnings
                    .push("The task's rule has run out, so no next one was written.".to_owned());
            }
            return Ok(changed);
        };
        // A second line stays in the first one's quote and list, without the bullets of the items
        // around it.
        let indent = slice(text, line_start(text, offset)..offset)
            .replace(|c: char| c != '>' && !c.is_whitespace(), " ");
        let line_end = line_end_at(text, offset).unwrap_or("\n");
        let mut above = String::new();
        let mut below = String::new();
        if self.settings.recurrence_on_next_line {
            below = format!("{line_end}{indent}{next}");
        } else {
            above = format!("{next}{line_end}{indent}");
        }
        Ok(ChangedTask {
            text: splice(text, [(range, format!("{above}{line}{below}"))]),
            task: task(&line.to_string(), offset + above.len()),
            warnings: Vec::new(),
        })
    }

    fn reopen(&self, line: &mut TaskLine) {
        let status = |state| self.settings.status_after(line.status, state);
        line.status = status(TaskState::Todo)
            .or_else(|| status(TaskState::InProgress))
            .unwrap_or(' ');
        line.remove(Key::Completion);
        line.remove(Key::Cancelled);
    }

    /// None if the rule has run out.
    fn next_occurrence(&self, finished: &TaskLine, rule: &Rule) -> Result<Option<TaskLine>> {
        let mut next = finished.clone();
        let mut dates = Vec::new();
        for key in [Key::Due, Key::Scheduled, Key::Start] {
            if let Some(field) = unreadable_date(&finished.text, key) {
                return Err(no_day_to_count_from(slice(&finished.text, field.value)));
            }
            dates.extend(finished.date(key).map(|date| (key, date)));
        }
        if self.settings.remove_scheduled_date_on_recurrence && dates.len() > 1 {
            dates.retain(|(key, _)| *key != Key::Scheduled);
            next.remove(Key::Scheduled);
        }
        let reference = dates.first().map_or(self.today, |&(_, date)| date);
        let from = if rule.when_done {
            self.today
        } else {
            reference
        };
        let Some(next_reference) = rule.after(from).map_err(|_| unknown_rule(finished))? else {
            return Ok(None);
        };

        self.reopen(&mut next);
        next.block_id.clear();
        next.remove(Key::Id);
        next.remove(Key::DependsOn);
        let shift = next_reference.duration_since(reference);
        for (key, date) in dates {
            next.set_date(key, date.saturating_add(shift));
        }
        if self.settings.set_created_date {
            next.set_date(Key::Created, self.today);
        } else {
            next.remove(Key::Created);
        }
        Ok(Some(next))
    }

    /// The offset of the open task that finishing `closed` wrote, if that is still there. Refuses
    /// if the series has gone on in another way, since the note would then have it twice.
    fn written_occurrence(
        &self,
        text: &str,
        tasks: &[Task],
        closed: &TaskLine,
    ) -> Result<Option<usize>> {
        let Ok(Some(rule)) = rule_of(closed) else {
            return Ok(None);
        };
        if !self.settings.passes_filter(&closed.text) {
            return Ok(None);
        }
        let at_completion = Self {
            today: closed.date(Key::Completion).unwrap_or(self.today),
            ..*self
        };
        let Ok(Some(expected)) = at_completion.next_occurrence(closed, &rule) else {
            return Ok(None);
        };
        let words = description(&closed.text);
        let dates =
            |line: &TaskLine| [Key::Due, Key::Scheduled, Key::Start].map(|key| line.date(key));
        let mut is_series_open = false;
        for other in tasks {
            if !self.is_open(other.status) || description(&other.text) != words {
                continue;
            }
            let line = self.line_at(text, other.offset)?;
            if line.value(Key::Repeat) != closed.value(Key::Repeat) {
                continue;
            }
            let is_untouched = line.status == expected.status
                && line.block_id.is_empty()
                && line.value(Key::Id).is_none();
            if is_untouched && dates(&line) == dates(&expected) {
                return Ok(Some(other.offset));
            }
            is_series_open = true;
        }
        if is_series_open {
            Err(next_has_changed())
        } else {
            Ok(None)
        }
    }
}

/// From the bullet to before the line end.
pub fn own_range(text: &str, offset: usize) -> Range<usize> {
    let line = slice(text, offset..next_line(text, offset));
    offset..offset + line.trim_end_matches(LINE_ENDS).len()
}

fn replaced(text: &str, range: Range<usize>, line: &TaskLine) -> ChangedTask {
    let line = line.to_string();
    ChangedTask {
        task: task(&line, range.start),
        text: splice(text, [(range, line)]),
        warnings: Vec::new(),
    }
}

/// Removes a finished task. A recurring task leaves its `next` occurrence in its place.
fn deleted(text: &str, offset: usize, next: Option<TaskLine>) -> Result<ChangedTask> {
    let change = match next {
        Some(next) => (own_range(text, offset), next.to_string()),
        None if has_children(text, offset) => {
            return Err(Error::invalid(
                "finishing this task deletes it, and the lines indented below it would lose their \
                 place.",
            )
            .hint(Hint::OutdentFirst));
        }
        None => (whole_line(text, offset), String::new()),
    };
    let warning = "The task is set to be deleted on completion, so its line is removed.".to_owned();
    Ok(ChangedTask {
        text: splice(text, [change]),
        task: None,
        warnings: vec![warning],
    })
}

/// Puts `line` at `offset`, and removes the task at `next`.
fn without_occurrence(
    text: &str,
    offset: usize,
    line: &TaskLine,
    next: usize,
) -> Result<ChangedTask> {
    let first = offset.min(next);
    let second = offset.max(next);
    let is_beside = next_line(text, first) == line_start(text, second);
    let column = |bullet: usize| bullet - line_start(text, bullet);
    let mut changed = if is_beside && column(first) == column(second) {
        replaced(text, first..own_range(text, second).end, line)
    } else if has_children(text, next) {
        return Err(next_has_changed());
    } else {
        let removed = whole_line(text, next);
        let offset = if next < offset {
            offset - removed.len()
        } else {
            offset
        };
        let text = splice(text, [(removed, "")]);
        replaced(&text, own_range(&text, offset), line)
    };
    changed
        .warnings
        .push("The next occurrence, which finishing the task wrote, is removed.".to_owned());
    Ok(changed)
}

/// None for a task that doesn't recur. In `fix the 🔁 icon`, with no date, the emoji is a word.
fn rule_of(line: &TaskLine) -> Result<Option<Rule>> {
    let Some(written) = line.value(Key::Repeat) else {
        return Ok(None);
    };
    let has_date = [Key::Due, Key::Scheduled, Key::Start]
        .into_iter()
        .any(|key| line.date(key).is_some());
    match Rule::parse(written) {
        None if has_date || written.to_lowercase().starts_with("every") => Err(unknown_rule(line)),
        rule => Ok(rule),
    }
}

pub fn unreadable_due(written: &str) -> Error {
    let why = "what the task has for a due date is no day in the form YYYY-MM-DD.";
    Error::invalid(why)
        .hint(Hint::ChangeWithEdit)
        .with_excerpts(format!("It is {}.", quote(written)))
}

fn next_has_changed() -> Error {
    Error::invalid(
        "this task recurs, and its next occurrence has been changed since, so reopening it would \
         leave two open.",
    )
    .hint(Hint::MoveOpenOccurrence)
}

fn unknown_rule(line: &TaskLine) -> Error {
    let why = "the task recurs by a rule that can't be understood or names no day, so the note is \
         unchanged.";
    let rule = quote(line.value(Key::Repeat).unwrap_or_default());
    Error::invalid(why)
        .hint(Hint::RewriteRecurrence)
        .with_excerpts(format!("The rule is {rule}."))
}

fn no_day_to_count_from(date: &str) -> Error {
    let why = "the task recurs, and one of its dates is no day in the form YYYY-MM-DD, so the \
               note is unchanged.";
    Error::invalid(why)
        .hint(Hint::MendDateFirst)
        .with_excerpts(format!("It is {}.", quote(date)))
}
