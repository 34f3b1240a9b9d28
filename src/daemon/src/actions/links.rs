//! `links`: the links of one file, or those that lead to it.

use protocol::calls::{Call, Direction, ListLinks, Read, Search};
use protocol::{Audience, Links, Result};

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<ListLinks>(Audience::Models);

impl Reader for ListLinks {
    const PAGING: Paging = Paging::Lists(&["links"]);

    fn read(&self, context: &Context) -> Result<Links> {
        // With both of these off, the user means the caller to have no text of any note.
        let may_quote = context
            .require_action(Read::NAME)
            .or_else(|_| context.require_action(Search::NAME));
        if self.direction == Direction::Unlinked {
            may_quote.clone()?;
        }
        let path = context.scope_to_read(&self.path)?;
        let paging = context.paging(self.offset, self.limit, self.count)?;
        let mut found = context.searcher().links(&path, self.direction, paging)?;
        if may_quote.is_err() {
            for link in &mut found.links {
                link.line = None;
            }
        }
        Ok(found)
    }

    fn summary(&self, place: &str) -> String {
        match self.direction {
            Direction::Out | Direction::In => format!("Read the links of {place}"),
            Direction::Unlinked => format!("Read the lines that mention {place}"),
        }
    }
}
