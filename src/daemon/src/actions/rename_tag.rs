//! `rename_tag`: renames a tag, and the tags nested in it, in all visible files. The outcome check
//! does the work.

use notes::TagRename;
use protocol::calls::{EditNote, RenameTag};
use protocol::{Audience, Result, TagRenamed};
use vault::Draft;

use crate::command::{Action, Context, Planner};

pub const ACTION: Action = Action::planner::<RenameTag>(Audience::Models).off_with::<EditNote>();

impl Planner for RenameTag {
    fn plan(&self, draft: &mut Draft, _: &Context) -> Result<TagRenamed> {
        draft.rename_tag(TagRename::new(&self.tag, &self.to)?);
        Ok(TagRenamed {})
    }

    fn always_tells_updates(&self) -> bool {
        true
    }
}
