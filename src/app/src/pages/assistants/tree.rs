//! The folders that an assistant sees and may change, as a tree with two switches a row.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use adw::prelude::*;
use client::Result;
use gtk::glib;
use protocol::{AssistantEntry, FolderEntry, VaultPath, text};
use serde::Serialize;

use super::editor::Editor;
use crate::link::Topic;
use crate::privacy;
use crate::ui::{self, Rows};

const ALL: &str = "*";
const INDENT_PIXELS: i32 = 14;

pub struct Tree {
    pub widget: adw::PreferencesGroup,
    editor: Rc<Editor>,
    rows: Rows,
    vault: RefCell<Option<String>>,
    expanded: RefCell<Vec<VaultPath>>,
    /// Rows outlive a reload, and with them the focus, so their switches are moved in place.
    switches: RefCell<HashMap<VaultPath, Switches>>,
    /// Set while the app moves the switches, which is not the user's wish.
    showing: Cell<bool>,
}

struct Switches {
    sees: gtk::Switch,
    changes: gtk::Switch,
}

#[derive(Clone, Copy)]
enum Column {
    Sees,
    Changes,
}

/// What a row is built from.
#[derive(Serialize)]
struct Item<'a> {
    path: &'a VaultPath,
    pattern: &'a str,
    has_folders: bool,
    assistant: &'a str,
}

impl Tree {
    pub fn new(editor: &Rc<Editor>) -> Rc<Self> {
        let rows = Rows::compact(tr!("Folders"));
        let heads = ui::line(0, &[]);
        for title in [tr!("Sees"), tr!("Changes")] {
            let head = ui::tag(title, &["caption-heading", "dim-label"]);
            head.set_width_request(60);
            head.set_xalign(0.5);
            heads.append(&head);
        }
        let widget = ui::group(tr!("Folders"), "", &[&rows.widget]);
        heads.set_margin_end(8);
        heads.set_valign(gtk::Align::End);
        widget.set_header_suffix(Some(&heads));
        let shell = editor.shell.clone();
        rows.on_more(move || shell.changed(Topic::Assistants));

        Rc::new(Self {
            widget,
            editor: editor.clone(),
            rows,
            vault: RefCell::default(),
            expanded: RefCell::default(),
            switches: RefCell::default(),
            showing: Cell::default(),
        })
    }

    pub fn vault(&self) -> Option<String> {
        self.vault.borrow().clone()
    }

    pub fn collapse(&self) {
        self.expanded.take();
        self.rows.rewind();
    }

    pub async fn show(self: &Rc<Self>, entry: &AssistantEntry) {
        self.vault.replace(self.editor.vault(&entry.profile));
        let Some(vault) = self.vault() else {
            self.rows.clear();
            return self.rows.when_blank(tr!("It can reach no vault."));
        };
        ui::describe_group(&self.widget, &self.editor.shell.vault_title(&vault));
        match self.folders(entry, &vault).await {
            Ok(folders) => self.show_folders(&folders),
            Err(failure) => self.rows.fail(&failure),
        }
    }

    async fn folders(&self, entry: &AssistantEntry, vault: &str) -> Result<Vec<FolderEntry>> {
        let covers = |patterns: &Option<Vec<String>>| {
            patterns
                .as_ref()
                .is_none_or(|own| own.iter().any(|pattern| pattern == ALL))
        };
        let share = entry.profile.share_in(vault);
        let sees = covers(&share.see);
        let changes = covers(&share.change);
        let rest = FolderEntry {
            path: VaultPath::root(),
            pattern: ALL.to_owned(),
            has_folders: false,
            sees,
            changes,
        };
        let mut folders = Vec::new();
        let mut waiting = vec![rest];
        while let Some(folder) = waiting.pop() {
            if folder.path.is_root() || self.expanded.borrow().contains(&folder.path) {
                let inside =
                    privacy::folders(&self.editor.shell, vault, &folder.path, Some(&entry.name))
                        .await?;
                waiting.extend(inside.into_iter().rev());
            }
            folders.push(folder);
        }
        Ok(folders)
    }

    fn show_folders(self: &Rc<Self>, folders: &[FolderEntry]) {
        let assistant = self.editor.name();
        let mut items = Vec::new();
        for folder in folders {
            items.push(Item {
                path: &folder.path,
                pattern: &folder.pattern,
                has_folders: folder.has_folders,
                assistant: &assistant,
            });
        }
        self.rows.show(&items, false, |item| self.row(item));
        self.showing.set(true);
        for folder in folders {
            if let Some(switches) = self.switches.borrow().get(&folder.path) {
                switches.sees.set_active(folder.sees);
                switches.changes.set_active(folder.changes);
                switches
                    .changes
                    .set_sensitive(folder.sees || folder.path.is_root());
            }
        }
        self.showing.set(false);
    }

