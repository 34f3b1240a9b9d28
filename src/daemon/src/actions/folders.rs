//! `folders`: the folders in one, with what an assistant may do in each. It works while the tool is off, so that the
//! user can choose what to hide first.

use protocol::{Audience, Entries, FolderEntry, Page, Result, VaultPath};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::{Entry, Share, literal_pattern};

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<Folders>("folders", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct Folders {
    #[serde(default)]
    path: VaultPath,
    assistant: Option<String>,
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Admin for Folders {
    type Reply = Entries<FolderEntry>;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let principal = self
            .assistant
            .as_ref()
            .map(|name| context.service.assistants.named(name))
            .transpose()?;
        let share = Share::of(&principal.unwrap_or_default(), Some(&context.host.name))?;
        let vault = context.host.source.open()?;
        let describe = |Entry { path, .. }| FolderEntry {
            pattern: literal_pattern(&path, true),
            has_folders: vault
                .list(&path)
                .is_ok_and(|mut inside| inside.any(|entry| entry.is_folder())),
            sees: share.as_ref().is_none_or(|share| share.shows(&path, true)),
            changes: share
                .as_ref()
                .is_none_or(|share| share.lets_change(&path, true)),
            path,
        };
        let folders = vault.list(&self.path)?.filter(Entry::is_folder);
        Ok(Page::new(self.offset, self.limit)?
            .cut_with(folders, |entry| Some(describe(entry)))
            .into())
    }
}
