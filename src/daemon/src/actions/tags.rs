//! `tags`: the tags in use, with their counts.

use protocol::{Audience, Result, Tags, VaultPath};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Context, Reader};

pub const ACTION: Action = Action::reader::<ListTags>("tags", Audience::Models, "");

#[derive(Deserialize, JsonSchema)]
struct ListTags {
    #[serde(default)]
    path: VaultPath,
    #[serde(default)]
    count: bool,
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Reader for ListTags {
    type Reply = Tags;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let scope = context.scope_to_read(&self.path)?;
        context
            .searcher()
            .tags(&scope, context.paging(self.offset, self.limit, self.count)?)
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the tags of {place}")
    }
}
