//! Beginning, ending and reviewing runs, and withdrawing open requests.

use consent::{Run, Scope, new_plan_folder};
use protocol::calls::{BeginRun, Cancel, EndRun, Keep, ListRuns};
use protocol::{
    Audience, Cancelled, ChangedPart, Error, Page, Result, RunBegun, RunEnded, RunEntry, RunKept,
    Runs, Summary, limits, text,
};
use vault::{Detail, History, RunFilter, RunLabel, Sight, StoredRun};

use crate::command::{Action, Admin, Admitted};

const FILES_IN_A_LISTING: usize = 5;

pub const BEGIN_RUN: Action = Action::admin::<BeginRun>(Audience::Models)
    .described("groups the calls that carry its run")
    .with_hints(&[("mode", "Limits a run")])
    .not_listing(&["mode", "pathScope"])
    .limiting(&[("title", limits::LABEL_BYTES)]);

impl Admin for BeginRun {
    fn run(&self, admitted: &Admitted) -> Result<RunBegun> {
        let service = admitted.service;
        let vault = admitted.host.source.open()?;

        // A run that is begun within another run is never wider than the outer run.
        let outer = match &admitted.run {
            Some(run) => run.scope.clone(),
            None => Scope::default(),
        };
        let mut scope = outer.narrowed_to(self.mode.unwrap_or_default());
        if !self.path_scope.is_empty() {
            scope = scope.narrowed_to_paths(&self.path_scope)?;
        }
        let plan_folder = new_plan_folder(admitted.now.date())?;
        scope.plan_folder = Some(plan_folder.clone());

        let title = text::printable_line(self.title.as_deref().unwrap_or_default());
        let label = RunLabel {
            title: title.clone(),
            ..admitted.new_run_label()?
        };
        let run = Run {
            id: label.id.clone(),
            title,
            scope,
            assistant: label.assistant.clone(),
            vault: label.vault_name.clone(),
        };
        service
            .broker
            .begin_run(run, admitted.caller.connection.clone());
        service.end_grants_of_ended_runs();
        // A run can still read while the checkpoints can't be saved.
        let _ = service.hosting.checkpoints.note_run(vault.id(), &label);
        Ok(RunBegun {
            run: label.id,
            plan_folder,
        })
    }
}

pub const END_RUN: Action = Action::admin::<EndRun>(Audience::Models);

impl Admin for EndRun {
    fn run(&self, admitted: &Admitted) -> Result<RunEnded> {
        let service = admitted.service;
        let caller = &admitted.caller.principal.id;
        let run = service.broker.act_in(&self.run, caller)?.id;
        service.broker.end_where(|open| open.id == run, |_| false);
        service.end_grants_of_ended_runs();
        Ok(RunEnded { run, ended: true })
    }
}

pub const CANCEL: Action = Action::admin::<Cancel>(Audience::Models)
    .described("withdraw what waits")
    .targeting_request_id();

impl Admin for Cancel {
    fn run(&self, admitted: &Admitted) -> Result<Cancelled> {
        let withdrawn = admitted.service.broker.cancel(admitted.call);
        Ok(Cancelled { withdrawn })
    }
}

pub const KEEP: Action = Action::admin::<Keep>(Audience::User);

impl Admin for Keep {
    fn run(&self, admitted: &Admitted) -> Result<RunKept> {
        let checkpoints = &admitted.service.hosting.checkpoints;
        let stored = checkpoints.run(&self.run)?.ok_or_else(Error::no_such_run)?;
        checkpoints.keep(&stored.id)?;
        admitted.service.changed(ChangedPart::Vault);
        Ok(RunKept {
            run: stored.id,
            kept: true,
        })
    }
}

pub const RUNS: Action = Action::admin::<ListRuns>(Audience::User);

impl Admin for ListRuns {
    fn run(&self, admitted: &Admitted) -> Result<Runs> {
        let page = Page::new(self.offset, self.limit)?;
        let checkpoints = &admitted.service.hosting.checkpoints;
        let vault_name = &admitted.host.name;
        // While the vault is out of reach, its rules are too, and the runs come without files.
        let vault = admitted.host.open_if_answering().ok();
        let vault_id = vault.as_ref().map(|vault| vault.id());
        let view = vault.as_ref().map(|vault| vault.users_view(Sight::History));
        let history = view
            .as_ref()
            .map(|view| History::new(checkpoints, view, &admitted.caller.principal.id));

        if let Some(id) = &self.run {
            let stored = checkpoints.run(id)?.ok_or_else(Error::no_such_run)?;
            if vault_id.is_some_and(|vault_id| stored.vault != vault_id) {
                return Err(Error::no_such_run());
            }
            return Ok(Runs {
                runs: vec![run_entry(
                    stored,
                    vault_name,
                    history.as_ref(),
                    Detail::Full,
                )?],
                next_offset: None,
            });
        }

        let filter = RunFilter {
            vault: vault_id,
            vault_name,
            id_prefix: self.id_prefix.as_deref(),
        };
        // One run beyond the page tells whether another page follows.
        let mut stored_runs = checkpoints.runs(&filter, page.offset, page.limit + 1)?;
        let mut next_offset = None;
        if stored_runs.len() > page.limit {
            next_offset = Some(page.offset + page.limit);
            stored_runs.truncate(page.limit);
        }
        let mut runs = Vec::new();
        for stored in stored_runs {
            let entry = run_entry(stored, vault_name, history.as_ref(), Detail::Short)?;
            if vault.is_none() || entry.total_files > 0 {
                runs.push(entry);
            }
        }
        Ok(Runs { runs, next_offset })
    }
}

fn run_entry(
    run: StoredRun,
    vault_name: &str,
    history: Option<&History>,
    detail: Detail,
) -> Result<RunEntry> {
    let mut chains = Vec::new();
    let mut files = Vec::new();
    let mut commits = Vec::new();
    let mut meaning = None;
    if let Some(history) = history {
        commits = history.commits_of(&run.id)?.unwrap_or_default();
        meaning = Some(history.summary(&commits)?);
        chains = history.visible_changes(&commits)?;
        let shown = if detail == Detail::Short {
            FILES_IN_A_LISTING
        } else {
            chains.len()
        };
        let mut previewer = history.previewer(detail);
        files.extend(chains.iter().take(shown).map(|chain| previewer.file(chain)));
    }
    Ok(RunEntry {
        title: title_of(&run, meaning.as_ref()),
        meaning,
        total_changes: commits.len(),
        run: run.id,
        total_files: chains.len(),
        assistant: run.assistant.name,
        vault: vault_name.to_owned(),
        files,
        program: run.program,
        started_at: run.started_at,
        changed_at: run.changed_at,
        order: run.last_commit,
        kept: run.kept,
        undone: run.undone,
        is_undo: run.is_undo,
    })
}

/// A run without a title is named after what it did.
fn title_of(run: &StoredRun, meaning: Option<&Summary>) -> String {
    match meaning {
        Some(meaning) if run.title.is_empty() && !meaning.parts.is_empty() => meaning.to_string(),
        _ if run.is_undo => "Undo".to_owned(),
        _ => run.title.clone(),
    }
}
