//! `describe_changes`: what some changes did, whichever runs they are from.

use protocol::calls::DescribeChanges;
use protocol::{Audience, ChangeOutline, DescribedChanges, Result};
use vault::{Detail, History, Sight};

use super::undo_changes::kept_changes;
use crate::command::{Action, Admin, Admitted};

pub const ACTION: Action = Action::admin::<DescribeChanges>(Audience::User);

impl Admin for DescribeChanges {
    fn run(&self, admitted: &Admitted) -> Result<DescribedChanges> {
        let vault = admitted.host.open_if_answering()?;
        let view = vault.users_view(Sight::History);
        let checkpoints = &admitted.service.hosting.checkpoints;
        let history = History::new(checkpoints, &view, &admitted.caller.principal.id);
        let commits = kept_changes(&history, &self.changes)?;
        let undone = history.undone_among(&commits)?;
        let chains = history.visible_changes(&commits)?;

        let mut files = Vec::new();
        if !self.brief {
            let mut previewer = history.previewer(Detail::Full);
            files.extend(chains.iter().map(|chain| previewer.file(chain)));
        }
        let mut each = Vec::new();
        if self.each {
            for change in &commits {
                each.push(ChangeOutline {
                    change: *change,
                    meaning: history.summary(&[*change])?,
                    undone: undone.contains(change),
                });
            }
        }
        let paths_of = |is_unseen: bool| {
            let fitting = chains.iter().filter(|chain| chain.is_unseen == is_unseen);
            fitting.map(|chain| chain.path().clone()).collect()
        };
        Ok(DescribedChanges {
            meaning: history.summary(&commits)?,
            undone: undone.len() == commits.len(),
            paths: paths_of(false),
            unseen: paths_of(true),
            files,
            each,
        })
    }
}
