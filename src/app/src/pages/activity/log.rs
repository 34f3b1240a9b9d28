//! The operation log, newest first, and its filters.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use adw::prelude::*;
use client::{Failure, Result};
use protocol::calls::{self, Call, Paged};
use protocol::{CallKind, LogEntry, USER, VaultPath, limits};

use super::sentence::log_row;
use crate::link::Topic;
use crate::sending::Listing;
use crate::shell::Shell;
use crate::ui::{self, Rows, words};

/// Browsing fills the log with the user's own look-ups. For each row wanted, this many lines are
/// gone through.
const LINES_A_ROW: usize = 200;
/// The look-ups that don't read the vault.
const OTHER_LOOK_UPS: [&str; 16] = [
    "describe_request",
    calls::GetStatus::NAME,
    calls::GetRuntimeStatus::NAME,
    calls::GetSettings::NAME,
    calls::ListTrash::NAME,
    calls::ListGrants::NAME,
    calls::ListRuns::NAME,
    calls::DescribeChanges::NAME,
    calls::ReadLog::NAME,
    calls::ListAssistants::NAME,
    calls::ListVaults::NAME,
    calls::ListFolders::NAME,
    calls::ListRules::NAME,
    calls::Diagnose::NAME,
    <calls::ViewAs>::NAME,
    calls::ListVersions::NAME,
];

pub struct Log {
    pub widget: gtk::Box,
    shell: Rc<Shell>,
    who: gtk::DropDown,
    titles: gtk::StringList,
    /// The assistant of each title but the first, which stands for everyone.
    names: RefCell<Vec<String>>,
    path: gtk::SearchEntry,
    only_changes: gtk::CheckButton,
    own_look_ups: gtk::CheckButton,
    rows: Rows,
}

impl Log {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let titles = gtk::StringList::new(&[tr!("Everyone")]);
        let who = gtk::DropDown::builder().model(&titles).build();
        ui::name(&who, tr!("Assistant"));
        if let Some(button) = who.first_child() {
            ui::name(&button, tr!("Assistant"));
        }
        let path = gtk::SearchEntry::builder()
            .placeholder_text(tr!("Note or folder"))
            .hexpand(true)
            .build();
        ui::name(&path, tr!("Note or folder"));
        let only_changes = gtk::CheckButton::with_label(tr!("Only changes"));
        let own_look_ups = gtk::CheckButton::with_label(tr!("Include my own look-ups"));
        let fields = ui::line(6, &[&who, &path]);
        let checks = ui::line(6, &[&only_changes, &own_look_ups]);
        ui::stack_when_narrow(&fields);
        ui::stack_when_narrow(&checks);
        let rows = Rows::new(tr!("Log"));
        let widget = ui::column(9, &[&fields, &checks, &rows.widget]);

        let reload = shell.reloader(&widget);
        who.connect_selected_notify(move |_| reload());
        let reload = shell.reloader(&widget);
        path.connect_search_changed(move |_| reload());
        for check in [&only_changes, &own_look_ups] {
            let reload = shell.reloader(&widget);
            check.connect_toggled(move |_| reload());
        }
        rows.on_more(shell.reloader(&widget));
        let log = Rc::new(Self {
            widget,
            shell: shell.clone(),
            who,
            titles,
            names: RefCell::default(),
            path,
            only_changes,
            own_look_ups,
            rows,
        });
        let topics = &[Topic::Settings, Topic::Vault, Topic::Requests];
        shell.follow(&log.widget, topics, &log, async |log| {
            log.rows.await_load(log.load()).await
        });
        log
    }

    async fn load(&self) -> Result<()> {
        self.offer_assistants().await?;
        let listing = self.latest().await?;
        self.rows.show(&listing.items, listing.more, |entry| {
            log_row(&self.shell, entry)
        });
        let promise = tr!("Every call of an assistant shows here, without its text.");
        self.rows
            .when_empty("view-list-symbolic", tr!("Nothing Logged"), promise);
        Ok(())
    }

    /// Only adds names, since the log still speaks of an assistant that was removed.
    async fn offer_assistants(&self) -> Result<()> {
        let assistants = self.shell.assistants().await?;
        let mut names = vec![USER.to_owned()];
        names.extend(assistants.into_iter().map(|entry| entry.name));
        for name in names {
            if !self.names.borrow().contains(&name) {
                self.titles.append(&words::profile(&name));
                self.names.borrow_mut().push(name);
            }
        }
        Ok(())
    }

    fn filtered_call(&self) -> Result<calls::ReadLog> {
        let position = (self.who.selected() as usize).checked_sub(1);
        let assistant = position.and_then(|position| self.names.borrow().get(position).cloned());
        let path = match self.path.text().trim().trim_matches('/') {
            "" => None,
            typed => Some(VaultPath::parse(typed).map_err(Failure::Refused)?),
        };
        Ok(calls::ReadLog {
            assistant,
            path,
            changes: self.only_changes.is_active(),
            newest_first: true,
            ..Default::default()
        })
    }

    async fn latest(&self) -> Result<Listing<LogEntry>> {
        let wanted = self.rows.wanted();
        let mut call = self.filtered_call()?;
        let mut items = Vec::new();
        let mut seen = HashSet::new();
        let mut settled = HashSet::new();
        let mut next = Some(0);
        while items.len() < wanted
            && let Some(offset) = next
            && offset < wanted * LINES_A_ROW
        {
            call.set_page(offset, limits::PAGE_ENTRIES);
            let page = self.shell.send(call.clone()).await?;
            for entry in page.entries {
                // The log grows at its start between two pages, so they overlap.
                let is_new = seen.insert((entry.time, entry.caller.clone(), entry.request.clone()));
                let is_wanted = self.own_look_ups.is_active() || !is_own_look_up(&entry);
                if is_new && is_latest_of_its_request(&entry, &mut settled) && is_wanted {
                    items.push(entry);
                }
            }
            next = page.next_offset;
        }
        Ok(Listing {
            items,
            more: next.is_some(),
        })
    }
}

/// A request has an entry for each time that its assistant waited, and one for its outcome. Only the
/// latest of these is shown. `settled` holds the requests that later entries have told of.
fn is_latest_of_its_request(entry: &LogEntry, settled: &mut HashSet<String>) -> bool {
    match &entry.request {
        Some(request) if entry.assistant != USER => {
            !entry.replayed && settled.insert(request.clone())
        }
        _ => true,
    }
}

/// Goes by the assistant, which the daemon writes, and not by the program's name, which the caller
/// chooses.
fn is_own_look_up(entry: &LogEntry) -> bool {
    let is_look_up =
        entry.kind == CallKind::Read || OTHER_LOOK_UPS.contains(&entry.action.as_str());
    is_look_up && entry.assistant == USER
}
