//! All vaults: adding one, removing one, and choosing the one that the pages show.

use std::path::Path;
use std::rc::Rc;

use adw::prelude::*;
use client::{Request, Result};
use protocol::{ErrorKind, MAIN_VAULT, VaultEntry, Vaults};
use serde::de::IgnoredAny;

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
        let widget = ui::group(tr!("Vaults"), "", &[rows.widget.upcast_ref()]);
        widget.set_header_suffix(Some(&add));
        let list = Rc::new(Self {
            widget,
            shell: shell.clone(),
            rows,
        });
        ui::on_click(&add, &list, async |list| _ = list.add().await);
        list
    }

    pub async fn load(&self) -> Result<()> {
        let vaults = self
            .shell
            .command::<Vaults>(Request::new("vaults"))
            .await?
            .vaults;
        let current = self.shell.vault.borrow().clone();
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
        let mut row = ui::row(
            &vault.name,
            &words::details(&[
                &vault.path,
                if vault.accessible {
                    ""
                } else {
                    tr!("Out of Reach")
                },
            ]),
        );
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
            ui::name(&button, &tr!("Remove {name}", name = name));
            ui::on_click(&button, &self.shell, async move |shell| {
                remove(shell, &name).await
            });
            row.add_suffix(&button);
        }
        row
    }

    async fn add(&self) -> Option<()> {
        let shell = &self.shell;
        let path = self.choose().await?;
        let folder = Path::new(&path)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let draft = folder
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty());
        let dialog = shell.dialog(
            tr!("Name the Vault"),
            tr!("Assistants use this name. None can reach the vault until you let it, in Assistants."),
        );
        let name = dialog
            .ask(
                tr!("Name"),
                &draft.collect::<Vec<_>>().join("-"),
                tr!("_Add"),
            )
            .await?;
        let request = Request::new("add_vault")
            .with("name", name.trim())
            .with("path", path);
        let mut reply = shell.command::<IgnoredAny>(request.clone()).await;
        if reply.as_ref().err().and_then(words::kind) == Some(ErrorKind::NotEmpty) {
            health::confirm_adoption(shell).await.then_some(())?;
            reply = shell.command(request.with("adopt", true)).await;
        }
        shell.checked(tr!("Could Not Add the Vault"), reply)?;
        shell.switch_vault(name.trim());
        Some(())
    }

    /// Offers those of Obsidian's vaults that aren't here yet, before any other folder.
    async fn choose(&self) -> Option<String> {
        let added = self
            .shell
            .command::<Vaults>(Request::new("vaults"))
            .await
            .ok()?
            .vaults;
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

async fn remove(shell: &Shell, name: &str) {
    let meaning = tr!("Assistants lose it, and their permissions in it. No file is touched.");
    if shell
        .dialog(&tr!("Remove “{name}”?", name = name), meaning)
        .confirm(tr!("_Remove"))
        .await
        && shell
            .perform(
                tr!("Could Not Remove the Vault"),
                Request::new("remove_vault").with("name", name),
            )
            .await
    {
        shell.switch_vault(MAIN_VAULT);
    }
}
