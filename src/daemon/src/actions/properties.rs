//! `properties`: the properties in use, with their types and counts.

use protocol::calls::{ListProperties, Search};
use protocol::{Audience, Properties, Result};

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<ListProperties>(Audience::Models).off_with::<Search>();

impl Reader for ListProperties {
    const PAGING: Paging = Paging::Lists(&["properties"]);

    fn read(&self, context: &Context) -> Result<Properties> {
        let scope = context.scope_to_read(&self.path)?;
        let paging = context.paging(self.offset, self.limit, self.count)?;
        context.searcher().properties(&scope, paging)
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the properties of {place}")
    }
}
