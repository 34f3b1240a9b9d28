//! `related`: the notes most like one note.

use protocol::{Audience, Matches, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Context, EntryPath, Reader};

pub const ACTION: Action =
    Action::reader::<Related>("related", Audience::Models, "").off_with("search");

#[derive(Deserialize, JsonSchema)]
struct Related {
    path: EntryPath,
    #[serde(default)]
    count: bool,
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Reader for Related {
    type Reply = Matches;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let path = context.scope_to_read(&self.path)?;
        context
            .searcher()
            .related(&path, context.paging(self.offset, self.limit, self.count)?)
    }

    fn summary(&self, place: &str) -> String {
        format!("Find the notes most like {place}")
    }
}
