//! `trash`: the deleted files.

use protocol::calls::ListTrash;
use protocol::{Audience, Entries, Result, TrashEntry};

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<ListTrash>(Audience::Models).described("deleted files");

/// As long as a real id. The page leaves room for the longest warning.
const SAMPLE_ID: &str = "0123456789abcdef01234567";

impl Reader for ListTrash {
    const PAGING: Paging = Paging::Lists(&["entries"]);

    fn read(&self, context: &Context) -> Result<Entries<TrashEntry>> {
        let mut unreadable = Vec::new();
        let entries = context
            .view
            .trash()
            .entries()?
            .filter_map(|entry| entry.map_err(|id| unreadable.push(id)).ok());
        let longest_warning = warning(usize::MAX, SAMPLE_ID);
        let page = context
            .page(self.offset, self.limit)?
            .beside(&longest_warning);
        let page = page.cut(entries);
        if let Some(first_id) = unreadable.first() {
            context.warn([warning(unreadable.len(), first_id)]);
        }
        Ok(page.into())
    }

    fn summary(&self, _: &str) -> String {
        "List the trash".to_owned()
    }
}

fn warning(count: usize, first_id: &str) -> String {
    let records = protocol::words::count(count, "trash record");
    format!(
        "{records} can't be read or listed. The user finds the newest one's file in \
     .trash/jarvis/{first_id}."
    )
}
