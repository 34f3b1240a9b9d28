//! `changes`: the files that a run has changed.

use protocol::{Audience, Result, RunChanges};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::{Detail, Sight};

use crate::command::{Action, Context, Reader};

pub const ACTION: Action =
    Action::reader::<Changes>("changes", Audience::Models, "").showing_the_user(Sight::History);

#[derive(Deserialize, JsonSchema)]
struct Changes {
    run: String,
    offset: Option<u64>,
    limit: Option<u64>,
}

impl Reader for Changes {
    type Reply = RunChanges;

    fn read(&self, context: &Context) -> Result<Self::Reply> {
        let page = context.page(self.offset, self.limit)?;
        let history = context.history();
        let chains = history.visible_changes(&context.commits_of(&self.run)?)?;
        let mut previewer = history.previewer(Detail::Short);
        let (files, next_offset) =
            page.cut_with(&chains, |chain| Some(previewer.file(chain).change));
        Ok(RunChanges { files, next_offset })
    }

    fn summary(&self, _: &str) -> String {
        "List what a run changed".to_owned()
    }
}
