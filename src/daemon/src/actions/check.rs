//! `check`: what is wrong in the vault.

use protocol::calls::Check;
use protocol::{Audience, Findings, Result};
use search::Pointer;

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<Check>(Audience::Models).described("broken links");

impl Reader for Check {
    const PAGING: Paging = Paging::Lists(&["findings"]);

    fn read(&self, context: &Context) -> Result<Findings> {
        let scope = context.scope_to_read(&self.path)?;
        context.warn(context.searcher().pdf_warnings(&scope)?);
        let paging = context.paging(self.offset, self.limit, self.count)?;
        // A model reads on from an offset, and a person looks for a line.
        let pointer = if context.principal.is_user() {
            Pointer::Line
        } else {
            Pointer::Offset
        };
        context
            .searcher()
            .check(&scope, self.attachments, pointer, paging)
    }

    fn summary(&self, place: &str) -> String {
        format!("Check {place} for broken links")
    }
}
