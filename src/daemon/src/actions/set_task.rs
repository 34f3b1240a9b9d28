//! `set_task`: finishes, reopens or postpones the one task that a few words name.

use std::collections::BTreeMap;

use notes::{DueChange, Note, PlacedTask, TaskChange, TaskChoice, change_task, parse_day};
use protocol::text::decoded;
use protocol::{Audience, Error, Result, VaultPath, limits};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Draft;

use crate::arguments::too_large;
use crate::command::{Action, Context, Planner, Written};
use crate::note_text::{as_text, require_markdown};
use crate::obsidian_settings::{settings_places, task_settings};

pub const ACTION: Action = Action::editor::<SetTask>("set_task", Audience::Models, "ticks one").off_with("edit");

#[derive(Deserialize, JsonSchema)]
struct SetTask {
    find: String,
    #[serde(default)]
    path: VaultPath,
    done: Option<bool>,
    due: Option<String>,
}

impl Planner for SetTask {
    type Reply = Written;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply> {
        if self.find.len() > limits::QUERY_BYTES {
            return Err(too_large("find", limits::QUERY_BYTES));
        }
        let (settings, today) = (task_settings(context), context.now.date());
        let due = match self.due.as_deref() {
            None if self.done.is_none() => {
                return Err(Error::invalid("nothing is to change. Send \"done\" or \"due\"."));
            }
            None => None,
            Some("none") => Some(DueChange::Remove),
            Some(day) => Some(DueChange::Set(parse_day(day, today)?)),
        };
        let change = TaskChange { done: self.done, due, today, settings: &settings };
        let choice = TaskChoice::new(&self.find, change)?;

        let mut path = context.note_to_change(draft, &self.path)?;
        if path.is_root() || draft.find(&path)?.is_some_and(|found| found.is_folder) {
            let places = settings_places(context);
            let mut tasks = tasks_under(draft, context, &path)?;
            tasks.retain(|(note, _)| !places.is_template(note));
            path = choice.among(tasks)?.0;
        }
        // The index only finds the note. The task is chosen again in the text that will be changed.
        let path = draft.existing(&path)?.path;
        require_markdown(&path)?;
        let old = draft.read(&path)?;
        let text = as_text(&path, &old)?;
        let (_, task) = choice.among(tasks_in(&path, text))?;
        let edited = change_task(text, task.offset, change)?;
        context.warn(edited.warnings);
        Ok(Written { bytes: edited.text.len(), revision: draft.replace(&path, edited.text.into_bytes())?, path })
    }
}

/// The index answers for the disk, and the notes that a batch has changed are read.
fn tasks_under(draft: &mut Draft, context: &Context, folder: &VaultPath) -> Result<Vec<PlacedTask>> {
    let changed: BTreeMap<_, _> = draft.changed_files().map(|(path, is_file)| (path.clone(), is_file)).collect();
    let mut tasks = match context.view.locate(folder)? {
        Some(_) => context.searcher().all_tasks(folder)?,
        None => Vec::new(),
    };
    tasks.retain(|(path, _)| !changed.contains_key(path));
    for (path, is_file) in changed {
        if is_file && path.is_markdown() && path.below(folder).is_some() {
            tasks.extend(tasks_in(&path, &decoded(&draft.read(&path)?)));
        }
    }
    Ok(tasks)
}

fn tasks_in(path: &VaultPath, text: &str) -> Vec<PlacedTask> {
    Note::parse(text).tasks.into_iter().map(|task| (path.clone(), task)).collect()
}
