//! Turning the tool on, choosing the vault, and seeing that it works.

mod folder;
mod health;
mod list;
mod model;
mod rules;

use std::rc::Rc;
use std::time::Duration;

use adw::prelude::*;
use client::IndexWork;
use gtk::glib;
use protocol::{MAIN_VAULT, VaultPath, calls};

use self::folder::Folder;
use self::health::Health;
use self::list::VaultList;
use self::model::Model;
use self::rules::RulesView;
use super::BrowsePage;
use crate::launch;
use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, Notice, Toggle, words};

/// Indexing sends no signal, so its progress is asked for while it lasts.
const PROGRESS_PAUSE: Duration = Duration::from_secs(1);

pub struct VaultPage {
    pub widget: gtk::Box,
    shell: Rc<Shell>,
    warnings: Notice,
    enabled: Toggle,
    memory: Toggle,
    folder: Rc<Folder>,
    health: Rc<Health>,
    model: Rc<Model>,
    vaults: Rc<VaultList>,
    notes: adw::PreferencesGroup,
}

impl VaultPage {
    pub fn new(shell: &Rc<Shell>, browse: &Rc<BrowsePage>) -> Rc<Self> {
        let warnings = Notice::new();
        let enabled = Toggle::new(
            tr!("Vault Access"),
            tr!("Assistants may read your notes, and ask to change them"),
        );
        let memory = Toggle::new(
            tr!("Memory"),
            tr!("Assistants may see the memory folder, and recall from the vault"),
        );
        let folder = Folder::new(shell);
        let health = Health::new(shell);
        let model = Model::new(shell);
        let vaults = VaultList::new(shell);
        let notes = ways_to_the_notes(shell, browse);
        let switches = ui::group("", "", &[&enabled.row, &memory.row, &model.row]);
        let widget = ui::page(&[
            &warnings.widget,
            &switches,
            &folder.widget,
            &health.widget,
            &notes,
            &vaults.widget,
        ]);
        enabled.on_flip(shell, async |shell, on| {
            shell.configure(|settings| settings.enabled = on).await;
        });
        memory.on_flip(shell, async |shell, on| {
            shell
                .configure(|settings| settings.memory_enabled = on)
                .await;
        });
        let health_of_draft = health.clone();
        folder.on_draft(move |is_draft| health_of_draft.hold(is_draft));

        let page = Rc::new(Self {
            widget,
            shell: shell.clone(),
            warnings,
            enabled,
            memory,
            folder,
            health,
            model,
            vaults,
            notes,
        });
        shell.follow(
            &page.widget,
            &[Topic::Settings, Topic::Vault],
            &page,
            async |page| page.load().await,
        );
        page
    }

    async fn load(self: &Rc<Self>) {
        let call = self.shell.in_view(calls::GetRuntimeStatus {});
        let runtime = match self.shell.send(call).await {
            Ok(runtime) => runtime,
            Err(failure) => return self.warnings.show(&words::failure(&failure)),
        };
        // Settings that can't be read are named in the status.
        let settings = self.shell.settings().await.unwrap_or_default();
        self.vaults
            .widget
            .set_visible(self.vaults.load().await.is_ok());
        self.model.show(!settings.embedding_model.is_empty());
        self.folder
            .widget
            .set_visible(*self.shell.vault.borrow() == MAIN_VAULT);
        let status = &runtime.obsidian;
        let warnings: Vec<_> = status
            .warnings_for_person()
            .iter()
            .map(|warning| words::sentence(warning))
            .collect();
        self.warnings.show(&warnings.join("\n"));
        self.enabled.show(status.enabled);
        self.memory.show(status.memory_enabled);
        self.folder.show(&settings.vault_path);
        self.health.show(&runtime);
        self.notes.set_sensitive(status.initialized);
        if health::is_usable(status) && IndexWork::of(&runtime.index).is_some() {
            let page = self.clone();
            glib::timeout_add_local_once(PROGRESS_PAUSE, move || page.shell.reload(&page.widget));
        }
    }
}

fn ways_to_the_notes(shell: &Rc<Shell>, browse: &Rc<BrowsePage>) -> adw::PreferencesGroup {
    let inward = "go-next-symbolic";
    let outward = "adw-external-link-symbolic";
    let in_browse = ui::row(
        tr!("Browse Notes"),
        tr!("Search, memory, the trash and each note’s history"),
    );
    let in_browse = ui::link_row(in_browse, inward, browse, async |browse| browse.open(None));
    let rules = RulesView::new(shell);
    let private = ui::row(
        tr!("Hidden and Protected"),
        tr!("What no assistant can see or change, and why"),
    );
    let private = ui::link_row(private, inward, shell, async move |_| rules.page.enter());
    let in_files = ui::row(tr!("Open Folder"), "");
    let in_files = ui::link_row(in_files, outward, shell, async |shell| {
        launch::open_folder(shell).await;
    });
    let in_obsidian = ui::row(tr!("Open in Obsidian"), "");
    let in_obsidian = ui::link_row(in_obsidian, outward, shell, async |shell| {
        launch::open_in_obsidian(shell, &VaultPath::root()).await;
    });
    ui::group(
        tr!("Notes"),
        "",
        &[&in_browse, &private, &in_files, &in_obsidian],
    )
}
