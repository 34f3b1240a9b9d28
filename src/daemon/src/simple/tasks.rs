//! `list_tasks` and `complete_task`.

use itertools::Itertools;
use jiff::civil::Date;
use notes::{ListedTask, item_aloud, quote};
use protocol::calls::{CompleteTask, ListOpenTasks, ListTasks, SetTask, Spoken};
use protocol::words::count;
use protocol::{Deadline, Error, Result, TaskRow, Tasks, VaultPath};
use search::{Leaning, Name, Wording, WordingFit, named_days};
use vault::Draft;

use super::choice::{Candidate, best, none_fits, several_fit};
use super::finding::{Purpose, Target, find};
use super::plan_as_itself;
use super::reading::folder_aloud;
use super::speech::{day_aloud, name_aloud};
use crate::command::{Context, Planner, Reader};
use crate::obsidian_settings::task_plugins;
use crate::reply_size::Paging;

const TASKS_NAMED: u64 = 20;
/// What a model sends as `when` to set no limit.
const ANY_TIME: [&str; 16] = [
    "all",
    "any",
    "anytime",
    "time",
    "ever",
    "open",
    "still",
    "pending",
    "now",
    "current",
    "currently",
    "none",
    "null",
    "upcoming",
    "unfinished",
    "task",
];

impl Reader for ListOpenTasks {
    const PAGING: Paging = Paging::None;

    fn read(&self, context: &Context) -> Result<Spoken> {
        let today = context.now.date();
        let when = self.when.as_deref().unwrap_or_default();
        let name = Name::new(when);
        let call = ListTasks {
            done: Some(false),
            sort: Some("due".to_owned()),
            count: true,
            limit: Some(TASKS_NAMED),
            ..ListTasks::default()
        };
        let last_day = if name.has_only(&["overdue", "late"]) {
            today.yesterday().ok()
        } else {
            named_days(when, today, Leaning::Future).map(|days| *days.end())
        };
        if let Some(last_day) = last_day {
            return due_by(context, call, last_day).map(Spoken::from);
        }
        if !name.says_nothing() && !name.has_only(&ANY_TIME) {
            return in_place(context, call, when).map(Spoken::from);
        }
        let tasks = call.read(context)?;
        if tasks.tasks.is_empty() {
            return Ok("There are no open tasks.".to_owned().into());
        }
        Ok(format!("Open tasks:\n{}", tasks_aloud(&tasks, today)).into())
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the tasks of {place}")
    }
}

/// A model that is asked for the tasks of a note has only `when` to put the note's name in.
fn in_place(context: &Context, all_open: ListTasks, when: &str) -> Result<String> {
    let target = find(context, when, Purpose::Edit);
    let Ok(Target::Note(path) | Target::Folder(path)) = &target else {
        return Err(Error::invalid(format!(
            "{} is not a day. Say one like today or next Friday, or none for all open tasks.",
            quote(when)
        )));
    };
    let call = ListTasks {
        path: path.clone(),
        ..all_open
    };
    let open = call.read(context)?;
    if !open.tasks.is_empty() {
        return Ok(tasks_aloud(&open, context.now.date()));
    }
    let mut sentences = Vec::new();
    if let Ok(Target::Folder(folder)) = &target {
        sentences.extend(folder_aloud(context, folder).ok());
    }
    sentences.push(format!(
        "There are no checkboxes to tick in {}.",
        path.stem()
    ));
    Ok(sentences.join(" "))
}

fn due_by(context: &Context, all_open: ListTasks, last_day: Date) -> Result<String> {
    let today = context.now.date();
    let day = day_aloud(last_day, today);
    let call = ListTasks {
        due: Some(last_day.to_string()),
        ..all_open.clone()
    };
    let due = call.read(context)?;
    if !due.tasks.is_empty() {
        return Ok(format!("Due by {day}:\n{}", tasks_aloud(&due, today)));
    }
    // Many people date no task, and "nothing" would tell them that all is done.
    let open = all_open.read(context)?;
    let has_dates = open.tasks.iter().any(|task| day_of(task).is_some());
    if open.tasks.is_empty() {
        Ok("There are no open tasks.".to_owned())
    } else if has_dates {
        let total = count(open.total.unwrap_or_default(), "open task");
        Ok(format!("Nothing is due by {day}, of {total}."))
    } else {
        let tasks = tasks_aloud(&open, today);
        Ok(format!("No task has a due date. These are open:\n{tasks}"))
    }
}

