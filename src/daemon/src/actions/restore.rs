//! `restore`: takes a file out of the trash.

use protocol::{Audience, Result, Revision, VaultPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault::{Draft, Handling};

use crate::command::{Action, Context, FilePath, Planner};

pub const ACTION: Action = Action::planner::<Restore>("restore", Audience::Models, "");

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Restore {
    trash_id: String,
    destination: Option<FilePath>,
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
        let path = draft.restore(&self.trash_id, self.destination.as_deref())?;
        Ok(Restored { revision: draft.revision(&path)?, path })
    }
}
