//! `undo`: takes back a run, what the caller has just changed, or only its latest change.

use protocol::{Audience, ErrorKind, Result, VaultPath};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault::{Draft, Sight};

use crate::command::{Action, Context, Planner};

pub const ACTION: Action = Action::undoer::<Undo>("undo", Audience::Models, "last: one change")
    .showing_the_user(Sight::History);

#[derive(Deserialize, JsonSchema)]
struct Undo {
    run: Option<String>,
    paths: Option<Vec<String>>,
    #[serde(default)]
    last: bool,
}

#[derive(Serialize)]
struct Undone {
    /// Filled in at the commit, since the user may leave files out.
    restored: Vec<VaultPath>,
    conflicts: Vec<VaultPath>,
}

impl Planner for Undo {
    type Reply = Undone;

    fn plan(&self, draft: &mut Draft, context: &Context) -> Result<Self::Reply> {
        let history = context.history();
        let paths = self.paths.as_deref();
        let vault = context.view.id();
        let commits = match &self.run {
            Some(run) => context.commits_of(run)?,
            None if self.last => history.own_commits(&context.recent.all(vault))?,
            None => latest_series(context)?,
        };
        let conflicts = match self.last {
            true => history.plan_undo_of_last(draft, &commits, paths)?,
            false => history.plan_undo(draft, &commits, paths)?,
        };
        Ok(Undone {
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
            .because("you have changed nothing lately. Name the \"run\" to undo."));
    }
    let kept = context.history().still_kept(&series)?;
    if kept.is_empty() {
        return Err(ErrorKind::NotFound
            .because("the checkpoints of your latest changes are no longer kept."));
    }
    let dropped = series.len() - kept.len();
    let warning = format!(
        "{dropped} of your {} changes stay: their checkpoints are no longer kept.",
        series.len()
    );
    context.warn((dropped > 0).then_some(warning));
    Ok(kept)
}
