//! The first start: a vault, what to keep private, the assistants, a sample request, and what to
//! ask next.

mod prompts;
mod sample;
mod steps;

use std::cell::Cell;
use std::rc::Rc;

use adw::prelude::*;
use protocol::{FolderEntry, Restriction, Settings, Status, VaultPath, calls};

use self::steps::Step;
use super::RequestsPage;
use super::assistants::Found;
use crate::link::Topic;
use crate::obsidian;
use crate::privacy;
use crate::shell::{Shell, View};
use crate::subpage::Subpage;
use crate::ui::{self, Rows, Toggle};

pub struct Welcome {
    shell: Rc<Shell>,
    page: Subpage,
    skip: gtk::Button,
    steps: gtk::Stack,
    vaults: Rows,
    folders: Rows,
    found: Rc<Found>,
    was_offered: Cell<bool>,
}

impl Welcome {
    pub fn new(shell: &Rc<Shell>, requests: &Rc<RequestsPage>) -> Rc<Self> {
        let vaults = Rows::compact(tr!("Vaults"));
        let folders = Rows::compact(tr!("Folders"));
        let found = Found::new(shell);
        let steps = gtk::Stack::builder()
            .transition_type(gtk::StackTransitionType::SlideLeftRight)
            .build();
        let create = ui::pill(tr!("_New Vault"), &[]);
        let choose = ui::pill(tr!("_Other Folder…"), &[]);
        let onward = ui::pill(tr!("_Continue"), &["suggested-action"]);
        let try_it = ui::pill(tr!("_Try a Request"), &["suggested-action"]);
        let done = ui::pill(tr!("_Done"), &["suggested-action"]);
        Step::Vault.add_to(&steps, &vaults, &[&create, &choose]);
        Step::Privacy.add_to(&steps, &folders, &[&onward]);
        Step::Assistants.add_to(&steps, &found.rows, &[&try_it]);
        Step::Done.add_to(&steps, &prompts::list(shell), &[&done]);
        let page = Subpage::new(shell, &[&steps]);
        let skip = ui::button(tr!("_Skip Setup"), &["raised"]);
        page.header.add_css_class("flat");
        page.header.pack_end(&skip);

        let welcome = Rc::new(Self {
            shell: shell.clone(),
            page,
            skip,
            steps,
            vaults,
            folders,
            found,
            was_offered: Cell::new(false),
        });
        ui::on_click(&welcome.skip, shell, async |shell| shell.go_to(View::Vault));
        ui::on_click(&done, shell, async |shell| shell.go_to(View::Activity));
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
        let requests = requests.clone();
        ui::on_click(&try_it, &welcome, async move |welcome| {
            if let Some(id) = sample::ask(&welcome.shell).await {
                requests.review_in_place(&id).await;
            }
            welcome.go(Step::Done);
        });
        welcome
            .vaults
            .on_more(ui::starter(&welcome, async |welcome| {
                welcome.list_vaults().await
            }));
        welcome
            .folders
            .on_more(ui::starter(&welcome, async |welcome| {
                welcome.list_folders().await;
            }));
        welcome.shell.follow(
            &welcome.found.rows.widget,
            &[Topic::Assistants],
            &welcome.found,
            async |found| found.load().await,
        );
        welcome
    }

    /// Shows it if nothing has been set up, and only at the app's start.
    pub async fn offer_once(self: &Rc<Self>, status: &Status) {
        let is_fresh = !status.enabled && !status.initialized && status.error.is_none();
        if !self.was_offered.replace(true) && is_fresh {
            self.list_vaults().await;
            self.page.enter();
            self.go(Step::Vault);
        }
    }

    fn go(&self, step: Step) {
        ui::release_focus(&self.page.widget);
        self.steps.set_visible_child_name(step.into());
        self.page.back.set_visible(step == Step::Privacy);
        self.skip.set_visible(step != Step::Done);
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

    /// Access stays off until the user has said what to keep private.
    async fn adopt(&self, path: &str) {
        let choose = |settings: &mut Settings| {
            settings.vault_path = path.to_owned();
            settings.enabled = false;
        };
        if !self.shell.configure(choose).await {
            return;
        }
        let heading = tr!("Could Not Use the Vault");
        if self.shell.perform(heading, calls::Adopt {}).await.is_none() {
            return;
        }
        self.folders.clear();
        if self.list_folders().await {
            self.go(Step::Privacy);
        }
    }

    async fn create(&self) {
        let choose = |settings: &mut Settings| {
            settings.vault_path.clear();
            settings.enabled = true;
        };
        if !self.shell.configure(choose).await {
            return;
        }
        let heading = tr!("Could Not Initialize the Vault");
        if self
            .shell
            .perform(heading, calls::Initialize {})
            .await
            .is_some()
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
            "This vault has no folders to hide. In Browse Notes, you can hide single notes."
        ));
        true
    }

    fn folder_row(&self, folder: &FolderEntry) -> adw::ActionRow {
        let toggle = Rc::new(Toggle::new(&tr!("Hide {folder}", folder = folder.path), ""));
        let rule = privacy::Rule::in_view(&self.shell, &folder.path, Restriction::Hidden);
        let shell = self.shell.clone();
        toggle.on_flip(&toggle, async move |toggle, on| {
            if rule.set(&shell, on).await.is_none() {
                toggle.show(!on);
            }
        });
        toggle.row.clone()
    }

    async fn turn_on(&self) {
        if self
            .shell
            .configure(|settings| settings.enabled = true)
            .await
        {
            self.go(Step::Assistants);
        }
    }
}
