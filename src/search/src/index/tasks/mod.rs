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
use super::paging::Paging;

const SHOWN_CHARS: usize = 1_000;
const NOTES_IN_A_WARNING: usize = 3;

pub struct TaskOptions {
    pub scope: VaultPath,
    pub done: Option<bool>,
    pub query: TaskQuery,
    pub due: Option<RangeInclusive<Date>>,
    /// Without an order, tasks come by path, and then as they stand in the note.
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

pub fn tasks(lookup: &Lookup<'_>, options: &TaskOptions) -> Result<Tasks> {
    let notes = options.notes(lookup)?;
    let is_left_out = |id: Id| {
        lookup
            .catalog
            .path(id)
            .is_some_and(|path| options.places.leaves_out(path, &options.scope))
    };
    let found = lookup
        .catalog
        .by_path(&notes)
        .filter(|&id| !is_left_out(id))
        .flat_map(|id| options.tasks_in(lookup, id));
    let mut warnings = Vec::new();
    let found = if options.due.is_none() && options.order.is_none() {
        Either::Left(found)
    } else {
        let mut found = found.collect_vec();
        if options.due.is_some() || options.order == Some(TaskOrder::Due) {
            warnings.extend(unreadable_dates(lookup, &found));
        }
        if let Some(days) = &options.due {
            found.retain(|task| task.details.due.is_some_and(|due| days.contains(&due)));
        }
        if let Some(order) = options.order {
            found.sort_by_key(|task| order.key(&task.details));
        }
        Either::Right(found.into_iter())
    };
    // A note's tasks mostly follow each other, so the note is looked at once for all of them.
    let mut last_note: Option<(Id, Revision)> = None;
    let row = |found: Candidate| {
        let path = lookup.catalog.path(found.id)?;
        let revision = match last_note {
            Some((id, revision)) if id == found.id => revision,
            _ if !lookup.is_still_visible(path) => return None,
            _ => found.revision.or_else(|| hash(lookup, found.id))?,
        };
        last_note = Some((found.id, revision));
        Some(task_row(path.clone(), &found.task, found.state, revision))
    };
    let page = options.paging.beside(&warnings).cut(found, row);
    Ok(Tasks {
        tasks: page.entries,
        next_offset: page.next_offset,
        total: page.total,
        warnings,
    })
}

/// Every task in `scope`, whatever its status.
pub fn all_tasks(lookup: &Lookup<'_>, scope: &VaultPath) -> Result<Vec<PlacedTask>> {
    let notes = notes_with(lookup, scope, |_| true)?;
    let mut placed = Vec::new();
    for id in lookup.catalog.by_path(&notes) {
        if let Some(path) = lookup.catalog.path(id)
            && lookup.is_still_visible(path)
        {
            let tasks = lookup.facts(id, |facts| facts.tasks).unwrap_or_default();
            placed.extend(tasks.into_iter().map(|task| (path.clone(), task)));
        }
    }
    Ok(placed)
}

impl TaskOptions {
    fn notes(&self, lookup: &Lookup<'_>) -> Result<IdSet> {
        let mut notes = notes_with(lookup, &self.scope, |status| {
            self.wanted_state(status).is_some()
        })?;
        if self.due.is_some() {
            notes.intersect_with(&lookup.candidates(Label::DueTask, &[""]));
        }
        Ok(notes)
    }

    /// The state of a task with this status, if the call asks for such tasks.
    fn wanted_state(&self, status: char) -> Option<TaskState> {
        let state = self.settings.state(status)?;
        let is_wanted = match self.done {
            Some(true) => state == TaskState::Done,
            Some(false) => state.is_open(),
            None => true,
        };
        is_wanted.then_some(state)
    }

    fn tasks_in(&self, lookup: &Lookup<'_>, id: Id) -> impl Iterator<Item = Candidate> {
        let (tasks, revision) = lookup
            .facts(id, |facts| (facts.tasks, facts.revision.map(Revision)))
            .unwrap_or_default();
        tasks.into_iter().filter_map(move |task| {
            let state = self.wanted_state(task.status)?;
            if !self.query.matches(&task.text) {
                return None;
            }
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
    lookup: &Lookup<'_>,
    scope: &VaultPath,
    wanted: impl Fn(char) -> bool,
) -> Result<IdSet> {
    let mut notes = lookup.catalog.unindexed.clone();
    let prefix = Label::TaskStatus.with("");
    let mut is_wanted = |label: &str| label.chars().next_back().is_some_and(&wanted);
    lookup.terms(Terms::Labels, &prefix, &mut is_wanted, |_, id, _| {
        notes.insert(id)
    });
    notes.intersect_with(&lookup.notes_under(&lookup.scope(scope)?));
    Ok(notes)
}

/// For a note that is too large to parse in one piece, or isn't UTF-8.
fn hash(lookup: &Lookup<'_>, id: Id) -> Option<Revision> {
    let (file, _) = lookup.open(id)?;
    Some(lookup.view.digest(&file).ok()?.revision)
}

fn unreadable_dates(lookup: &Lookup<'_>, found: &[Candidate]) -> Option<String> {
    let notes = found
        .iter()
        .filter(|task| task.details.has_unreadable_due)
        .map(|task| task.id)
        .dedup();
    let paths = notes
        .filter_map(|id| lookup.catalog.path(id))
        .filter(|path| lookup.is_still_visible(path));
    let named = paths
        .take(NOTES_IN_A_WARNING)
        .map(|path| format!("\"{}\"", shorten(path.as_str(), SHOWN_CHARS)))
        .join(", ");
    if named.is_empty() {
        return None;
    }
    Some(format!(
        "Some tasks count as undated, since their due date is no day in the form YYYY-MM-DD. \
         See {named}."
    ))
}
