//! `set_task`: finishes, reopens or postpones the one task that a few words name.

use jiff::civil::Date;
use notes::{DueChange, Note, TaskChange, TaskChoice, change_task, parse_day};
use protocol::calls::{EditNote, SetTask};
use protocol::{Audience, Error, Hint, Result, TaskSet, VaultPath, Written, limits};
use search::task_row;
use vault::Draft;

use crate::command::{Action, Context, Planner};
use crate::note_text::{as_text, require_markdown};
use crate::obsidian_settings::{settings_places, task_settings};

pub const ACTION: Action = Action::editor::<SetTask>(Audience::Models)
    .described("ticks one; due postpones")
    .limiting(&[("find", limits::QUERY_BYTES)])
    .off_with::<EditNote>();

impl Planner for SetTask {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<TaskSet> {
        if self.done.is_none() && self.due.is_none() {
            return Err(Error::invalid("nothing is to change.").hint(Hint::SendDoneOrDue));
        }
        let settings = task_settings(context);
        let today = context.now.date();
        let change = TaskChange {
            done: self.done,
            due: due_change(self.due.as_deref(), today)?,
            today,
            settings: &settings,
        };
        let choice = TaskChoice::new(&self.find, change)?;

        // The index only finds the note. The task is chosen again in the text that will be changed.
        let path = note_with_task(draft, context, &self.path, &choice)?;
        let path = draft.existing(&path)?.path;
        require_markdown(&path)?;
        let old = draft.read(&path)?;
        let text = as_text(&path, &old)?;
        let tasks = Note::parse(text).tasks;
        let (_, chosen) = choice.among(tasks.iter().map(|task| (&path, task)))?;

        let changed = change_task(text, &tasks, chosen.offset, change)?;
        context.warn(changed.warnings);
        let bytes = changed.text.len();
        let revision = draft.replace(&path, changed.text.into_bytes())?;
        let mut row = None;
        if context.reads_freely()
            && let Some(task) = changed.task
            && let Some(state) = settings.state(task.status)
        {
            row = Some(task_row(path.clone(), &task, state, revision));
        }
        Ok(TaskSet {
            written: Written {
                path,
                revision,
                bytes,
            },
            task: row,
        })
    }
}

fn due_change(due: Option<&str>, today: Date) -> Result<Option<DueChange>> {
    Ok(match due {
        None => None,
        Some("none") => Some(DueChange::Remove),
        Some(day) => Some(DueChange::Set(parse_day(day, today)?)),
    })
}

/// The note that the call names or, if it names a folder, the note in it that has the task.
fn note_with_task(
    draft: &mut Draft,
    context: &Context,
    named: &VaultPath,
    choice: &TaskChoice,
) -> Result<VaultPath> {
    let path = context.note_to_change(draft, named)?;
    let folder = match draft.find(&path)? {
        Some(found) if found.is_folder => found.path,
        _ if path.is_root() => path,
        _ => return Ok(path),
    };
    let mut known = context.known_tasks.borrow_mut();
    known.load(draft, &context.searcher(), &folder)?;
    let (note, _) = known.choose(choice, &folder, &settings_places(context))?;
    Ok(note)
}
