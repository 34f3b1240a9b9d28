//! `changes`: the files that a run has changed.

use protocol::calls::ListChanges;
use protocol::{Audience, Result, RunChanges};
use vault::{Detail, Sight};

use crate::command::{Action, Context, Reader};
use crate::reply_size::Paging;

pub const ACTION: Action =
    Action::reader::<ListChanges>(Audience::Models).showing_the_user(Sight::History);

impl Reader for ListChanges {
    const PAGING: Paging = Paging::Lists(&["files"]);

    fn read(&self, context: &Context) -> Result<RunChanges> {
        let page = context.page(self.offset, self.limit)?;
        let history = context.history();
        let commits = context.commits_of(&self.run)?;
        let chains = history.visible_changes(&commits)?;
        let mut previewer = history.previewer(Detail::Short);
        let (files, next_offset) =
            page.cut_with(&chains, |chain| Some(previewer.file(chain).change));
        Ok(RunChanges { files, next_offset })
    }

    fn summary(&self, _: &str) -> String {
        "List what a run changed".to_owned()
    }
}
