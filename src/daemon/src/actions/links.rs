//! `links`: the links of one file, or those that lead to it.

use protocol::{Audience, Links, Result};
use schemars::JsonSchema;
use search::Direction;
use serde::Deserialize;

use crate::command::{Action, Context, EntryPath, Reader};

pub const ACTION: Action = Action::reader::<ListLinks>("links", Audience::Models, "");

#[derive(Deserialize, JsonSchema)]
struct ListLinks {
    path: EntryPath,
    #[serde(default)]
    direction: Direction,
    #[serde(default)]
    count: bool,
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Reader for ListLinks {
    type Reply = Links;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let path = context.scope_to_read(&self.path)?;
        context.searcher().links(
            &path,
            self.direction,
            context.paging(self.offset, self.limit, self.count)?,
        )
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the links of {place}")
    }
}
