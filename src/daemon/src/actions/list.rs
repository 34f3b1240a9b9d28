//! `list`: the entries of one folder.

use jiff::Timestamp;
use protocol::{Audience, Entries, EntryKind, ListEntry, Result, VaultPath};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::{Entry, View};

use crate::command::{Action, Context, Reader};

pub const ACTION: Action = Action::reader::<List>("list", Audience::Models, "");

#[derive(Deserialize, JsonSchema)]
struct List {
    #[serde(default)]
    path: VaultPath,
    offset: Option<u64>,
    limit: Option<u64>,
    #[serde(default)]
    revisions: bool,
}

impl Reader for List {
    type Reply = Entries<ListEntry>;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let page = context.page(self.offset, self.limit)?;
        let listing = context.view.list(&self.path)?;
        Ok(page
            .cut_with(listing, |entry| {
                Some(describe(&context.view, entry, self.revisions))
            })
            .into())
    }

    fn summary(&self, place: &str) -> String {
        format!("List {place}")
    }
}

fn describe(view: &View, entry: Entry, with_revision: bool) -> ListEntry {
    let is_file = !entry.is_folder();
    let digest = (is_file && with_revision).then(|| view.digest(&view.open_file(&entry.path)?));
    ListEntry {
        name: entry.path.name().to_owned(),
        kind: if is_file {
            EntryKind::File
        } else {
            EntryKind::Folder
        },
        bytes: if is_file { entry.stamp.bytes } else { 0 },
        modified: Timestamp::from_nanosecond(entry.stamp.modified)
            .ok()
            .filter(|_| is_file),
        // One unreadable file doesn't stop the listing.
        revision: digest.and_then(Result::ok).map(|digest| digest.revision),
        path: entry.path,
    }
}
