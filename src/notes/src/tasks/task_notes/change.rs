//! Finishing, reopening and postponing a task note, as the TaskNotes plugin does.

use jiff::civil::Date;
use protocol::{Error, Hint, Result};
use serde_json::{Map, Value, json};

use super::series::{Series, day_of, in_icalendar};
use super::settings::Role;
use super::{TaskNote, TaskNotes};
use crate::candidates::quote;
use crate::lines::{slice, splice};
use crate::note::Note;
use crate::properties::set_properties;
use crate::tasks::change::DueChange;
use crate::tasks::fields::date_in;
use crate::tasks::request::{TaskHome, TaskOutcome, TaskRequest};

impl TaskNotes {
    pub(in crate::tasks) fn change(
        &self,
        home: TaskHome<'_>,
        request: &TaskRequest<'_>,
    ) -> Result<TaskOutcome> {
        let old = home.note.properties().cloned().unwrap_or_default();
        let mut editor = Editor {
            plugin: self,
            home,
            today: request.plugins.today,
            now: request.now.strftime("%Y-%m-%dT%H:%M:%S%.3f%:z").to_string(),
            properties: old.clone(),
            unticks_boxes: false,
            warnings: Vec::new(),
        };
        match request.due {
            Some(DueChange::Set(day)) => editor.set_day(Role::Due, day),
            Some(DueChange::Remove) => editor.remove(Role::Due),
            None => {}
        }
        let is_open = editor.note().state().is_open();
        match (request.done, is_open, Series::of(&editor.note())) {
            (Some(true), true, Some(series)) => editor.finish_day(series)?,
            (Some(true), true, None) => editor.finish()?,
            (Some(false), true, Some(series)) if request.only_reopens() => {
                editor.reopen_day(series)?;
            }
            (Some(false), false, _) => editor.reopen()?,
            _ => {}
        }
        if editor.properties != old {
            editor.set(Role::DateModified, editor.now.clone().into());
        }

        let mut remove: Vec<String> = old.keys().cloned().collect();
        remove.retain(|name| !editor.properties.contains_key(name));
        let mut set = editor.properties.clone();
        set.retain(|name, value| old.get(name) != Some(&*value));
        let mut text = home.text.to_owned();
        if editor.unticks_boxes {
            text = unticked(home.text, home.note);
        }
        Ok(TaskOutcome {
            text: set_properties(&text, &set, &remove)?.text,
            task: self.listed(home.path, &editor.properties, editor.today),
            warnings: editor.warnings,
        })
    }
}

/// A task note's properties while they are being changed.
struct Editor<'a> {
    plugin: &'a TaskNotes,
    home: TaskHome<'a>,
    today: Date,
    /// As the plugin writes a moment.
    now: String,
    properties: Map<String, Value>,
    unticks_boxes: bool,
    warnings: Vec<String>,
}

