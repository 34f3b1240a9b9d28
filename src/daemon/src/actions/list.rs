//! `list`: the entries of one folder.

use jiff::Timestamp;
use protocol::calls::List;
use protocol::{Audience, Entries, EntryKind, ListEntry, Result};
use vault::{Entry, View};

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::reader::<List>(Audience::Models).not_listing(&["revisions"]);

impl Reader for List {
    const PAGING: Paging = Paging::Lists(&["entries"]);

    fn read(&self, context: &Context) -> Result<Entries<ListEntry>> {
        let page = context.page(self.offset, self.limit)?;
        let listing = context.view.list(&self.path)?;
        let entries = page.cut_with(listing, |entry| {
            Some(describe(&context.view, entry, self.revisions))
        });
        Ok(entries.into())
    }

    fn summary(&self, place: &str) -> String {
        format!("List {place}")
    }
}

fn describe(view: &View, entry: Entry, with_revision: bool) -> ListEntry {
    let mut described = ListEntry {
        name: entry.path.name().to_owned(),
        path: entry.path.clone(),
        kind: EntryKind::Folder,
        bytes: 0,
        modified: None,
        revision: None,
    };
    if entry.is_folder() {
        return described;
    }
    described.kind = EntryKind::File;
    described.bytes = entry.stamp.bytes;
    described.modified = Timestamp::from_nanosecond(entry.stamp.modified).ok();
    // One unreadable file doesn't stop the listing.
    if with_revision
        && let Ok(file) = view.open_file(&entry.path)
        && let Ok(digest) = view.digest(&file)
    {
        described.revision = Some(digest.revision);
    }
    described
}
