//! `check`: what is wrong in the vault.

use protocol::{Audience, Findings, Result, VaultPath};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Context, Reader};

pub const ACTION: Action = Action::reader::<Check>("check", Audience::Models, "broken links");

#[derive(Deserialize, JsonSchema)]
struct Check {
    #[serde(default)]
    path: VaultPath,
    #[serde(default)]
    count: bool,
    // Also those that nothing links to.
    #[serde(default)]
    attachments: bool,
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Reader for Check {
    type Reply = Findings;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let scope = context.scope_to_read(&self.path)?;
        context.warn(context.searcher().pdf_warnings(&scope)?);
        context.searcher().check(
            &scope,
            self.attachments,
            context.paging(self.offset, self.limit, self.count)?,
        )
    }

    fn summary(&self, place: &str) -> String {
        format!("Check {place} for broken links")
    }
}
