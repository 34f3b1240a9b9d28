//! `runs`: past runs with their diffs.

use protocol::{Audience, Error, Page, Result, RunEntry, Runs};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::{Detail, History, RunFilter, Sight, StoredRun, summary_of};

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<ListRuns>("runs", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ListRuns {
    run: Option<String>,
    /// Lists only the runs whose id starts with this.
    id_prefix: Option<String>,
    offset: Option<u64>,
    limit: Option<u64>,
}

const FILES_IN_A_LISTING: usize = 5;

/// While the vault is out of reach, so are its rules, and the runs come without their files.
impl Admin for ListRuns {
    type Reply = Runs;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let page = Page::new(self.offset, self.limit)?;
        let vault = context.host.open_if_answering().ok();
        let checkpoints = &context.service.hosting.checkpoints;
        let id = vault.as_ref().map(|vault| vault.id());
        let view = vault.as_ref().map(|vault| vault.users_view(Sight::History));
        let history = view
            .as_ref()
            .map(|view| History::new(checkpoints, view, &context.caller.principal.id));
        let entry = |run, detail| entry(run, &context.host.name, history.as_ref(), detail);
        if let Some(run) = &self.run {
            let run = checkpoints
                .run(run)?
                .filter(|run| id.is_none_or(|id| run.vault == id));
            return Ok(Runs {
                runs: vec![entry(run.ok_or_else(Error::no_such_run)?, Detail::Full)?],
                next_offset: None,
            });
        }
        let filter = RunFilter {
            vault: id,
            vault_name: &context.host.name,
            id_prefix: self.id_prefix.as_deref(),
        };
        let mut stored = checkpoints.runs(&filter, page.offset, page.limit + 1)?;
        let next_offset = (stored.len() > page.limit).then(|| page.offset + page.limit);
        stored.truncate(page.limit);
        let mut runs: Vec<RunEntry> = stored
            .into_iter()
            .map(|run| entry(run, Detail::Short))
            .collect::<Result<_>>()?;
        runs.retain(|run| vault.is_none() || run.total_files > 0);
        Ok(Runs { runs, next_offset })
    }
}

fn entry(
    run: StoredRun,
    vault: &str,
    history: Option<&History>,
    detail: Detail,
) -> Result<RunEntry> {
    let mut chains = Vec::new();
    let mut files = Vec::new();
    if let Some(history) = history {
        chains = history.visible_changes(&history.commits_of(&run.id)?.unwrap_or_default())?;
        let shown = if detail == Detail::Short {
            FILES_IN_A_LISTING
        } else {
            usize::MAX
        };
        let mut previewer = history.previewer(detail);
        files.extend(chains.iter().take(shown).map(|chain| previewer.file(chain)));
    }
    let StoredRun {
        id,
        title,
        program,
        assistant,
        started_at,
        changed_at,
        is_undo,
        kept,
        undone,
        ..
    } = run;
    let title = match (title.is_empty() && !chains.is_empty(), is_undo) {
        (true, true) => format!("Undo: {}", summary_of(&chains)),
        (true, false) => summary_of(&chains),
        (false, true) => "Undo".to_owned(),
        (false, false) => title,
    };
    Ok(RunEntry {
        run: id,
        title,
        total_files: chains.len(),
        assistant: assistant.name,
        vault: vault.to_owned(),
        files,
        program,
        started_at,
        changed_at,
        order: run.last_commit,
        kept,
        undone,
        is_undo,
    })
}
