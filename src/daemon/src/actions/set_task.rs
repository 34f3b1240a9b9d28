//! `set_task`: finishes, reopens, postpones, moves or removes the one task that a few words name.

use jiff::civil::Date;
use notes::{DueChange, Note, TaskChoice, TaskHome, TaskPlugins, TaskRequest, parse_day};
use protocol::calls::{Call, Delete, EditNote, SetTask};
use protocol::{Audience, Error, ErrorKind, Hint, Result, TaskSet, VaultPath, Written, limits};
use search::task_row;
use vault::Draft;

use crate::command::{Action, Context, Planner};
use crate::note_text::{as_text, require_markdown};
use crate::obsidian_settings::task_plugins;

pub const ACTION: Action = Action::editor::<SetTask>(Audience::Models)
    .described("ticks one; due postpones, heading moves, drop removes")
    .limiting(&[("find", limits::QUERY_BYTES)])
    .off_with::<EditNote>();

impl Planner for SetTask {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<TaskSet> {
        check_fields(self)?;
        let plugins = task_plugins(context);
        let request = TaskRequest {
            done: self.done,
            due: due_change(self.due.as_deref(), plugins.today)?,
            heading: self.heading.as_deref(),
            drop: self.drop,
            now: context.now,
            plugins: &plugins,
        };
        let choice = TaskChoice::new(&self.find, request)?;

        // The index only finds the note. The task is chosen again in the text that will be changed.
        let path = note_with_task(draft, context, &self.path, &choice, &plugins)?;
        let path = draft.existing(&path)?.path;
        require_markdown(&path)?;
        let old = draft.read(&path)?;
        let text = as_text(&path, &old)?;
        let note = Note::parse(text);
        let tasks = plugins.tasks_of(&path, &note, text);
        let (_, chosen) = choice.among(tasks.iter().map(|task| (&path, task)))?;
        if self.drop && chosen.is_note() {
            return trash(draft, context, path);
        }

        let home = TaskHome {
            path: &path,
            text,
            note: &note,
        };
        let outcome = request.apply(&chosen, home)?;
        context.warn(outcome.warnings);
        let bytes = outcome.text.len();
        let revision = draft.replace(&path, outcome.text.into_bytes())?;
        draft.discard_idle_edits(&path);
        let mut row = None;
        if context.reads_freely()
            && let Some(task) = &outcome.task
        {
            row = Some(task_row(path.clone(), task, revision));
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

fn check_fields(call: &SetTask) -> Result<()> {
    let changes_it = call.due.is_some() || call.heading.is_some() || call.done == Some(true);
    if call.drop && changes_it {
        return Err(Error::invalid(
            "\"drop\" removes the task, so it goes with no other change. Send one or the other.",
        ));
    }
    if !call.drop && !changes_it && call.done.is_none() {
        return Err(Error::invalid("nothing is to change.").hint(Hint::SendTaskChange));
    }
    Ok(())
}

/// To drop a task note is to delete a file, so all that holds for `delete` holds here.
fn trash(draft: &mut Draft, context: &Context, path: VaultPath) -> Result<TaskSet> {
    if !context.principal.has_action(Delete::NAME, context.settings) {
        let why = "this task is a whole note, and deleting notes is turned off.";
        return Err(ErrorKind::Forbidden.because(why));
    }
    let revision = draft.revision(&path)?;
    draft.action = Delete::NAME;
    draft.trash(&path)?;
    context.warn(["The task was a whole note, which is now in the trash.".to_owned()]);
    Ok(TaskSet {
        written: Written {
            path,
            revision,
            bytes: 0,
        },
        task: None,
    })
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
    plugins: &TaskPlugins,
) -> Result<VaultPath> {
    let path = context.note_to_change(draft, named)?;
    let folder = match draft.find(&path)? {
        Some(found) if found.is_folder => found.path,
        _ if path.is_root() => path,
        _ => return Ok(path),
    };
    let mut known = context.known_tasks.borrow_mut();
    known.load(draft, &context.searcher(), &folder, plugins)?;
    let (note, _) = known.choose(choice, &folder, &plugins.places)?;
    Ok(note)
}
