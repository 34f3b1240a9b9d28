//! The first start: a vault, what to keep private, the assistants, and a sample request.

mod sample;
mod steps;

use std::cell::Cell;
use std::rc::Rc;

use adw::prelude::*;
use client::Request;
use protocol::{FolderEntry, Restriction, Status, VaultPath};
use serde_json::json;

use self::steps::Step;
use super::assistants::Found;
use crate::link::Topic;
use crate::obsidian;
use crate::privacy;
use crate::shell::Shell;
use crate::subpage::Subpage;
use crate::ui::{self, Rows, Toggle};

pub struct Welcome {
    shell: Rc<Shell>,
    page: Subpage,
    steps: gtk::Stack,
    vaults: Rows,
    folders: Rows,
    found: Rc<Found>,
    was_offered: Cell<bool>,
}

impl Welcome {
    /// `review` shows the request of that id.
    pub fn new(shell: &Rc<Shell>, review: impl Fn(&str) + 'static) -> Rc<Self> {
        let vaults = Rows::compact(tr!("Vaults"));
        let folders = Rows::compact(tr!("Folders"));
        let found = Found::new(shell);
        let steps = gtk::Stack::builder()
            .transition_type(gtk::StackTransitionType::SlideLeftRight)
            .build();
        let create = ui::button(tr!("_New Vault"), &["pill"]);
        let choose = ui::button(tr!("_Other Folder…"), &["pill"]);
        let onward = ui::button(tr!("_Continue"), &["pill", "suggested-action"]);
        let finish = ui::button(tr!("_Try a Request"), &["pill", "suggested-action"]);
        steps.add_named(
            &Step::Vault.build(&vaults, &[&create, &choose]),
            Some(Step::Vault.into()),
        );
        steps.add_named(
            &Step::Privacy.build(&folders, &[&onward]),
            Some(Step::Privacy.into()),
        );
        steps.add_named(
            &Step::Assistants.build(&found.rows, &[&finish]),
            Some(Step::Assistants.into()),
        );
        let page = Subpage::new(shell, &[steps.upcast_ref()]);
        let skip = ui::button(tr!("_Skip Setup"), &["raised"]);
        page.header.add_css_class("flat");
        page.header.pack_end(&skip);

        let shell = shell.clone();
        let was_offered = Cell::new(false);
        let welcome = Rc::new(Self {
            shell,
            page,
            steps,
            vaults,
            folders,
            found,
            was_offered,
        });
        ui::on_click(&skip, &welcome.shell, async |shell| shell.go_to("vault"));
        ui::on_click(&welcome.page.back, &welcome, async |welcome| {
            welcome.go(Step::Vault)
        });
        ui::on_click(&create, &welcome, async |welcome| welcome.create().await);
        ui::on_click(&choose, &welcome, async |welcome| {
            if let Some(path) = ui::choose_folder(&welcome.shell.window).await {
                welcome.adopt(&path).await;
            }
        });
        ui::on_click(&onward, &welcome, async |welcome| welcome.turn_on().await);
        ui::on_click(&finish, &welcome.shell, async move |shell| {
            shell.go_to("requests");
            sample::ask(shell).await.inspect(|id| review(id));
        });
        welcome
            .vaults
            .on_more(ui::starter(&welcome, async |welcome| {
                welcome.list_vaults().await
            }));
        welcome
            .folders
            .on_more(ui::starter(&welcome, async |welcome| {
                _ = welcome.list_folders().await
            }));
        welcome.shell.follow(
            &welcome.found.rows.widget,
            &[Topic::Assistants],
            &welcome.found,
            async |it| it.load().await,
        );
        welcome
    }

    /// Shows it if nothing has been set up, and only at the app's start.
    pub async fn offer_once(self: &Rc<Self>, status: &Status) {
        if !self.was_offered.replace(true)
            && !status.enabled
            && !status.initialized
            && status.error.is_none()
        {
            self.list_vaults().await;
            self.page.enter();
            self.go(Step::Vault);
        }
    }

    fn go(&self, step: Step) {
        ui::release_focus(&self.page.widget);
        self.steps.set_visible_child_name(step.into());
        self.page.back.set_visible(step == Step::Privacy);
    }

    async fn list_vaults(self: &Rc<Self>) {
        self.vaults
            .show(&obsidian::known_vaults().await, false, |vault| {
                let path = vault.path.clone();
                ui::button_row(
                    ui::row(&vault.name(), &path),
                    tr!("Use"),
                    self,
                    async move |welcome| welcome.adopt(&path).await,
                )
            });
    }

    async fn configure(&self, settings: serde_json::Value) -> bool {
        self.shell
            .perform(
                tr!("Could Not Save the Setting"),
                Request::new("configure").with("settings", settings),
            )
            .await
    }

    /// Access stays off until the user has said what to keep private.
    async fn adopt(&self, path: &str) {
        if self
            .configure(json!({"obsidianVaultPath": path, "obsidianEnabled": false}))
            .await
            && self
                .shell
                .perform(tr!("Could Not Use the Vault"), Request::new("adopt"))
                .await
        {
            self.folders.clear();
            if self.list_folders().await {
                self.go(Step::Privacy);
            }
        }
    }

    async fn create(&self) {
        if self
            .configure(json!({"obsidianVaultPath": "", "obsidianEnabled": true}))
            .await
            && self
                .shell
                .perform(
                    tr!("Could Not Initialize the Vault"),
                    Request::new("initialize"),
                )
                .await
        {
            self.go(Step::Assistants);
        }
    }

    async fn list_folders(&self) -> bool {
        let reply =
            privacy::folders(&self.shell, protocol::MAIN_VAULT, &VaultPath::root(), None).await;
        let Some(folders) = self.shell.checked(tr!("Could Not List the Folders"), reply) else {
            return false;
        };
        self.folders
            .show(&folders, false, |folder| self.folder_row(folder));
        self.folders.when_blank(tr!(
            "This vault has no folders to hide. In Browse, you can hide single notes."
        ));
        true
    }

    fn folder_row(&self, folder: &FolderEntry) -> adw::ActionRow {
        let toggle = Rc::new(Toggle::new(&tr!("Hide {folder}", folder = folder.path), ""));
        let path = folder.path.clone();
        let shell = self.shell.clone();
        toggle.on_flip(&toggle, async move |toggle, on| {
            if !privacy::set(&shell, &path, Restriction::Hidden, on).await {
                toggle.show(!on);
            }
        });
        toggle.row.clone()
    }

    async fn turn_on(&self) {
        if self.configure(json!({"obsidianEnabled": true})).await {
            self.go(Step::Assistants);
        }
    }
}