impl Editor<'_> {
    fn finish(&mut self) -> Result<()> {
        self.refuse_occurrence_notes()?;
        self.set_status(self.plugin.done_status())?;
        self.set(Role::CompletedDate, self.today.to_string().into());
        self.stop_timer();
        Ok(())
    }

    fn reopen(&mut self) -> Result<()> {
        self.refuse_occurrence_notes()?;
        self.set_status(self.plugin.open_status())?;
        self.remove(Role::CompletedDate);
        Ok(())
    }

    fn finish_day(&mut self, mut series: Series) -> Result<()> {
        self.refuse_occurrence_notes()?;
        let day = self.day_to_finish(&series)?;
        let old_start = series.start.clone();
        if series.counts_from_completion {
            series.start = in_icalendar(&day.to_string());
        } else if series.start.is_none() {
            series.start = series.seed.clone();
        }
        if series.start != old_start {
            self.set(Role::Recurrence, series.spelled().into());
        }
        series.finished.insert(day);
        series.skipped.remove(&day);
        let mut finished = self.note().items(Role::CompleteInstances).to_vec();
        finished.push(day.to_string().into());
        self.set(Role::CompleteInstances, finished.into());
        self.take_out(Role::SkippedInstances, day);
        self.stop_timer();
        self.unticks_boxes = self.plugin.resets_checkboxes;
        self.schedule_next(&series)
    }

    fn day_to_finish(&self, series: &Series) -> Result<Date> {
        let note = self.note();
        let scheduled = note.day(Role::Scheduled);
        if scheduled.is_none() {
            // The plugin would leave the due date behind, so the task would stay overdue for good.
            let due = note.day(Role::Due);
            let has_start = series.start.is_some() || series.seed.is_some();
            let is_unreadable = note.text(Role::Scheduled).is_some();
            if due.is_some() || is_unreadable || !(has_start || series.counts_from_completion) {
                return Err(self.needs_scheduled_day());
            }
        }
        let day = match scheduled {
            Some(day) if !series.counts_from_completion => day,
            _ => self.today,
        };
        let is_left_behind = scheduled.is_some()
            && !series.counts_from_completion
            && series.has_left(scheduled, self.today);
        if !is_left_behind && !series.finished.contains(&day) {
            return Ok(day);
        }
        if self.next_day(series)? == Some(self.today) && !series.finished.contains(&self.today) {
            return Ok(self.today);
        }
        let why = "the task recurs, and is finished for its day already.";
        Err(Error::invalid(why).hint(Hint::SendOtherTask))
    }

    fn reopen_day(&mut self, mut series: Series) -> Result<()> {
        let Some(day) = series.finished.pop_last() else {
            return Ok(());
        };
        self.refuse_occurrence_notes()?;
        self.take_out(Role::CompleteInstances, day);
        self.schedule_next(&series)
    }

    fn schedule_next(&mut self, series: &Series) -> Result<()> {
        let Some(next) = self.next_day(series)? else {
            let warning = "The task's rule has run out, so it has no next day.";
            self.warnings.push(warning.to_owned());
            return Ok(());
        };
        if let Some(due) = self.note().due_after(next) {
            self.set_day(Role::Due, due);
        }
        self.set_day(Role::Scheduled, next);
        Ok(())
    }

    fn next_day(&self, series: &Series) -> Result<Option<Date>> {
        series.next_day(self.today).map_err(|_| {
            let why = "the task recurs by a rule that can't be understood or names no day, so \
                the note is unchanged.";
            let rule = quote(&series.written);
            Error::invalid(why)
                .hint(Hint::ChangeWithEdit)
                .with_excerpts(format!("The rule is {rule}."))
        })
    }

    fn needs_scheduled_day(&self) -> Error {
        let why = "the task recurs, and has no scheduled day to count from, so the note is \
            unchanged. Give it one, and then finish it.";
        let name = self.plugin.name(Role::Scheduled);
        let call = json!({
            "action": "set_properties",
            "path": self.home.path,
            "set": {name: self.today.to_string()},
        });
        Error::invalid(why).hint(Hint::SendInstead {
            call: call.to_string(),
        })
    }

    /// The plugin can keep a note for each day of a series, and then changes several notes at once.
    fn refuse_occurrence_notes(&self) -> Result<()> {
        let note = self.note();
        let makes_notes = note
            .text(Role::OccurrenceMaterialization)
            .is_some_and(|mode| mode != "manual");
        if makes_notes || note.text(Role::RecurrenceParent).is_some() {
            return Err(Error::invalid(
                "this series has a note for each of its days, and only TaskNotes itself can keep \
                 them in step. It must be finished or reopened in Obsidian.",
            ));
        }
        Ok(())
    }

    fn stop_timer(&mut self) {
        let mut entries = self.note().items(Role::TimeEntries).to_vec();
        let running = entries
            .iter_mut()
            .find(|entry| entry["startTime"].is_string() && entry["endTime"].is_null());
        if self.plugin.stops_timer
            && let Some(entry) = running
        {
            entry["endTime"] = self.now.clone().into();
            self.set(Role::TimeEntries, entries.into());
        }
    }

    /// The statuses `true` and `false` make the property a checkbox.
    fn set_status(&mut self, status: Option<&str>) -> Result<()> {
        let status = status.ok_or_else(|| {
            Error::invalid("the settings of TaskNotes have no status for that.")
                .hint(Hint::ChangeWithEdit)
        })?;
        let value = match status.to_lowercase().parse::<bool>() {
            Ok(is_ticked) => is_ticked.into(),
            Err(_) => status.into(),
        };
        self.set(Role::Status, value);
        Ok(())
    }

    /// A date that is there keeps its link or its time of day.
    fn set_day(&mut self, role: Role, day: Date) {
        let old = self.note().text(role).unwrap_or_default();
        let digits = date_in(&old).map_or(0..old.len(), |(_, digits)| digits);
        self.set(role, splice(&old, [(digits, day.to_string())]).into());
    }

    fn take_out(&mut self, role: Role, day: Date) {
        let mut days = self.note().items(role).to_vec();
        let count = days.len();
        days.retain(|item| day_of(item) != Some(day));
        if days.len() < count {
            self.set(role, days.into());
        }
    }

    fn set(&mut self, role: Role, value: Value) {
        let name = self.name_in_note(role);
        self.properties.insert(name, value);
    }

    fn remove(&mut self, role: Role) {
        let name = self.name_in_note(role);
        self.properties.shift_remove(&name);
        if let Some(alias) = role.alias() {
            self.properties.shift_remove(alias);
        }
    }

    /// In the letter case that the note has.
    fn name_in_note(&self, role: Role) -> String {
        let name = self.plugin.name(role);
        if self.properties.contains_key(name) {
            return name.to_owned();
        }
        let mut own = self.properties.keys().map(String::as_str);
        let own = own.find(|own| own.eq_ignore_ascii_case(name));
        own.unwrap_or(name).to_owned()
    }

    fn note(&self) -> TaskNote<'_> {
        TaskNote {
            plugin: self.plugin,
            properties: &self.properties,
        }
    }
}

fn unticked(text: &str, note: &Note) -> String {
    let ticks = note.tasks.iter().filter_map(|task| {
        let is_ticked = matches!(task.status, 'x' | 'X');
        let status = task.offset + slice(text, task.offset..text.len()).find('[')? + 1;
        is_ticked.then_some((status..status + 1, " "))
    });
    splice(text, ticks)
}
