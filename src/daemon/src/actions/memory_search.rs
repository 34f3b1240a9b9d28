//! `memory_search`: the passages that best answer a question.

use protocol::calls::MemorySearch;
use protocol::{Audience, ErrorKind, Hint, Matches, Result, limits, text};
use search::Asked;

use crate::catalog::Advice;
use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<MemorySearch>(Audience::Models)
    .described("best passages for a question")
    .with_advice(Advice::Memory)
    .not_listing(&["literal"])
    .limiting(&[("query", limits::QUERY_BYTES)])
    .needing_memory();

impl Reader for MemorySearch {
    const PAGING: Paging = Paging::Lists(&["matches"]);

    fn read(&self, context: &Context) -> Result<Matches> {
        if !context.principal.has_memory(context.settings) {
            return Err(ErrorKind::Disabled
                .because("memory is off.")
                .hint(Hint::TurnMemoryOn));
        }
        let scope = context.scope_to_read(&self.path)?;
        context.searcher().answer(&Asked {
            question: &self.query,
            scope: &scope,
            since: None,
            page: context.page(self.offset, self.limit)?,
        })
    }

    fn summary(&self, place: &str) -> String {
        format!("Search {place} for \"{}\"", text::shorten(&self.query, 200))
    }
}
