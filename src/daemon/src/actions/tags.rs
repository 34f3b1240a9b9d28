//! `tags`: the tags in use, with their counts.

use protocol::calls::ListTags;
use protocol::{Audience, Result, Tags};

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<ListTags>(Audience::Models);

impl Reader for ListTags {
    const PAGING: Paging = Paging::Lists(&["tags"]);

    fn read(&self, context: &Context) -> Result<Tags> {
        let scope = context.scope_to_read(&self.path)?;
        let paging = context.paging(self.offset, self.limit, self.count)?;
        context.searcher().tags(&scope, paging)
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the tags of {place}")
    }
}
