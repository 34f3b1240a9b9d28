//! What each assistant did on each day: a row for each change, and what it read.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use adw::prelude::*;
use client::Result;
use jiff::civil::Date;
use protocol::calls::{self, Call};
use protocol::{ChangeOutline, LogEntry, limits};
use serde::Serialize;

use super::diff::{self, DiffView, Selection};
use super::digest::{self, Digest};
use super::sentence::{self, log_row};
use crate::link::Topic;
use crate::shell::Shell;
use crate::subpage::Subpage;
use crate::ui::{self, Rows, words};

const NOTES_NAMED: usize = 3;

pub struct Days {
    pub widget: gtk::Box,
    shell: Rc<Shell>,
    column: gtk::Box,
    /// By day and assistant. A section outlives a reload, and with it the keyboard focus.
    sections: RefCell<HashMap<(Date, String), Section>>,
    /// It has no rows. It shows Show More, a failure, or that nothing has happened yet.
    footer: Rows,
    diff: Rc<DiffView>,
    calls: Rc<CallList>,
}

struct Section {
    group: adw::PreferencesGroup,
    rows: Rows,
}

/// What a row is built from.
#[derive(Serialize)]
enum Item<'a> {
    Change {
        entry: &'a LogEntry,
        /// What the checkpoints hold of the change, if it was made and is still kept.
        stored: Option<&'a ChangeOutline>,
    },
    Calls {
        title: String,
        subtitle: String,
        icon: &'static str,
        entries: &'a [LogEntry],
    },
}

/// The page that lists the calls behind one row.
struct CallList {
    shell: Rc<Shell>,
    page: Subpage,
    rows: Rows,
    entries: RefCell<Vec<LogEntry>>,
}

impl Days {
    pub fn new(shell: &Rc<Shell>, diff: &Rc<DiffView>) -> Rc<Self> {
        let column = ui::column(24, &[]);
        let footer = Rows::new(tr!("Changes"));
        let days = Rc::new(Self {
            widget: ui::column(12, &[&column, &footer.widget]),
            shell: shell.clone(),
            column,
            sections: RefCell::default(),
            footer,
            diff: diff.clone(),
            calls: CallList::new(shell),
        });
        days.footer.on_more(shell.reloader(&days.widget));
        let topics = &[Topic::Settings, Topic::Vault, Topic::Requests];
        shell.follow(&days.widget, topics, &days, async |days| {
            days.footer.await_load(days.load()).await
        });
        days
    }

    async fn load(self: &Rc<Self>) -> Result<()> {
        let listing = digest::latest(&self.shell, self.footer.wanted()).await?;
        let stored = self.stored_changes(&listing.items).await;
        self.show(&listing.items, &stored);
        self.footer
            .show(&[], listing.more, |(): &()| gtk::ListBoxRow::new());
        if listing.items.is_empty() {
            let promise = tr!(
                "What your assistants read and change shows here, and each change can be undone."
            );
            self.footer.when_empty(
                "document-open-recent-symbolic",
                tr!("No Changes Yet"),
                promise,
            );
        }
        Ok(())
    }

    /// The log holds no text of a note, so a change's own words come from the checkpoints.
    async fn stored_changes(&self, digests: &[Digest]) -> HashMap<i64, ChangeOutline> {
        let mut numbers_by_vault = BTreeMap::<&str, Vec<i64>>::new();
        for entry in digests.iter().flat_map(|digest| &digest.changes) {
            numbers_by_vault
                .entry(&entry.vault)
                .or_default()
                .extend(entry.change);
        }
        let mut stored = HashMap::new();
        for (vault, numbers) in numbers_by_vault {
            for numbers in numbers.chunks(limits::PAGE_ENTRIES) {
                let call = calls::DescribeChanges {
                    changes: numbers.to_vec(),
                    brief: true,
                    each: true,
                };
                // A vault that is gone or out of reach still has its rows from the log.
                if let Ok(described) = self.shell.send(call.in_vault(vault.to_owned())).await {
                    for outline in described.each {
                        stored.insert(outline.change, outline);
                    }
                }
            }
        }
        stored
    }

    fn show(self: &Rc<Self>, digests: &[Digest], stored: &HashMap<i64, ChangeOutline>) {
        let mut old = self.sections.take();
        let mut sections = HashMap::new();
        let mut above: Option<adw::PreferencesGroup> = None;
        for digest in digests {
            let key = (digest.day, digest.assistant.clone());
            let section = old.remove(&key).unwrap_or_else(|| self.new_section());
            let who = words::profile(&digest.assistant);
            ui::retitle_group(
                &section.group,
                &words::details(&[&words::day(digest.day), &who]),
            );
            section
                .rows
                .show(&items(digest, stored), false, |item| self.row(item));
            self.column
                .reorder_child_after(&section.group, above.as_ref());
            above = Some(section.group.clone());
            sections.insert(key, section);
        }
        for section in old.values() {
            ui::release_focus(&section.group);
            self.column.remove(&section.group);
        }
        self.sections.replace(sections);
    }

