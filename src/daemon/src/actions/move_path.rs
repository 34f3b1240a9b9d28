//! `move`: a file or a folder. The outcome check takes its links along.

use protocol::{Audience, Error, Result, Revision, VaultPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault::{Draft, Handling};

use crate::command::{Action, Context, EntryPath, Planner, Updates, file_destination};

pub const ACTION: Action = Action::planner::<Move>("move", Audience::Models, "");

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Move {
    path: EntryPath,
    destination: EntryPath,
    revision: Option<String>,
    update_links: Option<bool>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct Moved {
    path: VaultPath,
    /// A folder has none.
    revision: Option<Revision>,
    /// The outcome check fills these in.
    referrers: usize,
    #[serde(flatten)]
    updates: Option<Updates>,
}

impl Planner for Move {
    type Reply = Moved;

    fn plan(&self, draft: &mut Draft, _: &Context) -> Result<Self::Reply> {
        let found = draft.existing(&self.path)?;
        let updates_links = self.update_links.unwrap_or(true);
        if !updates_links {
            draft.handle_as(Handling::LeaveLinks);
        }
        let updates = updates_links.then(Updates::default);
        if found.is_folder && !updates_links {
            let why = format!(
                "\"{}\" is a folder. To move it, leave \"updateLinks\" out.",
                found.path
            );
            return Err(Error::invalid(why));
        }
        if found.is_folder {
            let path = draft.move_folder(&found.path, &self.destination)?;
            return Ok(Moved {
                path,
                revision: None,
                referrers: 0,
                updates,
            });
        }
        draft.require_revision(&found.path, self.revision.as_deref())?;
        let destination = file_destination(draft, &found.path, &self.destination)?;
        let path = draft.move_file(&found.path, &destination)?;
        Ok(Moved {
            revision: Some(draft.revision(&path)?),
            path,
            referrers: 0,
            updates,
        })
    }
}
