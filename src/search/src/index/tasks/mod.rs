//! `tasks`, from the facts that the index holds.

mod filter;
mod holders;
mod query;

use std::ops::RangeInclusive;

pub use filter::{TaskOrder, parse_days};
use itertools::{Either, Itertools};
use jiff::civil::Date;
use notes::{ListedTask, PlacedTask, TaskDetails, TaskPlugins, TaskState};
use protocol::text::shorten;
use protocol::{Result, Revision, TaskRow, Tasks, VaultPath};
pub use query::TaskQuery;

use self::holders::{HeldTasks, TaskHolders};
use super::catalog::Id;
use super::content::Label;
use super::lookup::Lookup;
use super::paging::Paging;

const SHOWN_CHARS: usize = 1_000;
const NOTES_IN_A_WARNING: usize = 3;

pub struct TaskOptions {
    pub scope: VaultPath,
    pub done: Option<bool>,
    pub query: TaskQuery,
    /// A task without a due date counts by its scheduled date.
    pub due: Option<RangeInclusive<Date>>,
    pub completed: Option<RangeInclusive<Date>>,
    /// Without an order, tasks come by path, and then as they stand in the note.
    pub order: Option<TaskOrder>,
    pub plugins: TaskPlugins,
    pub paging: Paging,
}

/// A task as replies show it.
pub fn task_row(path: VaultPath, task: &ListedTask, revision: Revision) -> TaskRow {
    let details = task.details();
    TaskRow {
        path,
        text: shorten(&task.text, SHOWN_CHARS).into_owned(),
        done: task.state == TaskState::Done,
        offset: task.offset,
        status: task.status,
        state: task.state,
        heading: task.heading.as_deref().map(str::to_owned),
        due: details.due,
        scheduled: details.scheduled,
        start: details.start,
        completed: details.completed,
        priority: details.priority,
        recurs: details
            .recurs
            .map(|rule| shorten(&rule, SHOWN_CHARS).into_owned()),
        revision,
    }
}

struct Candidate {
    id: Id,
    task: ListedTask,
    details: TaskDetails,
    revision: Option<Revision>,
}

pub fn tasks(lookup: &Lookup<'_>, options: &TaskOptions) -> Result<Tasks> {
    let mut notes = TaskHolders::find(lookup, &options.scope, &options.plugins, |status| {
        let state = options.plugins.settings.state(status);
        state.is_some_and(|state| options.wants(state))
    })?;
    if options.due.is_some() {
        let dated = lookup.candidates(Label::DatedTask, &[""]);
        notes.with_lines.intersect_with(&dated);
    }
    let ids = notes.all();
    let is_left_out = |id: Id| {
        lookup
            .catalog
            .path(id)
            .is_some_and(|path| options.plugins.places.leaves_out(path, &options.scope))
    };
    let found = lookup
        .catalog
        .by_path(&ids)
        .filter(|&id| !is_left_out(id))
        .flat_map(|id| options.wanted(id, notes.tasks_in(id)));
    let mut warnings = Vec::new();
    let found = if options.due.is_none() && options.order.is_none() {
        Either::Left(found)
    } else {
        let mut found = found.collect_vec();
        if options.due.is_some() || options.order == Some(TaskOrder::Due) {
            warnings.extend(unreadable_dates(lookup, &found));
        }
        if let Some(days) = &options.due {
            found.retain(|task| task.details.day().is_some_and(|day| days.contains(&day)));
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
        Some(task_row(path.clone(), &found.task, revision))
    };
    let page = options.paging.beside(&warnings).cut(found, row);
    Ok(Tasks {
        tasks: page.entries,
        next_offset: page.next_offset,
        total: page.total,
        warnings,
    })
}

/// Every task in `scope`, whatever its state.
pub fn all_tasks(
    lookup: &Lookup<'_>,
    scope: &VaultPath,
    plugins: &TaskPlugins,
) -> Result<Vec<PlacedTask>> {
    let notes = TaskHolders::find(lookup, scope, plugins, |_| true)?;
    let mut placed = Vec::new();
    for id in lookup.catalog.by_path(&notes.all()) {
        if let Some(path) = lookup.catalog.path(id)
            && lookup.is_still_visible(path)
        {
            let tasks = notes.tasks_in(id).tasks;
            placed.extend(tasks.into_iter().map(|task| (path.clone(), task)));
        }
    }
    Ok(placed)
}

impl TaskOptions {
    fn wants(&self, state: TaskState) -> bool {
        match self.done {
            Some(true) => state == TaskState::Done,
            Some(false) => state.is_open(),
            None => true,
        }
    }

    fn wanted(&self, id: Id, note: HeldTasks) -> impl Iterator<Item = Candidate> {
        let is_wanted = |task: &ListedTask| {
            let completed = self.completed.as_ref();
            self.wants(task.state)
                && self.query.matches(&task.text_with_tags())
                && completed.is_none_or(|days| task.was_completed_in(days))
        };
        let revision = note.revision;
        let tasks = note.tasks.into_iter().filter(is_wanted);
        tasks.map(move |task| Candidate {
            id,
            details: task.details(),
            task,
            revision,
        })
    }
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
