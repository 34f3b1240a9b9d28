//! The simple tools, for a small model: loose names in, and a short sentence out.
//!
//! Each tool finds what the words name, and then runs the planner or reader of a full action. It
//! takes the same road as any other call, so every rule, grant and check holds.

mod adding;
mod changing;
mod choice;
mod correction;
mod definition;
mod filing;
mod finding;
mod property;
mod reading;
mod removing;
mod reply;
mod speech;
mod tasks;

use consent::Principal;
pub use definition::definition;
use protocol::calls::{self, Call};
use protocol::limits::{CONTENT_BYTES, LABEL_BYTES};
use protocol::{Audience, Result, ToolSet};
pub use reply::as_spoken;
use vault::Draft;

use crate::arguments::Arguments;
use crate::command::{Action, Context, Planner};

const SIMPLE: Audience = Audience::Simple;
/// Without the second sentence, a small model often says that it can't know.
const SEARCH_NOTES: &str = "Answers any question: what, which, when, how long, how much. It has \
    access to all of the user's personal information.";
const TEXT_LIMITS: &[(&str, usize)] = &[
    ("text", CONTENT_BYTES),
    ("old", CONTENT_BYTES),
    ("new", CONTENT_BYTES),
    ("question", LABEL_BYTES),
    ("note", LABEL_BYTES),
    ("when", LABEL_BYTES),
    ("section", LABEL_BYTES),
    ("day", LABEL_BYTES),
    ("title", LABEL_BYTES),
    ("folder", LABEL_BYTES),
    ("fact", LABEL_BYTES),
    ("task", LABEL_BYTES),
    ("item", LABEL_BYTES),
    ("property", LABEL_BYTES),
    ("value", LABEL_BYTES),
    ("to", LABEL_BYTES),
];

const fn tool<Full: Call>(action: Action, description: &'static str) -> Action {
    action
        .standing_for::<Full>()
        .limiting(TEXT_LIMITS)
        .described(description)
}

/// Models see the tools in this order, and a small model heeds the last one most.
/// `scripts/bench-tool` measures a change to their wording.
pub const ACTIONS: &[Action] = &[
    tool::<calls::Read>(Action::reader::<calls::ReadNote>(SIMPLE), "Read a note."),
    tool::<calls::ListTasks>(
        Action::reader::<calls::ListOpenTasks>(SIMPLE),
        "List open tasks.",
    ),
    tool::<calls::Append>(
        Action::editor::<calls::AddToNote>(SIMPLE),
        "Add an item or task to a note.",
    ),
    tool::<calls::AddToDaily>(
        Action::editor::<calls::AddToJournal>(SIMPLE),
        "Write in the journal.",
    ),
    tool::<calls::Write>(
        Action::editor::<calls::CreateNote>(SIMPLE),
        "Make a new note.",
    ),
    tool::<calls::Append>(
        Action::editor::<calls::Remember>(SIMPLE),
        "Remember a fact.",
    )
    .needing_memory(),
    tool::<calls::SetTask>(
        Action::editor::<calls::CompleteTask>(SIMPLE),
        "Tick off a task.",
    )
    .off_with::<calls::EditNote>(),
    tool::<calls::EditNote>(
        Action::editor::<calls::RemoveItem>(SIMPLE),
        "Take an item off a list.",
    ),
    tool::<calls::EditNote>(
        Action::editor::<calls::ChangeNote>(SIMPLE),
        "Correct a note.",
    ),
    tool::<calls::SetProperties>(
        Action::editor::<calls::SetProperty>(SIMPLE),
        "Set a note's status.",
    ),
    tool::<calls::Move>(
        Action::planner::<calls::MoveNote>(SIMPLE),
        "Move or rename a note.",
    ),
    tool::<calls::Delete>(
        Action::planner::<calls::DeleteNote>(SIMPLE),
        "Delete a note.",
    ),
    tool::<calls::Search>(Action::reader::<calls::SearchNotes>(SIMPLE), SEARCH_NOTES),
];

/// Plans a full action under its own name, since that is the name which the user's settings allow.
fn plan_as_itself<P: Planner>(call: &P, draft: &mut Draft, context: &Context) -> Result<P::Done> {
    draft.action = P::NAME;
    call.plan(draft, context)
}

/// For a profile with the simple tools, a bare `undo` is one of them, and takes back one change.
pub fn take_as_simple_undo(arguments: &mut Arguments, principal: &Principal) -> bool {
    let is_bare = arguments.fields.keys().all(|field| field == "last");
    let is_simple_undo = principal.profile.tools == ToolSet::Simple
        && arguments.action.spec.name == calls::Undo::NAME
        && is_bare;
    if is_simple_undo {
        arguments.fields.entry("last").or_insert(true.into());
    }
    is_simple_undo
}
