//! `memory_search`: the passages that best answer a question.

use protocol::{Audience, ErrorKind, Matches, Result, VaultPath, text};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Context, Reader};

pub const ACTION: Action = Action::reader::<MemorySearch>(
    "memory_search",
    Audience::Models,
    "best passages for a question",
);

#[derive(Deserialize, JsonSchema)]
struct MemorySearch {
    query: String,
    #[serde(default)]
    path: VaultPath,
    /// It changes nothing, since a question has no operators.
    #[serde(rename = "literal")]
    _literal: Option<bool>,
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Reader for MemorySearch {
    type Reply = Matches;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        if !context.principal.has_memory(context.settings) {
            return Err(ErrorKind::Disabled
                .because("memory is off. Use search, or ask the user to turn it on."));
        }
        let scope = context.scope_to_read(&self.path)?;
        context.searcher().memory_search(
            &self.query,
            &scope,
            context.page(self.offset, self.limit)?,
        )
    }

    fn summary(&self, place: &str) -> String {
        format!("Search {place} for \"{}\"", text::shorten(&self.query, 200))
    }
}
