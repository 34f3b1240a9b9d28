//! One assistant: what it sees, what it may do without asking, and what it did lately.

use std::cell::Cell;
use std::rc::Rc;

use adw::prelude::*;
use client::Result;
use protocol::{AssistantEntry, DEFAULT_ASSISTANT, calls};

use super::editor::Editor;
use super::effects::{Effects, Permissions};
use super::grants::GrantLists;
use super::limits::Limits;
use super::tree::Tree;
use crate::link::Topic;
use crate::pages::BrowsePage;
use crate::pages::activity::log_row;
use crate::shell::Shell;
use crate::stopping;
use crate::subpage::Subpage;
use crate::ui::{self, Notice, Rows, words};

const RECENT_ENTRIES: usize = 10;

pub struct ProfileView {
    editor: Rc<Editor>,
    browse: Rc<BrowsePage>,
    page: Subpage,
    problem: Notice,
    state: adw::ActionRow,
    /// Holds Stop or Resume.
    stop: adw::Bin,
    /// The assistant's state when that button was built.
    shown_as_stopped: Cell<Option<bool>>,
    unused_effects: gtk::CheckButton,
    tree: Rc<Tree>,
    effects: Rc<Effects>,
    grants: Rc<GrantLists>,
    limits: Limits,
    recent: Rows,
    remove: gtk::Button,
}

impl ProfileView {
    pub fn new(shell: &Rc<Shell>, browse: &Rc<BrowsePage>) -> Rc<Self> {
        let editor = Rc::new(Editor::new(shell));
        let problem = Notice::new();
        let tree = Tree::new(&editor);
        let effects = Effects::new(&editor);
        let grants = GrantLists::new(&editor);
        let limits = Limits::new(&editor);
        let recent = Rows::compact(tr!("Lately"));
        let look = ui::pill(tr!("_See What It Sees"), &[]);
        let remove = ui::pill(tr!("Remove Assistant…"), &["destructive-action"]);
        let stop = adw::Bin::new();
        let state = ui::row("", "");
        state.add_suffix(&stop);
        let content = ui::page(&[
            &problem.widget,
            &ui::group("", "", &[&state]),
            &effects.in_vault,
            &effects.outside,
            &grants.given,
            &grants.enrolled,
            &tree.widget,
            &look,
            &limits.widget,
            &ui::group(tr!("Lately"), "", &[&recent.widget]),
            &remove,
        ]);
        // The warning is outside the scrolling part, so that it is seen from the switch that
        // causes it.
        let page = Subpage::passing(shell, &[&content, &effects.warning.widget]);
        let unused_effects =
            gtk::CheckButton::with_label(tr!("Show All Effects Outside the Vault"));
        page.header.pack_end(&options_menu(&unused_effects));

        let view = Rc::new(Self {
            editor,
            browse: browse.clone(),
            page,
            problem,
            state,
            stop,
            shown_as_stopped: Cell::default(),
            unused_effects,
            tree,
            effects,
            grants,
            limits,
            recent,
            remove,
        });
        ui::on_click(&look, &view, async |view| view.look());
        ui::on_click(&view.remove, &view, async |view| view.remove().await);
        let reload = shell.reloader(&view.page.widget);
        view.unused_effects.connect_toggled(move |_| reload());
        let topics = &[
            Topic::Assistants,
            Topic::Grants,
            Topic::Settings,
            Topic::Vault,
            Topic::Requests,
        ];
        shell.follow(&view.page.widget, topics, &view, async |view| {
            if let Err(failure) = view.load().await {
                view.problem.show(&words::failure(&failure));
            }
        });
        view
    }

    /// Loads first, so that no switch of the last assistant is there to be flipped.
    pub async fn open(&self, name: &str) {
        self.editor.turn_to(name);
        self.tree.collapse();
        self.unused_effects.set_active(false);
        self.shown_as_stopped.set(None);
        let heading = tr!("Could Not Show the Assistant");
        if self
            .editor
            .shell
            .checked(heading, self.load().await)
            .is_some()
        {
            self.page.enter();
        }
    }

    async fn load(&self) -> Result<()> {
        let entry = self.editor.entry().await?;
        let vaults = self.editor.shell.vaults().await?;
        self.show_state(&entry);
        self.load_permissions(&entry).await?;
        self.tree.show(&entry).await;
        self.limits.show(&entry.profile, &vaults);
        self.load_recent(&entry).await
    }

    fn show_state(&self, entry: &AssistantEntry) {
        let state = if entry.stopped {
            tr!("Stopped")
        } else {
            tr!("May Use the Vault")
        };
        ui::retitle(&self.state, state, &words::last_seen(entry.last_seen));
        self.page.retitle(&words::profile(&entry.name), "");
        let problem = entry.error.as_deref().map(words::sentence);
        self.problem.show(&problem.unwrap_or_default());
        self.remove.set_visible(entry.name != DEFAULT_ASSISTANT);
        if self.shown_as_stopped.replace(Some(entry.stopped)) != Some(entry.stopped) {
            if ui::release_focus(&self.stop) {
                self.page.back.grab_focus();
            }
            self.stop
                .set_child(Some(&stopping::button(&self.editor.shell, entry)));
        }
    }

    async fn load_permissions(&self, entry: &AssistantEntry) -> Result<()> {
        let shell = &self.editor.shell;
        let mut grants = shell.send(calls::ListGrants {}).await?.grants;
        grants.retain(|grant| grant.assistant == entry.name);
        // The Vault page names settings that can't be read.
        let settings = shell.settings().await.unwrap_or_default();
        let permissions = Permissions {
            assistant: entry,
            vault: self.editor.vault(&entry.profile),
            grants: &grants,
            settings: &settings,
            shows_unused: self.unused_effects.is_active(),
        };
        self.effects.show(&permissions);
        self.grants.show(&permissions);
        Ok(())
    }

    async fn load_recent(&self, entry: &AssistantEntry) -> Result<()> {
        let shell = &self.editor.shell;
        let log = calls::ReadLog {
            assistant: Some(entry.name.clone()),
            activity: true,
            newest_first: true,
            ..Default::default()
        };
        let recent = shell.list(log.into(), RECENT_ENTRIES).await?;
        self.recent
            .show(&recent.items, false, |entry| log_row(shell, entry));
        self.recent.when_blank(tr!("It has done nothing yet."));
        Ok(())
    }

    fn look(&self) {
        if let Some(vault) = self.tree.vault() {
            self.editor.shell.switch_vault(&vault);
        }
        self.browse.open(Some(self.editor.name()));
    }

    async fn remove(&self) {
        let shell = &self.editor.shell;
        let name = self.editor.name();
        let heading = tr!("Remove “{name}”?", name = words::profile(&name));
        let meaning = tr!(
            "It can do nothing from now on, and its permissions and open requests are dropped."
        );
        if !shell
            .dialog(&heading, meaning)
            .confirm(tr!("_Remove"))
            .await
        {
            return;
        }
        let call = calls::RemoveAssistant { name };
        if shell
            .perform(tr!("Could Not Remove the Assistant"), call)
            .await
            .is_some()
        {
            shell.go_back();
        }
    }
}

fn options_menu(option: &gtk::CheckButton) -> gtk::MenuButton {
    let popover = gtk::Popover::builder().child(option).build();
    let menu = gtk::MenuButton::builder()
        .icon_name("view-more-symbolic")
        .popover(&popover)
        .build();
    ui::name_menu(&menu, tr!("View Options"));
    option.connect_toggled(move |_| popover.popdown());
    menu
}
