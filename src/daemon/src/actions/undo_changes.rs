//! `undo_changes`: takes back just the named changes, whichever runs they are from.

use protocol::calls::{Undo, UndoChanges};
use protocol::{Audience, Error, ErrorKind, Result, Undone};
use vault::{Draft, History, Sight};

use crate::command::{Action, Context, Planner};

const MOST_CHANGES: usize = 10_000;

pub const ACTION: Action =
    Action::undoer::<UndoChanges>(Audience::User).showing_the_user(Sight::History);

impl Planner for UndoChanges {
    const CUT_LISTS: &[&str] = <Undo as Planner>::CUT_LISTS;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Undone> {
        let history = context.history();
        let commits = kept_changes(&history, &self.changes)?;
        if commits.is_empty() {
            return Err(ErrorKind::NotFound.because("the checkpoints have none of these changes."));
        }
        if self
            .changes
            .iter()
            .any(|change| commits.binary_search(change).is_err())
        {
            context
                .warn(["Some of these changes stay: the checkpoints don't have them.".to_owned()]);
        }
        Ok(Undone {
            conflicts: history.plan_undo(draft, &commits, None)?,
            // The commit fills this in.
            restored: Vec::new(),
        })
    }
}

/// Those of `changes` that the checkpoints have for this vault, oldest first.
pub fn kept_changes(history: &History, changes: &[i64]) -> Result<Vec<i64>> {
    if changes.len() > MOST_CHANGES {
        return Err(Error::invalid("\"changes\" takes at most 10,000 numbers."));
    }
    history.commits_among(changes)
}
