//! `properties`: the properties in use, with their types and counts.

use protocol::{Audience, Properties, Result, VaultPath};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Context, Reader};

pub const ACTION: Action =
    Action::reader::<ListProperties>("properties", Audience::Models, "").off_with("search");

#[derive(Deserialize, JsonSchema)]
struct ListProperties {
    #[serde(default)]
    path: VaultPath,
    #[serde(default)]
    count: bool,
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Reader for ListProperties {
    type Reply = Properties;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let scope = context.scope_to_read(&self.path)?;
        context
            .searcher()
            .properties(&scope, context.paging(self.offset, self.limit, self.count)?)
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the properties of {place}")
    }
}
