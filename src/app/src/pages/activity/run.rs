//! One run's diff, to keep or to undo, whole or a file at a time.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use adw::prelude::*;
use client::{Changed, Request, Result};
use jiff::Timestamp;
use protocol::{FileDiff, RunEntry, Runs};

use crate::diff::Files;
use crate::link::Topic;
use crate::shell::Shell;
use crate::subpage::Subpage;
use crate::ui::{self, words};

const CONFLICTS_NAMED: usize = 8;

pub struct RunView {
    shell: Rc<Shell>,
    page: Subpage,
    body: adw::Bin,
    state: gtk::Label,
    keep: gtk::Button,
    undo: gtk::Button,
    id: RefCell<String>,
    files: RefCell<Option<Rc<Files>>>,
    /// The run's last change that `files` shows.
    changed_at: Cell<Option<Timestamp>>,
}

pub fn about(run: &RunEntry) -> String {
    let files = tr_count!("{count} file", "{count} files", run.total_files);
    words::details(&[
        &words::moment(run.changed_at),
        &files,
        &words::assistant(&run.assistant, &run.program),
    ])
}

pub fn state(run: &RunEntry) -> Option<&'static str> {
    run.undone
        .then_some(tr!("Undone"))
        .or(run.kept.then_some(tr!("Kept")))
}

impl RunView {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let body = adw::Bin::new();
        let bar = gtk::ActionBar::new();
        let state = ui::tag("", &["tag"]);
        let undo = ui::button(tr!("_Undo All"), &[]);
        let keep = ui::button(tr!("_Keep"), &["suggested-action"]);
        bar.pack_start(&state);
        bar.pack_end(&ui::line(6, &[undo.upcast_ref(), keep.upcast_ref()]));
        let page = Subpage::passing(shell, &[body.upcast_ref(), bar.upcast_ref()]);
        let (id, files, changed_at) = Default::default();
        let view = Rc::new(Self {
            shell: shell.clone(),
            page,
            body,
            state,
            keep,
            undo,
            id,
            files,
            changed_at,
        });
        ui::on_click(&view.keep, &view, async |view| {
            if view
                .shell
                .perform(tr!("Could Not Keep the Changes"), view.request("keep"))
                .await
            {
                view.shell.go_back();
            }
        });
        ui::on_click(&view.undo, &view, async |view| {
            if undo_run(&view.shell, view.request("undo")).await {
                view.shell.go_back();
            }
        });
        shell.follow(
            &view.page.widget,
            &[Topic::Settings, Topic::Vault],
            &view,
            async |view| {
                if view.load().await.is_err() && view.page.is_open() {
                    view.shell.go_back();
                }
            },
        );
        view
    }

    pub async fn open(self: &Rc<Self>, id: &str) {
        self.id.replace(id.to_owned());
        self.changed_at.set(None);
        if self
            .shell
            .checked(tr!("Could Not Show the Changes"), self.load().await)
            .is_some()
        {
            self.page.enter();
        }
    }

    fn request(&self, action: &str) -> Request {
        self.shell
            .request(action)
            .with("run", self.id.borrow().clone())
    }

    async fn load(self: &Rc<Self>) -> Result<()> {
        let runs = self.shell.command::<Runs>(self.request("runs")).await?.runs;
        let Some(run) = runs.into_iter().find(|run| run.run == *self.id.borrow()) else {
            return Ok(());
        };
        self.page.retitle(&run.title, &about(&run));
        self.state.set_text(state(&run).unwrap_or_default());
        self.state.set_visible(state(&run).is_some());
        self.keep.set_sensitive(state(&run).is_none());
        self.undo.set_sensitive(!run.undone);
        if self.changed_at.replace(Some(run.changed_at)) != Some(run.changed_at) {
            let view = self.clone();
            let files = Files::new(
                run.files,
                false,
                move |_, file| view.undo_button(file).upcast(),
                || (),
            );
            ui::release_focus(&self.body);
            self.body.set_child(Some(&files.widget));
            self.files.replace(Some(files));
        }
        Ok(())
    }

    fn undo_button(self: &Rc<Self>, file: &FileDiff) -> gtk::Button {
        let path = file.change.path.to_string();
        let button = ui::icon_button("edit-undo-symbolic", tr!("Undo This File"));
        ui::name(&button, &tr!("Undo {path}", path = path));
        self.undo
            .bind_property("sensitive", &button, "visible")
            .sync_create()
            .build();
        ui::on_click(&button, self, async move |view| {
            undo_run(
                &view.shell,
                view.request("undo").with("paths", vec![path.clone()]),
            )
            .await;
        });
        button
    }
}

/// Says what came of it, and returns whether all of it was undone.
async fn undo_run(shell: &Rc<Shell>, request: Request) -> bool {
    let Some(reply) = shell.checked(
        tr!("Could Not Undo"),
        shell.command::<Changed>(request).await,
    ) else {
        return false;
    };
    let restored = reply.restored.unwrap_or_default();
    let conflicts = reply.conflicts.unwrap_or_default();
    if !conflicts.is_empty() {
        let files = words::first_few(conflicts.iter().map(ToString::to_string), CONFLICTS_NAMED);
        let body = tr!(
            "Undoing would lose later changes, so these were left alone:\n\n{files}",
            files = files
        );
        shell.dialog(tr!("Not Everything Was Undone"), &body).tell();
    }
    if !restored.is_empty() {
        shell.toast(&tr_count!(
            "Changes to {count} file undone",
            "Changes to {count} files undone",
            restored.len()
        ));
    } else if conflicts.is_empty() {
        shell.toast(tr!("Nothing was left to undo"));
    }
    conflicts.is_empty()
}
