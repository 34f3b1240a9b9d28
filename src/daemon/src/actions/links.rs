//! `links`: the links of one file, or those that lead to it.

use protocol::calls::ListLinks;
use protocol::{Audience, Links, Result};

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<ListLinks>(Audience::Models);

impl Reader for ListLinks {
    const PAGING: Paging = Paging::Lists(&["links"]);

    fn read(&self, context: &Context) -> Result<Links> {
        let path = context.scope_to_read(&self.path)?;
        let paging = context.paging(self.offset, self.limit, self.count)?;
        context.searcher().links(&path, self.direction, paging)
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the links of {place}")
    }
}
