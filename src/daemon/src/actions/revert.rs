//! `revert`: puts an earlier version of a file back.

use protocol::calls::Revert;
use protocol::{Audience, Error, Result, Written};
use vault::{Draft, Handling, Sight};

use crate::command::{Action, Context, Planner};

pub const ACTION: Action =
    Action::editor::<Revert>(Audience::User).showing_the_user(Sight::History);

impl Planner for Revert {
    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Written> {
        draft.handle_as(Handling::AsGiven);
        let path = context.note_to_change(draft, &self.path)?;
        let revision = self.revision.parse()?;
        let found = draft.find_to_change(&path)?;
        let path = found.as_ref().map_or(path, |found| found.path.clone());
        let content = context.history().version(&path, revision)?;
        let path = match found {
            Some(found) if found.is_folder => return Err(Error::is_a_folder(&found.path)),
            Some(_) => {
                draft.replace(&path, content.to_vec())?;
                path
            }
            None => draft.create(&path, content.to_vec())?,
        };
        Ok(Written {
            path,
            revision,
            bytes: content.len(),
        })
    }
}
