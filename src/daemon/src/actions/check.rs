//! `check`: what is wrong in the vault.

use protocol::calls::Check;
use protocol::{Audience, FindingKind, Findings, Result};
use search::{CheckOptions, Pointer};

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<Check>(Audience::Models)
    .described("faults; kind broken_link, orphan, empty, duplicate, unlinked_attachment")
    .not_listing(&["attachments"]);

impl Reader for Check {
    const PAGING: Paging = Paging::Lists(&["findings"]);

    fn read(&self, context: &Context) -> Result<Findings> {
        let kind = self.kind.as_deref().map(FindingKind::named).transpose()?;
        let scope = context.scope_to_read(&self.path)?;
        context.warn(context.searcher().pdf_warnings(&scope)?);
        let paging = context.paging(self.offset, self.limit, self.count)?;
        // A model reads on from an offset, and a person looks for a line.
        let pointer = if context.principal.is_user() {
            Pointer::Line
        } else {
            Pointer::Offset
        };
        context.searcher().check(&CheckOptions {
            scope,
            kind,
            attachments: self.attachments,
            pointer,
            paging,
        })
    }

    fn summary(&self, place: &str) -> String {
        match self.kind.as_deref().map(FindingKind::named) {
            None | Some(Ok(FindingKind::BrokenLink)) => format!("Check {place} for broken links"),
            Some(_) => format!("Check {place} for files to tidy"),
        }
    }
}
