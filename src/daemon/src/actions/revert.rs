//! `revert`: puts an earlier version of a file back.

use protocol::{Audience, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::{Draft, Handling, Sight};

use crate::command::{Action, Context, FilePath, Planner, Written};

pub const ACTION: Action =
    Action::editor::<Revert>("revert", Audience::User, "").showing_the_user(Sight::History);

#[derive(Deserialize, JsonSchema)]
struct Revert {
    path: FilePath,
    /// That of the version to put back. What the file holds now goes into the checkpoints, whatever it is.
    revision: String,
}

impl Planner for Revert {
    type Reply = Written;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply> {
        draft.handle_as(Handling::AsGiven);
        let path = context.note_to_change(draft, &self.path)?;
        let revision = self.revision.parse()?;
        let found = draft.find_to_change(&path)?;
        let content = context
            .history()
            .version(found.as_ref().map_or(&path, |found| &found.path), revision)?;
        let path = match found {
            Some(found) if found.is_folder => return Err(Error::is_a_folder(&found.path)),
            Some(found) => draft
                .replace(&found.path, content.to_vec())
                .map(|_| found.path)?,
            None => draft.create(&path, content.to_vec())?,
        };
        Ok(Written {
            path,
            revision,
            bytes: content.len(),
        })
    }
}
