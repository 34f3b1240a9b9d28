//! `history`: the versions of a file, or one of them page by page.

use protocol::{Audience, Encoding, Error, Page, ReadPage, Result, VaultPath, Versions};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault::Sight;

use crate::command::{Action, Context, FilePath, Reader};
use crate::read_page::page_of;

pub const ACTION: Action =
    Action::reader::<History>("history", Audience::User, "").showing_the_user(Sight::History);

#[derive(Deserialize, JsonSchema)]
struct History {
    path: FilePath,
    revision: Option<String>,
    #[serde(default)]
    fill: bool,
    offset: Option<u64>,
    limit: Option<u64>,
    #[serde(default)]
    encoding: Encoding,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reply {
    Versions(Versions),
    Content(ReadPage),
}

impl Reader for History {
    type Reply = Reply;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let path = context.note_to_read(&self.path)?;
        let found = context.view.locate(&path)?;
        if found.as_ref().is_some_and(|found| found.is_folder()) {
            return Err(Error::is_a_folder(&path));
        }
        let is_there = found.is_some();
        let path = found.map_or(path, |found| found.path);
        let Some(revision) = &self.revision else {
            return self.list(path, is_there, context).map(Reply::Versions);
        };
        let content = context.history().version(&path, revision.parse()?)?;
        let limit = Some(Page::read_limit(self.limit)?).filter(|_| !self.fill);
        page_of(path, &content, self.offset, limit, self.encoding, context).map(Reply::Content)
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the history of {place}")
    }
}

impl History {
    fn list(&self, path: VaultPath, is_there: bool, context: &Context) -> Result<Versions> {
        let all = context.history().versions(&path)?;
        if all.is_empty() && !is_there {
            return Err(Error::not_found(&path));
        }
        let (versions, next_offset) = context
            .page(self.offset, self.limit)?
            .beside(&path)
            .cut(all);
        Ok(Versions {
            path,
            versions,
            next_offset,
        })
    }
}
