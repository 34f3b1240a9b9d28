//! All vaults: adding, removing, and choosing the vault that the pages show.

use std::path::Path;
use std::rc::Rc;

use adw::prelude::*;
use client::Result;
use protocol::{ErrorKind, MAIN_VAULT, VaultEntry, calls};

use super::health;
use crate::obsidian;
use crate::shell::Shell;
use crate::ui::{self, Rows, words};

pub struct VaultList {
    pub widget: adw::PreferencesGroup,
    shell: Rc<Shell>,
    rows: Rows,
}

impl VaultList {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let rows = Rows::compact(tr!("Vaults"));
        let add = ui::icon_button("list-add-symbolic", tr!("Add Vault"));
        let widget = ui::group(tr!("Vaults"), "", &[&rows.widget]);
        widget.set_header_suffix(Some(&add));
        let list = Rc::new(Self {
            widget,
            shell: shell.clone(),
            rows,
        });
        ui::on_click(&add, &list, async |list| list.add().await);
        list
    }

    pub async fn load(&self) -> Result<()> {
        let vaults = self.shell.vaults().await?;
        let current = self.shell.vault_in_view();
        let vaults: Vec<_> = vaults
            .iter()
            .map(|vault| (vault, vault.name == current))
            .collect();
        self.rows.show(&vaults, false, |(vault, is_current)| {
            self.row(vault, *is_current)
        });
        Ok(())
    }

    fn row(&self, vault: &VaultEntry, is_current: bool) -> adw::ActionRow {
        let state = if vault.accessible {
            ""
        } else {
            tr!("Out of Reach")
        };
        let known_as = if vault.title == vault.name {
            String::new()
        } else {
            tr!("Assistants call it “{name}”", name = vault.name)
        };
        let about = format!("{}\n{}", vault.path, words::details(&[&known_as, state]));
        let mut row = ui::row(&vault.title, about.trim_end());
        if is_current {
            row.add_suffix(&ui::tag(tr!("In View"), &["tag", "caption"]));
        } else {
            let name = vault.name.clone();
            row = ui::button_row(row, tr!("Show"), &self.shell, async move |shell| {
                shell.switch_vault(&name)
            });
        }
        if vault.name != MAIN_VAULT {
            let button = ui::icon_button("list-remove-symbolic", tr!("Remove Vault"));
            let name = vault.name.clone();
            ui::name(&button, &tr!("Remove {name}", name = vault.title));
            let title = vault.title.clone();
            ui::on_click(&button, &self.shell, async move |shell| {
                remove(shell, &name, &title).await
            });
            row.add_suffix(&button);
        }
        row
    }

    async fn add(&self) {
        let shell = &self.shell;
        let Some(path) = self.choose().await else {
            return;
        };
        let meaning = tr!(
            "Assistants use this name. None can reach the vault until you let it, in Assistants."
        );
        let question = shell.dialog(tr!("Name the Vault"), meaning);
        let Some(name) = question
            .ask(tr!("Name"), &suggested_name(&path), tr!("_Add"))
            .await
        else {
            return;
        };
        let mut call = calls::AddVault::new(name.trim(), path);
        let mut reply = shell.send(call.clone()).await;
        if reply.as_ref().err().and_then(words::kind) == Some(ErrorKind::NotEmpty) {
            if !health::confirm_adoption(shell).await {
                return;
            }
            call.adopt = true;
            reply = shell.send(call).await;
        }
        if let Some(vault) = shell.checked(tr!("Could Not Add the Vault"), reply) {
            shell.switch_vault(&vault.name);
        }
    }

    /// Offers those of Obsidian's vaults that aren't here yet, before any other folder.
    async fn choose(&self) -> Option<String> {
        let added = self.shell.vaults().await.ok()?;
        let mut known = obsidian::known_vaults().await;
        known.retain(|known| added.iter().all(|vault| vault.path != known.path));
        known.truncate(4);
        if !known.is_empty() {
            let names: Vec<_> = known
                .iter()
                .map(|vault| vault.name().replace('_', "__"))
                .collect();
            let verbs: Vec<_> = names
                .iter()
                .map(String::as_str)
                .chain([tr!("_Other Folder…")])
                .collect();
            let chosen = self
                .shell
                .dialog(tr!("Add Which Vault?"), tr!("Obsidian knows these."))
                .choose(&verbs)
                .await?;
            if let Some(vault) = known.get(chosen) {
                return Some(vault.path.clone());
            }
        }
        ui::choose_folder(&self.shell.window).await
    }
}

/// The words of the folder's name, in lower case and joined by hyphens.
fn suggested_name(path: &str) -> String {
    let folder = Path::new(path).file_name().unwrap_or_default();
    let folder = folder.to_string_lossy().to_lowercase();
    let parts = folder.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<&str> = parts.filter(|word| !word.is_empty()).collect();
    words.join("-")
}

async fn remove(shell: &Shell, name: &str, title: &str) {
    let meaning = tr!("Assistants lose it, and their permissions in it. No file is touched.");
    let question = shell.dialog(&tr!("Remove “{name}”?", name = title), meaning);
    if !question.confirm(tr!("_Remove")).await {
        return;
    }
    let call = calls::RemoveVault {
        name: name.to_owned(),
    };
    if shell
        .perform(tr!("Could Not Remove the Vault"), call)
        .await
        .is_some()
    {
        shell.switch_vault(MAIN_VAULT);
    }
}
