//! `begin_run`: groups calls, and may narrow what they can change.

use consent::Run;
use protocol::{Audience, Mode, Result, RunBegun, VaultPath, random_token, text};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::RunLabel;

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<BeginRun>(
    "begin_run",
    Audience::Models,
    "groups the calls that carry its run",
);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct BeginRun {
    title: Option<String>,
    mode: Option<Mode>,
    #[serde(default)]
    path_scope: Vec<String>,
}

/// A run begun within another is never wider than that one.
impl Admin for BeginRun {
    type Reply = RunBegun;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let service = context.service;
        let vault = context.host.source.open()?;
        let outer = context
            .run
            .as_ref()
            .map(|run| run.scope.clone())
            .unwrap_or_default();
        let mut scope = outer.narrowed_to(self.mode.unwrap_or_default());
        if !self.path_scope.is_empty() {
            scope = scope.narrowed_to_paths(&self.path_scope)?;
        }
        let plan_folder = VaultPath::parse(&format!(
            "plans/{}-{}",
            context.now.date(),
            random_token(4)?
        ))?;
        scope.plan_folder = Some(plan_folder.clone());
        let title = text::printable_line(self.title.as_deref().unwrap_or_default());
        let label = RunLabel {
            title: title.clone(),
            ..context.new_run_label()?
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
            .begin_run(run, context.caller.connection.clone());
        service.end_grants_of_ended_runs();
        // A run can still read while the checkpoints can't be saved.
        let _ = service.hosting.checkpoints.note_run(vault.id(), &label);
        Ok(RunBegun {
            run: label.id,
            plan_folder,
        })
    }
}
