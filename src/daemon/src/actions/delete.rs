//! `delete`: puts a file in the trash, or removes an empty folder.

use protocol::calls::Delete;
use protocol::{Audience, Deleted, Result};
use vault::Draft;

use crate::command::{Action, Context, Planner};

pub const ACTION: Action = Action::planner::<Delete>(Audience::Models)
    .by_query::<Delete>()
    .showing_as_needed(&["revision"]);

impl Planner for Delete {
    fn plan(&self, draft: &mut Draft, _: &Context) -> Result<Deleted> {
        let found = draft.existing(&self.path)?;
        let trash_id = if found.is_folder {
            draft.remove_folder(&found.path, false)?;
            None
        } else {
            draft.require_revision(&found.path, self.revision.as_deref())?;
            Some(draft.trash(&found.path)?)
        };
        Ok(Deleted {
            path: found.path,
            trash_id,
        })
    }
}