    fn row(self: &Rc<Self>, item: &Item) -> adw::ActionRow {
        let path = item.path;
        let rest = tr!("Everything Else");
        let row = if path.is_root() {
            ui::row(
                rest,
                tr!("Loose notes, new folders, and folders that you haven’t switched"),
            )
        } else {
            ui::row(path.name(), "")
        };
        row.set_focusable(false);
        let lead: gtk::Widget = if item.has_folders {
            self.expander(path).upcast()
        } else {
            ui::icon("folder-symbolic", &["dim-label"]).upcast()
        };
        lead.set_width_request(34);
        let depth = path.as_str().matches('/').count().min(6);
        lead.set_margin_start(INDENT_PIXELS * depth as i32);
        row.add_prefix(&lead);
        let spoken = if path.is_root() { rest } else { path.as_str() };
        let sees = self.switch(item.pattern, Column::Sees);
        let changes = self.switch(item.pattern, Column::Changes);
        ui::name(&sees, &tr!("Sees {folder}", folder = spoken));
        ui::name(&changes, &tr!("Changes {folder}", folder = spoken));
        row.add_suffix(&sees);
        row.add_suffix(&changes);
        self.switches
            .borrow_mut()
            .insert(path.clone(), Switches { sees, changes });
        row
    }

    fn expander(self: &Rc<Self>, path: &VaultPath) -> gtk::ToggleButton {
        let icon = |is_open| {
            if is_open {
                "pan-down-symbolic"
            } else {
                "pan-end-symbolic"
            }
        };
        let is_open = self.expanded.borrow().contains(path);
        let button = gtk::ToggleButton::builder()
            .icon_name(icon(is_open))
            .active(is_open)
            .valign(gtk::Align::Center)
            .build();
        button.add_css_class("flat");
        ui::name(&button, &tr!("Folders in {folder}", folder = path));
        let tree = self.clone();
        let path = path.clone();
        button.connect_toggled(move |button| {
            button.set_icon_name(icon(button.is_active()));
            tree.expanded.borrow_mut().retain(|open| *open != path);
            if button.is_active() {
                tree.expanded.borrow_mut().push(path.clone());
            }
            tree.editor.shell.changed(Topic::Assistants);
        });
        button
    }

    fn switch(self: &Rc<Self>, pattern: &str, column: Column) -> gtk::Switch {
        let switch = gtk::Switch::builder().valign(gtk::Align::Center).build();
        let tree = self.clone();
        let pattern = pattern.to_owned();
        switch.connect_active_notify(move |switch| {
            if !tree.showing.get() {
                glib::spawn_future_local(tree.clone().flip(
                    pattern.clone(),
                    column,
                    switch.is_active(),
                ));
            }
        });
        switch
    }

    async fn flip(self: Rc<Self>, pattern: String, column: Column, on: bool) {
        let Some(vault) = self.vault() else { return };
        let change = self.editor.set_in(&vault, |call, share| match column {
            Column::Sees => call.see = Some(switched(share.see, &pattern, on)),
            Column::Changes => call.change = Some(switched(share.change, &pattern, on)),
        });
        change.await;
    }
}

/// The patterns once one folder is switched. The last that matches decides, so switching it off
/// overrides all inside it. Switching it on keeps out what was switched off inside.
fn switched(patterns: Option<Vec<String>>, folder: &str, on: bool) -> Option<Vec<String>> {
    let mut patterns = patterns.unwrap_or_else(|| vec![ALL.to_owned()]);
    if folder == ALL {
        patterns.retain(|pattern| pattern != ALL);
        if on {
            patterns.insert(0, ALL.to_owned());
        }
    } else {
        let below = |pattern: &String| {
            let body = text::fold_name(pattern.trim_start_matches('!'));
            body.strip_prefix(&text::fold_name(folder)).map(str::len)
        };
        let inside: Vec<_> = patterns
            .extract_if(.., |pattern| below(pattern).is_some())
            .collect();
        patterns.push(if on {
            folder.to_owned()
        } else {
            format!("!{folder}")
        });
        for pattern in inside {
            if pattern.starts_with('!') && below(&pattern) != Some(0) {
                patterns.push(pattern);
            }
        }
    }
    if patterns == [ALL] {
        None
    } else {
        Some(patterns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(flips: &[(&str, bool)]) -> Option<String> {
        flips
            .iter()
            .fold(None, |patterns, (folder, on)| {
                switched(patterns, folder, *on)
            })
            .map(|all| all.join(" "))
    }

    #[test]
    fn a_folder_that_is_switched_on_keeps_out_what_was_switched_off_inside() {
        assert_eq!(
            after(&[("/W/HR/", false), ("/W/", false), ("/W/", true)]).as_deref(),
            Some("* /W/ !/W/HR/")
        );
        assert_eq!(
            after(&[("*", false), ("/W/A/", true), ("/w/", false)]).as_deref(),
            Some("!/w/")
        );
        assert_eq!(after(&[("*", false), ("*", true)]), None);
    }
}
