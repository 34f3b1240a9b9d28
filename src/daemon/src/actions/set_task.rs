//! `set_task`: finishes, reopens or postpones the one task that a few words name.

use notes::{DueChange, Note, TaskChange, TaskChoice, change_task, parse_day};
use protocol::{Audience, Error, Result, VaultPath, limits};
use schemars::JsonSchema;
use search::TaskRow;
use serde::{Deserialize, Serialize};
use vault::Draft;

use crate::arguments::too_large;
use crate::command::{Action, Context, Planner, Written};
use crate::note_text::{as_text, require_markdown};
use crate::obsidian_settings::{settings_places, task_settings};

pub const ACTION: Action =
    Action::editor::<SetTask>("set_task", Audience::Models, "ticks one").off_with("edit");

#[derive(Deserialize, JsonSchema)]
struct SetTask {
    find: String,
    #[serde(default)]
    path: VaultPath,
    done: Option<bool>,
    due: Option<String>,
}

#[derive(Serialize)]
struct TaskSet {
    #[serde(flatten)]
    written: Written,
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<TaskRow>,
}

impl Planner for SetTask {
    type Reply = TaskSet;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply> {
        if self.find.len() > limits::QUERY_BYTES {
            return Err(too_large("find", limits::QUERY_BYTES));
        }
        let settings = task_settings(context);
        let today = context.now.date();
        let due = match self.due.as_deref() {
            None if self.done.is_none() => {
                return Err(Error::invalid(
                    "nothing is to change. Send \"done\" or \"due\".",
                ));
            }
            None => None,
            Some("none") => Some(DueChange::Remove),
            Some(day) => Some(DueChange::Set(parse_day(day, today)?)),
        };
        let change = TaskChange {
            done: self.done,
            due,
            today,
            settings: &settings,
        };
        let choice = TaskChoice::new(&self.find, change)?;

        let mut path = context.note_to_change(draft, &self.path)?;
        if path.is_root() || draft.find(&path)?.is_some_and(|found| found.is_folder) {
            let folder = draft.find(&path)?.map_or(path, |found| found.path);
            let mut known = context.known_tasks.borrow_mut();
            known.load(draft, &context.searcher(), &folder)?;
            (path, _) = known.choose(&choice, &folder, &settings_places(context))?;
        }
        // The index only finds the note. The task is chosen again in the text that will be changed.
        let path = draft.existing(&path)?.path;
        require_markdown(&path)?;
        let old = draft.read(&path)?;
        let text = as_text(&path, &old)?;
        let tasks = Note::parse(text).tasks;
        let (_, task) = choice.among(tasks.iter().map(|task| (&path, task)))?;
        let changed = change_task(text, &tasks, task.offset, change)?;
        context.warn(changed.warnings);
        let bytes = changed.text.len();
        let revision = draft.replace(&path, changed.text.into_bytes())?;
        let task = match changed.task {
            Some(task) if context.reads_freely() => settings
                .state(task.status)
                .map(|state| TaskRow::new(path.clone(), &task, state, revision)),
            _ => None,
        };
        Ok(TaskSet {
            written: Written {
                path,
                revision,
                bytes,
            },
            task,
        })
    }
}
