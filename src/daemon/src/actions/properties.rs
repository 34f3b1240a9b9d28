//! `properties`: the properties in use, with their types and counts, or the values of one.

use protocol::calls::{ListProperties, Search};
use protocol::limits::QUERY_BYTES;
use protocol::{Audience, Properties, Result};

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<ListProperties>(Audience::Models)
    .described("name: its values")
    .limiting(&[("name", QUERY_BYTES)])
    .off_with::<Search>();

impl Reader for ListProperties {
    const PAGING: Paging = Paging::Lists(&["properties", "values"]);

    fn read(&self, context: &Context) -> Result<Properties> {
        let scope = context.scope_to_read(&self.path)?;
        let paging = context.paging(self.offset, self.limit, self.count)?;
        match &self.name {
            Some(name) => context.searcher().values(&scope, name, paging),
            None => context.searcher().properties(&scope, paging),
        }
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the properties of {place}")
    }
}
