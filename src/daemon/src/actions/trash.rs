//! `trash`: the deleted files.

use protocol::{Audience, Entries, Result, TrashEntry};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Context, Reader};

pub const ACTION: Action = Action::reader::<Trash>("trash", Audience::Models, "deleted files");

#[derive(Deserialize, JsonSchema)]
struct Trash {
    offset: Option<u64>,
    limit: Option<u64>,
}

const SAMPLE_ID: &str = "0123456789abcdef01234567";

impl Reader for Trash {
    type Reply = Entries<TrashEntry>;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let mut unreadable = Vec::new();
        let entries = context
            .view
            .trash()
            .entries()?
            .filter_map(|entry| entry.map_err(|id| unreadable.push(id)).ok());
        let page = context
            .page(self.offset, self.limit)?
            .beside(&warning(usize::MAX, SAMPLE_ID))
            .cut(entries);
        context.warn(unreadable.first().map(|id| warning(unreadable.len(), id)));
        Ok(page.into())
    }

    fn summary(&self, _: &str) -> String {
        "List the trash".to_owned()
    }
}

fn warning(count: usize, first_id: &str) -> String {
    format!(
        "{count} trash record(s) can't be read, and are left out. The user finds the newest one's file in \
         .trash/jarvis/{first_id}."
    )
}