    fn new_section(&self) -> Section {
        let rows = Rows::compact(tr!("Changes"));
        rows.want_all();
        let group = ui::group("", "", &[&rows.widget]);
        self.column.append(&group);
        Section { group, rows }
    }

    fn row(self: &Rc<Self>, item: &Item) -> adw::ActionRow {
        match item {
            Item::Change { entry, stored } => self.change_row(entry, *stored),
            Item::Calls {
                title,
                subtitle,
                icon,
                entries,
            } => {
                let row = ui::row(title, subtitle);
                row.add_prefix(&ui::icon(icon, &[]));
                let title = title.clone();
                let entries = entries.to_vec();
                ui::link_row(row, "go-next-symbolic", self, async move |days| {
                    days.calls.open(&title, &entries)
                })
            }
        }
    }

    fn change_row(
        self: &Rc<Self>,
        entry: &LogEntry,
        stored: Option<&ChangeOutline>,
    ) -> adw::ActionRow {
        let meaning = stored
            .map(|outline| &outline.meaning)
            .or(entry.summary.as_ref());
        let title = match meaning {
            // The summary of a rule would name the file that holds it.
            Some(meaning) if entry.action != calls::SetRule::NAME => meaning.in_words(),
            _ => sentence::sentence(entry),
        };
        let about = words::details(&[
            &words::time_of_day(entry.time),
            &words::unnamed_program(&entry.assistant, &entry.program),
            &self.shell.which_vault(&entry.vault),
            sentence::consent(entry),
        ]);
        let row = ui::row(&title, &about);
        if !sentence::succeeded(entry) {
            row.add_prefix(&ui::icon("action-unavailable-symbolic", &["dim-label"]));
            sentence::add_outcome(&row, entry);
            return row;
        }
        row.add_prefix(&diff::icon(meaning.is_some_and(|meaning| meaning.is_undo)));
        if stored.is_some_and(|outline| outline.undone) {
            row.add_suffix(&ui::tag(tr!("Undone"), &["tag", "caption"]));
            ui::describe(&row, &words::details(&[tr!("Undone"), &about]));
        }
        let vault = entry.vault.clone();
        let selection = match entry.change {
            Some(number) => Selection::Changes {
                vault,
                changes: vec![number],
            },
            // An entry of an earlier release names only the run.
            None if !entry.run.is_empty() => Selection::Run {
                vault,
                run: entry.run.clone(),
            },
            None => return row,
        };
        ui::link_row(row, "go-next-symbolic", self, async move |days| {
            days.diff.open(selection.clone()).await
        })
    }
}

fn items<'a>(digest: &'a Digest, stored: &'a HashMap<i64, ChangeOutline>) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    if !digest.look_ups.is_empty() {
        let notes = digest.notes_read();
        let title = match notes.len() {
            0 => tr!("Looked through the vault").to_owned(),
            count => tr_count!("Read {count} note", "Read {count} notes", count),
        };
        let names = notes.iter().map(|path| (*path).to_owned());
        items.push(Item::Calls {
            title,
            subtitle: words::first_few(names, NOTES_NAMED).replace('\n', ", "),
            icon: "view-reveal-symbolic",
            entries: &digest.look_ups,
        });
    }
    if !digest.outside.is_empty() {
        items.push(Item::Calls {
            title: tr_count!(
                "Asked for {count} thing outside the vault",
                "Asked for {count} things outside the vault",
                digest.outside.len()
            ),
            subtitle: String::new(),
            icon: "network-workgroup-symbolic",
            entries: &digest.outside,
        });
    }
    for entry in &digest.changes {
        let stored = entry.change.and_then(|number| stored.get(&number));
        items.push(Item::Change { entry, stored });
    }
    items
}

impl CallList {
    fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let rows = Rows::new(tr!("Calls"));
        let page = Subpage::passing(shell, &[&ui::page(&[&rows.widget])]);
        let list = Rc::new(Self {
            shell: shell.clone(),
            page,
            rows,
            entries: RefCell::default(),
        });
        list.rows
            .on_more(ui::starter(&list, async |list| list.show()));
        list
    }

    fn open(&self, title: &str, entries: &[LogEntry]) {
        self.entries.replace(entries.to_vec());
        self.rows.rewind();
        self.show();
        self.page.retitle(title, "");
        self.page.enter();
    }

    fn show(&self) {
        self.rows.show(&self.entries.borrow(), false, |entry| {
            log_row(&self.shell, entry)
        });
    }
}
