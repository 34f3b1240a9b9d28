//! `related`: the notes most like one note.

use protocol::calls::{Related, Search};
use protocol::{Audience, Matches, Result};

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<Related>(Audience::Models).off_with::<Search>();

impl Reader for Related {
    const PAGING: Paging = Paging::Lists(&["matches"]);

    fn read(&self, context: &Context) -> Result<Matches> {
        let path = context.scope_to_read(&self.path)?;
        let paging = context.paging(self.offset, self.limit, self.count)?;
        context.searcher().related(&path, paging)
    }

    fn summary(&self, place: &str) -> String {
        format!("Find the notes most like {place}")
    }
}
