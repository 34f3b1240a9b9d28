//! One assistant: what it sees and may change, its grants, and what it did lately.

use std::rc::Rc;

use adw::prelude::*;
use client::{Request, Result};
use protocol::{DEFAULT_ASSISTANT, Entries, Grants, LogEntry};

use super::editor::Editor;
use super::limits::Limits;
use super::tree::Tree;
use crate::link::Topic;
use crate::pages::activity::log_row;
use crate::pages::permissions::grant_row;
use crate::shell::Shell;
use crate::subpage::Subpage;
use crate::ui::{self, Notice, Rows, words};

const RECENT_ENTRIES: usize = 10;

pub struct ProfileView {
    editor: Rc<Editor>,
    page: Subpage,
    problem: Notice,
    tree: Rc<Tree>,
    limits: Rc<Limits>,
    grants: Rows,
    recent: Rows,
    remove: gtk::Button,
}

impl ProfileView {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let editor = Rc::new(Editor::new(shell));
        let problem = Notice::new();
        let tree = Tree::new(&editor);
        let limits = Limits::new(&editor);
        let grants = Rows::compact(tr!("Grants"));
        let recent = Rows::compact(tr!("Lately"));
        let look = ui::button(tr!("_See What It Sees"), &["pill"]);
        let remove = ui::button(tr!("Remove Assistant…"), &["pill", "destructive-action"]);
        [&look, &remove]
            .iter()
            .for_each(|button| button.set_halign(gtk::Align::Center));
        let content = ui::page(&[
            problem.widget.upcast_ref(),
            tree.widget.upcast_ref(),
            look.upcast_ref(),
            limits.widget.upcast_ref(),
            ui::group(
                tr!("Allowed Without Asking"),
                "",
                &[grants.widget.upcast_ref()],
            )
            .upcast_ref(),
            ui::group(tr!("Lately"), "", &[recent.widget.upcast_ref()]).upcast_ref(),
            remove.upcast_ref(),
        ]);
        let page = Subpage::passing(shell, &[content.upcast_ref()]);
        let view = Rc::new(Self {
            editor,
            page,
            problem,
            tree,
            limits,
            grants,
            recent,
            remove,
        });
        ui::on_click(&look, &view, async |view| view.look());
        ui::on_click(&view.remove, &view, async |view| view.remove().await);
        view.grants.on_more(shell.reloader(&view.page.widget));
        let topics = &[
            Topic::Assistants,
            Topic::Grants,
            Topic::Settings,
            Topic::Vault,
        ];
        shell.follow(&view.page.widget, topics, &view, async |view| {
            view.load()
                .await
                .unwrap_or_else(|failure| view.problem.show(&words::failure(&failure)));
        });
        view
    }

    /// Loads first, so that no switch of the last assistant is there to be flipped.
    pub async fn open(&self, name: &str) {
        self.editor.name.replace(name.to_owned());
        self.tree.collapse();
        if self
            .editor
            .shell
            .checked(tr!("Could Not Show the Assistant"), self.load().await)
            .is_some()
        {
            self.page.enter();
        }
    }

    async fn load(&self) -> Result<()> {
        let shell = &self.editor.shell;
        let entry = self.editor.entry().await?;
        self.page.retitle(
            &words::assistant(&entry.name, ""),
            &words::last_seen(entry.last_seen),
        );
        self.problem
            .show(&entry.error.as_deref().map(words::cause).unwrap_or_default());
        self.remove.set_visible(entry.name != DEFAULT_ASSISTANT);
        self.tree.show(&entry).await;
        self.limits.show(&entry.profile).await?;

        let mut grants = shell
            .command::<Grants>(Request::new("grants"))
            .await?
            .grants;
        grants.retain(|grant| grant.assistant == entry.name);
        self.grants
            .show(&grants, false, |grant| grant_row(shell, grant));
        self.grants
            .when_blank(tr!("Nothing. It asks before every change."));

        let log = Request::new("log")
            .with("assistant", &entry.name)
            .with("newestFirst", true);
        let recent: Entries<LogEntry> = shell.command(log.with("limit", RECENT_ENTRIES)).await?;
        self.recent.show(&recent.entries, false, log_row);
        self.recent.when_blank(tr!("It has done nothing yet."));
        Ok(())
    }

    fn look(&self) {
        let shell = &self.editor.shell;
        self.tree.vault().inspect(|vault| shell.switch_vault(vault));
        shell
            .viewer
            .replace(Some(self.editor.name.borrow().clone()));
        shell.go_to("browse");
    }

    async fn remove(&self) {
        let shell = &self.editor.shell;
        let name = self.editor.name.borrow().clone();
        let meaning = tr!(
            "It can do nothing from now on, and its permissions and open requests are dropped."
        );
        if shell
            .dialog(&tr!("Remove “{name}”?", name = name), meaning)
            .confirm(tr!("_Remove"))
            .await
            && shell
                .perform(
                    tr!("Could Not Remove the Assistant"),
                    Request::new("remove_assistant").with("name", name),
                )
                .await
        {
            shell.viewer.take();
            shell.go_back();
        }
    }
}
