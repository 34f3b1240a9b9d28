//! `history`: the versions of a file, or one version page by page.

use protocol::calls::{ListVersions, ReadVersion};
use protocol::{ActionEffect, Audience, Error, ReadPage, Result, VaultPath, Versions};
use serde_json::{Map, Value};
use vault::Sight;

use crate::command::{Action, Command, Context, Reader};
use crate::read_page::{PageSize, Window};
use crate::reply_size::Paging;

pub const ACTION: Action = Action::new::<ReadVersion>(Audience::User, ActionEffect::Reads, parse)
    .showing_the_user(Sight::History);

fn parse(fields: Map<String, Value>) -> Result<Command> {
    if fields.contains_key("revision") {
        Command::reader::<ReadVersion>(fields)
    } else {
        Command::reader::<ListVersions>(fields)
    }
}

impl Reader for ListVersions {
    const PAGING: Paging = Paging::Lists(&["versions"]);

    fn read(&self, context: &Context) -> Result<Versions> {
        let Subject { path, is_there } = subject(context, &self.path)?;
        let all = context.history().versions(&path)?;
        if all.is_empty() && !is_there {
            return Err(Error::not_found(&path));
        }
        let page = context.page(self.offset, self.limit)?.beside(&path);
        let (versions, next_offset) = page.cut(all);
        Ok(Versions {
            path,
            versions,
            next_offset,
        })
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the history of {place}")
    }
}

impl Reader for ReadVersion {
    const PAGING: Paging = Paging::Text;

    fn read(&self, context: &Context) -> Result<ReadPage> {
        let path = subject(context, &self.path)?.path;
        let content = context.history().version(&path, self.revision.parse()?)?;
        let size = PageSize::new(self.limit, self.fill)?;
        let window = Window::of_content(&content, self.offset, size)?;
        window.cut(path, self.encoding, size, context.warning_chars())
    }

    fn summary(&self, place: &str) -> String {
        format!("Read the history of {place}")
    }
}

/// The file whose history is asked for. It may have been deleted.
struct Subject {
    path: VaultPath,
    is_there: bool,
}

fn subject(context: &Context, named: &VaultPath) -> Result<Subject> {
    let path = context.note_to_read(named)?;
    match context.view.locate(&path)? {
        Some(found) if found.is_folder() => Err(Error::is_a_folder(&path)),
        Some(found) => Ok(Subject {
            path: found.path,
            is_there: true,
        }),
        None => Ok(Subject {
            path,
            is_there: false,
        }),
    }
}
