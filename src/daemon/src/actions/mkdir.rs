//! `mkdir`: makes a folder, unless it is there.

use protocol::{Audience, Result, VaultPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault::Draft;

use crate::command::{Action, Context, EntryPath, Planner};

pub const ACTION: Action = Action::planner::<MakeFolder>("mkdir", Audience::Models, "");

#[derive(Deserialize, JsonSchema)]
struct MakeFolder {
    path: EntryPath,
}

#[derive(Serialize)]
struct Made {
    path: VaultPath,
}

impl Planner for MakeFolder {
    type Reply = Made;

    fn plan(&self, draft: &mut Draft, _: &Context) -> Result<Self::Reply> {
        Ok(Made {
            path: draft.make_folder(&self.path, None, false)?,
        })
    }
}
