//! An assistant's mode, memory and vaults.

use std::rc::Rc;

use protocol::{Mode, Profile, VaultEntry};
use serde::Serialize;

use super::editor::Editor;
use super::mode::ModeChooser;
use crate::ui::{self, Rows, Toggle};

pub struct Limits {
    pub widget: gtk::Box,
    editor: Rc<Editor>,
    mode: ModeChooser,
    memory: Toggle,
    vaults: Rows,
}

/// What a vault's row is built from.
#[derive(Serialize)]
struct VaultItem<'a> {
    vault: &'a VaultEntry,
    is_reached: bool,
    attempt: u64,
}

impl Limits {
    pub fn new(editor: &Rc<Editor>) -> Self {
        let mode = ModeChooser::new();
        mode.on_choice(editor, async |editor, mode| {
            // The widest mode is the default, which the profile leaves out.
            let limit = if mode == Mode::Agent {
                None
            } else {
                Some(mode)
            };
            editor.set(|call, _| call.mode = Some(limit)).await;
        });
        let memory = Toggle::new(
            tr!("Memory"),
            tr!("It may see the memory folder, while memory is on"),
        );
        memory.on_flip(editor, async |editor, on| {
            let limit = if on { None } else { Some(false) };
            editor.set(|call, _| call.memory = Some(limit)).await;
        });
        let vaults = Rows::compact(tr!("Vaults"));
        let caveat = tr!("A stricter mode for all assistants still holds");
        let widget = ui::column(
            24,
            &[
                &ui::group(tr!("Mode"), caveat, &[&mode.widget]),
                &ui::group("", "", &[&memory.row]),
                &ui::group(tr!("Vaults"), "", &[&vaults.widget]),
            ],
        );
        Self {
            widget,
            editor: editor.clone(),
            mode,
            memory,
            vaults,
        }
    }

    pub fn show(&self, profile: &Profile, vaults: &[VaultEntry]) {
        self.mode.show(profile.mode.unwrap_or(Mode::Agent));
        self.memory.show(profile.memory != Some(false));
        let item = |vault| self.item(vault, profile);
        let items: Vec<_> = vaults.iter().map(item).collect();
        self.vaults.show(&items, false, |item| self.row(item));
    }

    fn item<'a>(&self, vault: &'a VaultEntry, profile: &Profile) -> VaultItem<'a> {
        VaultItem {
            vault,
            is_reached: profile.vaults.contains(&vault.name),
            attempt: self.editor.attempt(),
        }
    }

    fn row(&self, item: &VaultItem) -> adw::ActionRow {
        let toggle = Toggle::new(&item.vault.title, &item.vault.path);
        toggle.show(item.is_reached);
        let name = item.vault.name.clone();
        toggle.on_flip(&self.editor, async move |editor, on| {
            editor
                .set(|call, profile| {
                    call.vaults = Some(Some(vaults_after_flip(profile, &name, on)))
                })
                .await;
        });
        toggle.row
    }
}

fn vaults_after_flip(profile: &Profile, name: &str, on: bool) -> Vec<String> {
    let mut vaults = profile.vaults.clone();
    vaults.retain(|other| other != name);
    if on {
        vaults.push(name.to_owned());
    }
    vaults
}
