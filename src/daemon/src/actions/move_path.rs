//! `move`: a file or a folder. The outcome check takes its links along.

use protocol::calls::Move;
use protocol::{Audience, Error, Hint, Moved, Result};
use vault::{Draft, Handling};

use super::move_text;
use crate::command::{Action, Context, Planner, file_destination};

pub const ACTION: Action = Action::planner::<Move>(Audience::Models)
    .by_query::<Move>()
    .showing_as_needed(&["revision"])
    .described("file or folder; heading splits it off; merge joins two notes")
    // A strict client sends every field of the schema, and would send `false`.
    .withholding(&["updateLinks"]);

impl Planner for Move {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Moved> {
        if !updates_links(self) {
            draft.handle_as(Handling::LeaveLinks);
        }
        if self.heading.is_some() || self.merge {
            return move_text::plan(self, draft, context);
        }
        let found = draft.existing(&self.path)?;
        if found.is_folder && !updates_links(self) {
            return Err(Error::invalid(format!("\"{}\" is a folder.", found.path))
                .hint(Hint::LeaveUpdateLinksOut));
        }
        let path;
        let mut revision = None;
        if found.is_folder {
            path = draft.move_folder(&found.path, &self.destination)?;
        } else {
            draft.require_revision(&found.path, self.revision.as_deref())?;
            let destination = file_destination(draft, &found.path, &self.destination)?;
            path = draft.move_file(&found.path, &destination)?;
            revision = Some(draft.revision(&path)?);
        }
        Ok(Moved {
            path,
            revision,
            // The outcome check counts them.
            referrers: 0,
        })
    }

    fn always_tells_updates(&self) -> bool {
        updates_links(self)
    }
}

fn updates_links(call: &Move) -> bool {
    call.update_links.unwrap_or(true)
}
