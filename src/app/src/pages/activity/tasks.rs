//! The tasks of the vault in view, each with all its changes together.

use std::rc::Rc;

use adw::prelude::*;
use client::Result;
use protocol::{RunEntry, calls};

use super::diff::{self, DiffView, Selection};
use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, Rows, words};

pub struct Tasks {
    pub widget: gtk::Box,
    shell: Rc<Shell>,
    rows: Rows,
    diff: Rc<DiffView>,
}

impl Tasks {
    pub fn new(shell: &Rc<Shell>, diff: &Rc<DiffView>) -> Rc<Self> {
        let rows = Rows::new(tr!("Tasks"));
        let tasks = Rc::new(Self {
            widget: ui::column(0, &[&rows.widget]),
            shell: shell.clone(),
            rows,
            diff: diff.clone(),
        });
        tasks.rows.on_more(shell.reloader(&tasks.widget));
        let topics = &[Topic::Settings, Topic::Vault, Topic::Requests];
        shell.follow(&tasks.widget, topics, &tasks, async |tasks| {
            tasks.rows.await_load(tasks.load()).await
        });
        tasks
    }

    async fn load(self: &Rc<Self>) -> Result<()> {
        let call = self.shell.in_view(calls::ListRuns::default());
        let listing = self.shell.list(call, self.rows.wanted()).await?;
        self.rows
            .show(&listing.items, listing.more, |run| self.row(run));
        let promise = tr!("Each task shows here for 30 days, and can be undone as a whole.");
        self.rows.when_empty(
            "document-open-recent-symbolic",
            tr!("No Tasks Yet"),
            promise,
        );
        Ok(())
    }

    fn row(self: &Rc<Self>, run: &RunEntry) -> adw::ActionRow {
        let row = ui::row(&diff::title(run), &diff::about(run));
        row.add_prefix(&diff::icon(run.is_undo));
        if let Some(state) = diff::state(run) {
            row.add_suffix(&ui::tag(state, &["tag", "caption"]));
            ui::describe(&row, &words::details(&[state, &diff::about(run)]));
        }
        let selection = Selection::Run {
            vault: run.vault.clone(),
            run: run.run.clone(),
        };
        ui::link_row(row, "go-next-symbolic", self, async move |tasks| {
            tasks.diff.open(selection.clone()).await
        })
    }
}
