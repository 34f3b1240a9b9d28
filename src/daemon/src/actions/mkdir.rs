//! `mkdir`: makes a folder, unless it is there.

use protocol::calls::MakeFolder;
use protocol::{Audience, FolderMade, Result};
use vault::Draft;

use crate::command::{Action, Context, Planner};

pub const ACTION: Action = Action::planner::<MakeFolder>(Audience::Models);

impl Planner for MakeFolder {
    fn plan(&self, draft: &mut Draft, _: &Context) -> Result<FolderMade> {
        let path = draft.make_folder(&self.path, None, false)?;
        Ok(FolderMade { path })
    }
}
