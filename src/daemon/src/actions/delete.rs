//! `delete`: puts a file in the trash, or removes an empty folder.

use protocol::{Audience, Result, VaultPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault::Draft;

use crate::command::{Action, Context, EntryPath, Planner};

pub const ACTION: Action = Action::planner::<Delete>("delete", Audience::Models, "");

#[derive(Deserialize, JsonSchema)]
struct Delete {
    path: EntryPath,
    revision: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Deleted {
    path: VaultPath,
    /// Null for a folder.
    trash_id: Option<String>,
}

impl Planner for Delete {
    type Reply = Deleted;

    fn plan(&self, draft: &mut Draft, _: &Context) -> Result<Self::Reply> {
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
