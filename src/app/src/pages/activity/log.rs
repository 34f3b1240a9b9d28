//! The operation log, newest first, and its filters.

use std::collections::HashSet;
use std::rc::Rc;

use adw::prelude::*;
use client::{Request, Result};
use protocol::{Assistants, Entries, LogEntry, USER, limits};

use super::sentence::log_row;
use crate::shell::Shell;
use crate::ui::{self, Rows, words};

/// Browsing fills the log with the user's own look-ups. For each row wanted, this many lines are
/// gone through.
const LINES_A_ROW: usize = 200;
const LOOK_UPS: [&str; 19] = [
    "describe_request",
    "status",
    "runtime_status",
    "list",
    "read",
    "search",
    "memory_search",
    "trash",
    "settings",
    "grants",
    "runs",
    "log",
    "assistants",
    "vaults",
    "folders",
    "rules",
    "diagnose",
    "view_as",
    "history",
];

pub struct LogFilter {
    pub widget: gtk::Box,
    who: gtk::DropDown,
    titles: gtk::StringList,
    /// Those of `titles`, but for the first, which is everyone.
    names: std::cell::RefCell<Vec<String>>,
    path: gtk::SearchEntry,
    only_changes: gtk::CheckButton,
    own_reads: gtk::CheckButton,
}

impl LogFilter {
    pub fn new() -> Self {
        let titles = gtk::StringList::new(&[tr!("Everyone")]);
        let who = gtk::DropDown::builder().model(&titles).build();
        ui::name(&who, tr!("Assistant"));
        who.first_child()
            .inspect(|button| ui::name(button, tr!("Assistant")));
        let path = gtk::SearchEntry::builder()
            .placeholder_text(tr!("Note or folder"))
            .hexpand(true)
            .build();
        ui::name(&path, tr!("Note or folder"));
        let [only_changes, own_reads] =
            [tr!("Only changes"), tr!("Include my own look-ups")].map(gtk::CheckButton::with_label);
        let lines = [
            ui::line(6, &[who.upcast_ref(), path.upcast_ref()]),
            ui::line(6, &[only_changes.upcast_ref(), own_reads.upcast_ref()]),
        ];
        lines.iter().for_each(ui::stack_when_narrow);
        let widget = ui::column(6, &lines.each_ref().map(Cast::upcast_ref));
        Self {
            widget,
            who,
            titles,
            names: Default::default(),
            path,
            only_changes,
            own_reads,
        }
    }

    pub fn on_change(&self, reload: impl Fn() + 'static) {
        let reload = Rc::new(reload);
        let [chosen, typed] = [reload.clone(), reload.clone()];
        self.who.connect_selected_notify(move |_| chosen());
        self.path.connect_search_changed(move |_| typed());
        for check in [&self.only_changes, &self.own_reads] {
            let reload = reload.clone();
            check.connect_toggled(move |_| reload());
        }
    }

    pub async fn list(&self, shell: &Shell, rows: &Rows) -> Result<()> {
        self.offer_assistants(shell).await?;
        let name = (self.who.selected() as usize)
            .checked_sub(1)
            .and_then(|at| self.names.borrow().get(at).cloned());
        let request = Request::new("log")
            .with("assistant", name)
            .with("path", self.path.text().trim().trim_matches('/'))
            .with("changes", self.only_changes.is_active());
        let (entries, more) =
            latest(shell, request, rows.wanted(), self.own_reads.is_active()).await?;
        rows.show(&entries, more, log_row);
        rows.when_empty(
            "view-list-symbolic",
            tr!("Nothing Logged"),
            tr!("Every call of an assistant shows here, without its text."),
        );
        Ok(())
    }

    /// Only adds, since the log still speaks of one that was removed.
    async fn offer_assistants(&self, shell: &Shell) -> Result<()> {
        let all = shell
            .command::<Assistants>(Request::new("assistants"))
            .await?
            .assistants;
        for name in [USER.to_owned()]
            .into_iter()
            .chain(all.into_iter().map(|entry| entry.name))
        {
            if !self.names.borrow().contains(&name) {
                self.titles.append(&words::assistant(&name, ""));
                self.names.borrow_mut().push(name);
            }
        }
        Ok(())
    }
}

/// At least `wanted` entries if there are as many, and whether more follow.
async fn latest(
    shell: &Shell,
    request: Request,
    wanted: usize,
    own_reads: bool,
) -> Result<(Vec<LogEntry>, bool)> {
    let mut entries = Vec::new();
    let mut seen = HashSet::new();
    let mut next = Some(0);
    let request = request
        .with("limit", limits::PAGE_ENTRIES)
        .with("newestFirst", true);
    while let Some(offset) =
        next.filter(|offset| entries.len() < wanted && *offset < wanted * LINES_A_ROW)
    {
        let page: Entries<LogEntry> = shell
            .command(request.clone().with("offset", offset))
            .await?;
        // The log grows at its start between two pages, so they overlap.
        let new = page
            .entries
            .into_iter()
            .filter(|entry| seen.insert((entry.time, entry.caller.clone())));
        entries.extend(new.filter(|entry| own_reads || !is_own_look_up(entry)));
        next = page.next_offset;
    }
    Ok((entries, next.is_some()))
}

/// Goes by the assistant, which the daemon writes, and not by the program's name, which the caller
/// chooses.
fn is_own_look_up(entry: &LogEntry) -> bool {
    LOOK_UPS.contains(&entry.action.as_str()) && entry.assistant == USER
}
