//! The folders that an assistant sees and may change, as a tree with two switches a row.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use adw::prelude::*;
use client::Result;
use gtk::glib;
use protocol::{AssistantEntry, FolderEntry, VaultPath, text};

use super::editor::Editor;
use crate::link::Topic;
use crate::privacy;
use crate::ui::{self, Rows, words};

const ALL: &str = "*";
const INDENT_PIXELS: i32 = 14;

pub struct Tree {
    pub widget: adw::PreferencesGroup,
    editor: Rc<Editor>,
    rows: Rows,
    vault: RefCell<Option<String>>,
    expanded: RefCell<Vec<VaultPath>>,
    /// Rows outlive a reload, and with them the focus, so their switches are moved in place.
    switches: RefCell<HashMap<VaultPath, [gtk::Switch; 2]>>,
    shown: RefCell<HashMap<VaultPath, [bool; 2]>>,
}

impl Tree {
    pub fn new(editor: &Rc<Editor>) -> Rc<Self> {
        let rows = Rows::compact(tr!("Folders"));
        let heads =
            [tr!("Sees"), tr!("Changes")].map(|it| ui::tag(it, &["caption-heading", "dim-label"]));
        for head in &heads {
            head.set_width_request(60);
            head.set_xalign(0.5);
        }
        let widget = ui::group(tr!("Folders"), "", &[rows.widget.upcast_ref()]);
        let heads = ui::line(0, &heads.each_ref().map(Cast::upcast_ref));
        heads.set_margin_end(8);
        heads.set_valign(gtk::Align::End);
        widget.set_header_suffix(Some(&heads));
        let shell = editor.shell.clone();
        rows.on_more(move || shell.changed(Topic::Assistants));
        let (vault, expanded, switches, shown) = Default::default();
        Rc::new(Self {
            widget,
            editor: editor.clone(),
            rows,
            vault,
            expanded,
            switches,
            shown,
        })
    }

    pub fn vault(&self) -> Option<String> {
        self.vault.borrow().clone()
    }

    pub fn collapse(&self) {
        self.expanded.take();
        self.rows.rewind();
    }

    /// Shows the folders of the vault in view, if the assistant reaches that one, and otherwise of
    /// its first.
    pub async fn show(self: &Rc<Self>, entry: &AssistantEntry) {
        let vaults = &entry.profile.vaults;
        let in_view = self.editor.shell.vault.borrow().clone();
        self.vault.replace(
            vaults
                .iter()
                .find(|name| **name == in_view)
                .or(vaults.first())
                .cloned(),
        );
        let Some(vault) = self.vault() else {
            self.rows.clear();
            return self.rows.when_blank(tr!("It can reach no vault."));
        };
        self.widget
            .set_description(Some(&glib::markup_escape_text(&words::vault(&vault))));
        match self.folders(entry, &vault).await {
            Ok(folders) => self.show_folders(&folders),
            Err(failure) => self.rows.fail(&failure),
        }
    }

    async fn folders(&self, entry: &AssistantEntry, vault: &str) -> Result<Vec<FolderEntry>> {
        let covers = |patterns: &Option<Vec<String>>| {
            patterns
                .as_ref()
                .is_none_or(|own| own.iter().any(|it| it == ALL))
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
        self.shown.replace(
            folders
                .iter()
                .map(|it| (it.path.clone(), [it.sees, it.changes]))
                .collect(),
        );
        let name = self.editor.name.borrow().clone();
        let items: Vec<_> = folders
            .iter()
            .map(|it| (&it.path, &it.pattern, it.has_folders, &name))
            .collect();
        self.rows
            .show(&items, false, |(path, pattern, has_folders, _)| {
                self.row(path, pattern, *has_folders)
            });
        for folder in folders {
            if let Some([sees, changes]) = self.switches.borrow().get(&folder.path) {
                sees.set_active(folder.sees);
                changes.set_active(folder.changes);
                changes.set_sensitive(folder.sees || folder.path.is_root());
            }
        }
    }

    fn row(self: &Rc<Self>, path: &VaultPath, pattern: &str, has_folders: bool) -> adw::ActionRow {
        let (name, spoken) = if path.is_root() {
            (tr!("Everything Else"), tr!("Everything Else"))
        } else {
            (path.name(), path.as_str())
        };
        let row = ui::row(
            name,
            if path.is_root() {
                tr!("Loose notes, new folders, and folders that you haven’t switched")
            } else {
                ""
            },
        );
        row.set_focusable(false);
        let lead: gtk::Widget = if has_folders {
            self.expander(path).upcast()
        } else {
            ui::icon("folder-symbolic", &["dim-label"]).upcast()
        };
        lead.set_width_request(34);
        lead.set_margin_start(INDENT_PIXELS * path.as_str().matches('/').count().min(6) as i32);
        row.add_prefix(&lead);
        let names = [
            tr!("Sees {folder}", folder = spoken),
            tr!("Changes {folder}", folder = spoken),
        ];
        let switches = [0, 1].map(|column| self.switch(path, pattern, column));
        for (switch, name) in switches.iter().zip(names) {
            ui::name(switch, &name);
            row.add_suffix(switch);
        }
        self.switches.borrow_mut().insert(path.clone(), switches);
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
            tree.expanded
                .borrow_mut()
                .extend(button.is_active().then(|| path.clone()));
            tree.editor.shell.changed(Topic::Assistants);
        });
        button
    }

    /// Column 0 is `see`, and column 1 is `change`.
    fn switch(self: &Rc<Self>, path: &VaultPath, pattern: &str, column: usize) -> gtk::Switch {
        let switch = gtk::Switch::builder().valign(gtk::Align::Center).build();
        let tree = self.clone();
        let path = path.clone();
        let pattern = pattern.to_owned();
        switch.connect_active_notify(move |switch| {
            let on = switch.is_active();
            // A move to what the daemon has said is the app's, not the user's.
            if tree
                .shown
                .borrow_mut()
                .get_mut(&path)
                .is_none_or(|shown| std::mem::replace(&mut shown[column], on) == on)
            {
                return;
            }
            let Some(vault) = tree.vault() else { return };
            let editor = tree.editor.clone();
            let pattern = pattern.clone();
            glib::spawn_future_local(async move {
                match column {
                    0 => {
                        editor
                            .set_in(&vault, "see", |share| switched(share.see, &pattern, on))
                            .await
                    }
                    _ => {
                        editor
                            .set_in(&vault, "change", |share| {
                                switched(share.change, &pattern, on)
                            })
                            .await
                    }
                }
            });
        });
        switch
    }
}

/// The patterns once one folder is switched. The last that matches decides, so switching it off
/// overrides all inside it. Switching it on keeps out what was switched off inside.
fn switched(patterns: Option<Vec<String>>, folder: &str, on: bool) -> Option<Vec<String>> {
    let mut patterns = patterns.unwrap_or_else(|| vec![ALL.to_owned()]);
    if folder == ALL {
        patterns.retain(|pattern| pattern != ALL);
        patterns.splice(..0, on.then(|| ALL.to_owned()));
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
        patterns.extend(
            inside
                .into_iter()
                .filter(|it| it.starts_with('!') && below(it) != Some(0)),
        );
    }
    Some(patterns).filter(|patterns| *patterns != [ALL])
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
