//! `rename_heading`: renames a heading. The outcome check takes its links along.

use protocol::calls::{EditNote, RenameHeading};
use protocol::{Audience, Result, Written};
use vault::Draft;

use crate::command::{Action, Context, Planner};
use crate::note_text::{as_text, require_markdown};

pub const ACTION: Action = Action::planner::<RenameHeading>(Audience::Models)
    .off_with::<EditNote>()
    .showing_as_needed(&["revision"]);

impl Planner for RenameHeading {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Written> {
        let named = context.note_to_change(draft, &self.path)?;
        let path = draft.existing(&named)?.path;
        require_markdown(&path)?;
        let old = draft.read(&path)?;
        draft.require_revision(&path, self.revision.as_deref())?;
        let text = notes::rename_heading(as_text(&path, &old)?, &self.heading, &self.to)?;
        let bytes = text.len();
        let revision = draft.replace(&path, text.into_bytes())?;
        Ok(Written {
            path,
            revision,
            bytes,
        })
    }

    fn always_tells_updates(&self) -> bool {
        true
    }
}
