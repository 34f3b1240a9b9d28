//! `restore`: takes a file out of the trash.

use protocol::calls::Restore;
use protocol::{Audience, Error, Restored, Result};
use vault::{Draft, Handling};

use crate::command::{Action, Context, Planner, file_destination};

pub const ACTION: Action = Action::planner::<Restore>(Audience::Models);

impl Planner for Restore {
    fn plan(&self, draft: &mut Draft, _: &Context) -> Result<Restored> {
        draft.handle_as(Handling::AsGiven);
        let recorded = draft
            .recorded_path(&self.trash_id)?
            .ok_or_else(Error::not_in_trash)?;
        let destination = match &self.destination {
            Some(named) => Some(file_destination(draft, &recorded, named)?),
            None => None,
        };
        let path = draft.restore(&self.trash_id, destination.as_ref())?;
        let revision = draft.revision(&path)?;
        Ok(Restored { path, revision })
    }
}
