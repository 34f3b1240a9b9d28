//! `undo`: takes back a run, what the caller has just changed, or only its latest change.

use protocol::calls::Undo;
use protocol::{Audience, ErrorKind, Hint, Result, Undone};
use vault::{Draft, Sight};

use crate::command::{Action, Context, Planner};

pub const ACTION: Action = Action::undoer::<Undo>(Audience::Models)
    .described("last: one change")
    .showing_the_user(Sight::History);

impl Planner for Undo {
    // The files that need attention get room first.
    const CUT_LISTS: &[&str] = &["conflicts", "skipped", "restored", "warnings"];

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Undone> {
        let history = context.history();
        let paths = self.paths.as_deref();
        let vault = context.view.id();
        let commits = match &self.run {
            Some(run) => context.commits_of(run)?,
            None if self.last => history.own_commits(&context.recent.all(vault))?,
            None => latest_series(context)?,
        };
        let conflicts = if self.last {
            history.plan_undo_of_last(draft, &commits, paths)?
        } else {
            history.plan_undo(draft, &commits, paths)?
        };
        Ok(Undone {
            // The commit fills this in, because the user may leave files out.
            restored: Vec::new(),
            conflicts,
        })
    }
}

/// What the checkpoints still hold of the caller's changes since it last paused.
fn latest_series(context: &Context) -> Result<Vec<i64>> {
    let series = context.recent.latest_series(context.view.id());
    if series.is_empty() {
        return Err(ErrorKind::NotFound
            .because("you have changed nothing lately.")
            .hint(Hint::NameRun));
    }
    let kept = context.history().still_kept(&series)?;
    if kept.is_empty() {
        return Err(ErrorKind::NotFound
            .because("the checkpoints of your latest changes are no longer kept."));
    }
    let dropped = series.len() - kept.len();
    if dropped > 0 {
        context.warn([format!(
            "{dropped} of your {} changes stay: their checkpoints are no longer kept.",
            series.len()
        )]);
    }
    Ok(kept)
}
