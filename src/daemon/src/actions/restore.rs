//! `restore`: takes a file out of the trash.

use protocol::{Audience, Error, Result, Revision, VaultPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault::{Draft, Handling};

use crate::command::{Action, Context, EntryPath, Planner, file_destination};

pub const ACTION: Action = Action::planner::<Restore>("restore", Audience::Models, "");

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Restore {
    trash_id: String,
    destination: Option<EntryPath>,
}

#[derive(Serialize)]
struct Restored {
    path: VaultPath,
    revision: Revision,
}

impl Planner for Restore {
    type Reply = Restored;

    fn plan(&self, draft: &mut Draft, _: &Context) -> Result<Self::Reply> {
        draft.handle_as(Handling::AsGiven);
        let recorded = draft
            .recorded_path(&self.trash_id)?
            .ok_or_else(Error::not_in_trash)?;
        let destination = self
            .destination
            .as_ref()
            .map(|to| file_destination(draft, &recorded, to))
            .transpose()?;
        let path = draft.restore(&self.trash_id, destination.as_ref())?;
        Ok(Restored {
            revision: draft.revision(&path)?,
            path,
        })
    }
}