fn day_of(task: &TaskRow) -> Option<Date> {
    task.due.or(task.scheduled)
}

/// One line for each run of tasks from the same note.
fn tasks_aloud(found: &Tasks, today: Date) -> String {
    let aloud = |task: &TaskRow| match day_of(task) {
        Some(due) => format!("{}, due {}", item_aloud(&task.text), day_aloud(due, today)),
        None => item_aloud(&task.text),
    };
    let mut lines = Vec::new();
    for (note, tasks) in &found.tasks.iter().chunk_by(|task| &task.path) {
        let tasks = tasks.collect_vec();
        let is_named_by_task = matches!(tasks[..], [only] if only.text == note.stem());
        let tasks = tasks.into_iter().map(aloud);
        let tasks = tasks.filter(|task| !task.is_empty()).join("; ");
        if is_named_by_task {
            lines.push(format!("{tasks}."));
        } else if !tasks.is_empty() {
            lines.push(format!("In {}: {tasks}.", name_aloud(note, today)));
        }
    }
    let total = found.total.unwrap_or_default();
    if total > found.tasks.len() {
        lines.push(format!("And {} more.", total - found.tasks.len()));
    }
    lines.join("\n")
}

impl Planner for CompleteTask {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Spoken> {
        let (note, task) = choose(self, context)?;
        // A box before the whole text names just that task.
        let call = SetTask {
            path: note.clone(),
            done: Some(true),
            ..SetTask::new(format!("[ ] {}", task.text))
        };
        plan_as_itself(&call, draft, context)?;
        let words = if context.reads_freely() {
            item_aloud(&task.text)
        } else {
            self.task.clone()
        };
        if task.is_note() {
            return Ok(format!("Ticked off {}.", quote(&words)).into());
        }
        let name = name_aloud(&note, context.now.date());
        Ok(format!("Ticked off {} in {name}.", quote(&words)).into())
    }
}

/// Every task outside the templates, with how the words fit it.
fn candidates(context: &Context, words: &str) -> Result<Vec<Candidate<ListedTask>>> {
    let plugins = task_plugins(context);
    let root = VaultPath::root();
    let said = Wording::new(words);
    let mut candidates = Vec::new();
    for (note, task) in context.searcher().all_tasks(&root, &plugins)? {
        Deadline::current().check()?;
        if !plugins.places.leaves_out(&note, &root) {
            let text = item_aloud(&plugins.settings.without_filter(&task.text));
            let heading = task.heading.as_deref().map(str::to_owned);
            candidates.push(Candidate::new(&said, &note, heading, text, task));
        }
    }
    Ok(candidates)
}

/// Whether the words are all that an open task says, as "I bought the bread" are of "bread".
pub fn is_an_open_task(context: &Context, words: &str) -> Result<bool> {
    Ok(candidates(context, words)?
        .iter()
        .any(|candidate| candidate.fit > Some(WordingFit::Part) && candidate.item.state.is_open()))
}

fn choose(sent: &CompleteTask, context: &Context) -> Result<(VaultPath, ListedTask)> {
    let candidates = candidates(context, &sent.task)?;
    let is_open = |candidate: &&Candidate<ListedTask>| candidate.item.state.is_open();
    let fitting = best(&candidates);
    let open = fitting.iter().copied().filter(is_open).collect_vec();
    let words = quote(&sent.task);
    match open[..] {
        [only] => Ok((only.note.clone(), only.item.clone())),
        [] => {
            let fact = if fitting.is_empty() || !context.reads_freely() {
                format!("no open task fits {words}.")
            } else {
                format!("the task {words} is closed already.")
            };
            Err(none_fits(fact, candidates.iter().filter(is_open)))
        }
        _ => Err(several_fit(&sent.task, "tasks", &open)),
    }
}
