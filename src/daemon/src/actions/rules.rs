//! `rules`: what is hidden or protected from every assistant, and why.

use protocol::{Audience, Entries, Page, Restricted, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<ListRules>("rules", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct ListRules {
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Admin for ListRules {
    type Reply = Entries<Restricted>;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        Ok(Page::new(self.offset, self.limit)?
            .cut(context.host.source.open()?.restricted())
            .into())
    }
}
