//! `rename_tag`: renames a tag, and those nested in it, in all visible files. The outcome check does the work.

use notes::TagRename;
use protocol::{Audience, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Draft;

use crate::command::{Action, Context, Planner, Updates};

pub const ACTION: Action =
    Action::planner::<RenameTag>("rename_tag", Audience::Models, "").off_with("edit");

#[derive(Deserialize, JsonSchema)]
struct RenameTag {
    tag: String,
    to: String,
}

impl Planner for RenameTag {
    type Reply = Updates;

    fn plan(&self, draft: &mut Draft, _: &Context) -> Result<Self::Reply> {
        draft.rename_tag(TagRename::new(&self.tag, &self.to)?);
        Ok(Updates::default())
    }
}
