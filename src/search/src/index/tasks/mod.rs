//! `tasks`, from the facts that the index holds.

mod filter;
mod query;

use std::ops::RangeInclusive;

pub use filter::{TaskOrder, parse_due};
use itertools::{Either, Itertools};
use jiff::civil::Date;
use notes::{PlacedTask, SettingsPlaces, Task, TaskDetails, TaskSettings, TaskState};
use protocol::text::shorten;
use protocol::{Result, Revision, TaskRow, Tasks, VaultPath};
pub use query::TaskQuery;

use super::catalog::{Id, IdSet};
use super::content::Label;
use super::engine::Terms;
use super::lookup::Lookup;
use super::paging::{Paged, Paging};

const SHOWN_CHARS: usize = 1_000;
const NOTES_IN_A_WARNING: usize = 3;

pub struct TaskOptions {
    pub scope: VaultPath,
    pub done: Option<bool>,
    pub query: TaskQuery,
    pub due: Option<RangeInclusive<Date>>,
    /// Without one, by path and then as they stand in the note.
    pub order: Option<TaskOrder>,
    pub settings: TaskSettings,
    /// Their templates are left out.
    pub places: SettingsPlaces,
    pub paging: Paging,
}

/// A task as replies show it.
pub fn task_row(path: VaultPath, task: &Task, state: TaskState, revision: Revision) -> TaskRow {
    let details = TaskDetails::of(&task.text);
    TaskRow {
        path,
        text: shorten(&task.text, SHOWN_CHARS).into_owned(),
        done: state == TaskState::Done,
        offset: task.offset,
        status: task.status,
        state,
        due: details.due,
        scheduled: details.scheduled,
        start: details.start,
        completed: details.completed,
        priority: details.priority,
        recurs: details.recurs,
        revision,
    }
}

struct Candidate {
    id: Id,
    task: Task,
    state: TaskState,
    details: TaskDetails,
    revision: Option<Revision>,
}

pub fn tasks(view: &Lookup<'_>, options: &TaskOptions) -> Result<Tasks> {
    let notes = options.notes(view)?;
    let is_left_out = |id: Id| {
        view.catalog
            .path(id)
            .is_some_and(|path| options.places.leaves_out(path, &options.scope))
    };
    let found = view
        .catalog
        .by_path(&notes)
        .filter(|&id| !is_left_out(id))
        .flat_map(|id| options.tasks_in(view, id));
    let mut warnings = Vec::new();
    let found = if options.due.is_none() && options.order.is_none() {
        Either::Left(found)
    } else {
        let mut found = found.collect_vec();
        if options.due.is_some() || options.order == Some(TaskOrder::Due) {
            warnings.extend(unreadable_dates(view, &found));
        }
        found.retain(|it| {
            options
                .due
                .as_ref()
                .is_none_or(|days| it.details.due.is_some_and(|due| days.contains(&due)))
        });
        found.sort_by_key(|it| options.order.map(|order| order.key(&it.details)));
        Either::Right(found.into_iter())
    };
    let mut last_note = None;
    let Paged {
        entries,
        next_offset,
        total,
    } = options.paging.beside(&warnings).cut(found, |found| {
        let Candidate {
            id,
            task,
            state,
            revision,
            ..
        } = found;
        let path = view.catalog.path(id)?;
        let (_, revision) = *last_note.insert(match last_note {
            Some((last, revision)) if last == id => (id, revision),
            _ => (
                id,
                view.is_still_visible(path)
                    .then(|| revision.or_else(|| hash(view, id)))??,
            ),
        });
        Some(task_row(path.clone(), &task, state, revision))
    });
    Ok(Tasks {
        tasks: entries,
        next_offset,
        total,
        warnings,
    })
}

/// Every task in `scope`, whatever its status.
pub fn all_tasks(view: &Lookup<'_>, scope: &VaultPath) -> Result<Vec<PlacedTask>> {
    let notes = notes_with(view, scope, |_| true)?;
    let of_note = |id| {
        let path = view
            .catalog
            .path(id)
            .filter(|path| view.is_still_visible(path))?;
        Some(
            view.facts(id, |facts| facts.tasks)?
                .into_iter()
                .map(|task| (path.clone(), task)),
        )
    };
    Ok(view
        .catalog
        .by_path(&notes)
        .filter_map(of_note)
        .flatten()
        .collect())
}

impl TaskOptions {
    fn notes(&self, view: &Lookup<'_>) -> Result<IdSet> {
        let mut notes = notes_with(view, &self.scope, |status| {
            self.wanted_state(status).is_some()
        })?;
        if self.due.is_some() {
            notes.intersect_with(&view.candidates(Label::DueTask, &[""]));
        }
        Ok(notes)
    }

    fn wanted_state(&self, status: char) -> Option<TaskState> {
        let is_wanted = |state: &TaskState| {
            self.done.is_none_or(|done| {
                if done {
                    *state == TaskState::Done
                } else {
                    state.is_open()
                }
            })
        };
        self.settings.state(status).filter(is_wanted)
    }

    fn tasks_in(&self, view: &Lookup<'_>, id: Id) -> impl Iterator<Item = Candidate> {
        let (tasks, revision) = view
            .facts(id, |facts| (facts.tasks, facts.revision.map(Revision)))
            .unwrap_or_default();
        tasks.into_iter().filter_map(move |task| {
            let state = self
                .wanted_state(task.status)
                .filter(|_| self.query.matches(&task.text))?;
            Some(Candidate {
                id,
                details: TaskDetails::of(&task.text),
                task,
                state,
                revision,
            })
        })
    }
}

/// The notes that may have a task with a `wanted` status.
fn notes_with(
    view: &Lookup<'_>,
    scope: &VaultPath,
    wanted: impl Fn(char) -> bool,
) -> Result<IdSet> {
    let mut notes = view.catalog.unindexed.clone();
    let prefix = Label::TaskStatus.with("");
    let mut is_wanted = |label: &str| label.chars().next_back().is_some_and(&wanted);
    view.terms(Terms::Labels, &prefix, &mut is_wanted, |_, id, _| {
        notes.insert(id)
    });
    notes.intersect_with(&view.notes_under(&view.scope(scope)?));
    Ok(notes)
}

/// For a note that is too large to parse in one piece, or isn't UTF-8.
fn hash(view: &Lookup<'_>, id: Id) -> Option<Revision> {
    Some(view.vault.digest(&view.open(id)?.0).ok()?.revision)
}

fn unreadable_dates(view: &Lookup<'_>, found: &[Candidate]) -> Option<String> {
    let notes = found
        .iter()
        .filter(|it| it.details.has_unreadable_due)
        .map(|it| it.id)
        .dedup();
    let paths = notes
        .filter_map(|id| view.catalog.path(id))
        .filter(|path| view.is_still_visible(path));
    let named = paths
        .take(NOTES_IN_A_WARNING)
        .map(|path| format!("\"{}\"", shorten(path.as_str(), SHOWN_CHARS)))
        .join(", ");
    (!named.is_empty()).then(|| {
        format!("Some tasks count as undated, since their due date is no day in the form YYYY-MM-DD. See {named}.")
    })
}
