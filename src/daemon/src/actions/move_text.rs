//! `move` with `heading` or `merge`: text goes to another note. The outcome check moves it.

use notes::{Note, Transfer};
use protocol::calls::{Call, Delete, EditNote, Move};
use protocol::{Error, ErrorKind, Hint, Moved, Result, VaultPath};
use serde_json::json;
use vault::Draft;

use crate::command::{Context, file_destination};
use crate::note_text::{as_text, require_markdown};

pub fn plan(call: &Move, draft: &mut Draft, context: &Context) -> Result<Moved> {
    if call.merge && call.heading.is_some() {
        let why = "\"heading\" splits a note, and \"merge\" joins two.";
        return Err(Error::invalid(why).hint(Hint::SendOneOfThem));
    }
    let from = existing_note(&call.path, draft, context)?;
    // No text is lost, so the caller need not have read it.
    if call.revision.is_some() {
        draft.require_revision(&from, call.revision.as_deref())?;
    }
    let to = match &call.heading {
        Some(heading) => {
            context.require_action(EditNote::NAME)?;
            new_note(call, &from, heading, draft)?
        }
        None => {
            context.require_action(Delete::NAME)?;
            existing_note(&call.destination, draft, context)?
        }
    };
    if to == from {
        let why = format!("\"{from}\" can't be merged into itself.");
        return Err(Error::invalid(why).hint(Hint::ChooseAnotherDestination));
    }
    draft.transfer(Transfer {
        from,
        to: to.clone(),
        heading: call.heading.clone(),
    })?;
    Ok(Moved {
        revision: Some(draft.revision(&to)?),
        path: to,
        // The outcome check counts them.
        referrers: 0,
    })
}

fn existing_note(path: &VaultPath, draft: &mut Draft, context: &Context) -> Result<VaultPath> {
    let named = context.note_to_change(draft, path)?;
    let path = draft.existing(&named)?.path;
    require_markdown(&path)?;
    as_text(&path, &draft.read(&path)?)?;
    Ok(path)
}

/// Makes the note empty. If `destination` is a folder, the heading gives the note its name.
fn new_note(call: &Move, from: &VaultPath, heading: &str, draft: &mut Draft) -> Result<VaultPath> {
    let content = draft.read(from)?;
    let text = as_text(from, &content)?;
    let note = Note::parse(text);
    let is_in_name = |c: char| c.is_alphanumeric() || " -_,'&()".contains(c);
    let name = note
        .heading(text, heading)?
        .text
        .replace(|c| !is_in_name(c), " ");
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let named = from.parent().join(&format!("{name}.md"));
    let path = file_destination(draft, named.as_ref().unwrap_or(from), &call.destination)?;
    require_markdown(&path)?;
    if draft.find(&path)?.is_some_and(|found| found.path != *from) {
        // A split and a merge together add the section to that note.
        let part = path.parent().join(&format!("{} part.md", path.stem()))?;
        let split =
            json!({"action": "move", "path": from, "heading": heading, "destination": part});
        let merge = json!({"action": "move", "path": part, "destination": path, "merge": true});
        let batch = json!({"action": "batch", "actions": [split, merge]});
        let why = format!(
            "\"{path}\" exists, and a split makes a new note. A merge after it adds the text."
        );
        let hint = Hint::SendInstead {
            call: batch.to_string(),
        };
        return Err(ErrorKind::Exists.because(why).hint(hint));
    }
    draft.create(&path, Vec::new())
}
