//! The diff of a task or of some changes, to keep or to undo, whole or a file at a time.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use adw::prelude::*;
use client::{Failure, Result};

use protocol::calls::{self, Call};
use protocol::{Error, FileDiff, Revision, RunEntry};

use crate::diff::Files;
use crate::link::Topic;
use crate::shell::Shell;
use crate::subpage::Subpage;
use crate::ui::{self, words};
use crate::undoing;

#[derive(Clone, PartialEq)]
pub enum Selection {
    /// A whole task.
    Run { vault: String, run: String },
    /// Changes by their numbers, of one task or of several.
    Changes { vault: String, changes: Vec<i64> },
}

/// What the page shows of a selection.
struct Content {
    title: String,
    subtitle: String,
    state: Option<&'static str>,
    is_undone: bool,
    files: Vec<FileDiff>,
}

pub struct DiffView {
    shell: Rc<Shell>,
    page: Subpage,
    body: adw::Bin,
    state: gtk::Label,
    keep: gtk::Button,
    undo: gtk::Button,
    selection: RefCell<Option<Selection>>,
    files: RefCell<Option<Rc<Files>>>,
    /// The digest of the diffs that `files` shows. A reload that leaves them alone keeps the place.
    shown: Cell<Option<Revision>>,
}

/// The task's own title. Without one, the daemon gives the English summary, which is translated.
pub fn title(run: &RunEntry) -> String {
    match &run.meaning {
        Some(meaning) if meaning.to_string() == run.title => meaning.in_words(),
        _ => run.title.clone(),
    }
}

pub fn about(run: &RunEntry) -> String {
    let who = words::assistant(&run.assistant, &run.program);
    let files = tr_count!("{count} file", "{count} files", run.total_files);
    words::details(&[&who, &words::moment(run.changed_at), &files])
}

pub fn state(run: &RunEntry) -> Option<&'static str> {
    if run.undone {
        Some(tr!("Undone"))
    } else if run.kept {
        Some(tr!("Kept"))
    } else {
        None
    }
}

pub fn icon(is_undo: bool) -> gtk::Image {
    let name = if is_undo {
        "edit-undo-symbolic"
    } else {
        "document-edit-symbolic"
    };
    ui::icon(name, &[])
}

impl DiffView {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let body = adw::Bin::new();
        let state = ui::tag("", &["tag"]);
        let undo = ui::button(tr!("_Undo"), &[]);
        let keep = ui::button(tr!("_Keep"), &["suggested-action"]);
        let bar = gtk::ActionBar::new();
        bar.pack_start(&state);
        bar.pack_end(&ui::line(6, &[&undo, &keep]));
        let view = Rc::new(Self {
            shell: shell.clone(),
            page: Subpage::passing(shell, &[&body, &bar]),
            body,
            state,
            keep,
            undo,
            selection: RefCell::default(),
            files: RefCell::default(),
            shown: Cell::default(),
        });
        ui::on_click(&view.keep, &view, async |view| view.keep().await);
        ui::on_click(&view.undo, &view, async |view| {
            if view.undo(None).await {
                view.leave();
            }
        });
        let topics = &[Topic::Settings, Topic::Vault];
        shell.follow(&view.page.widget, topics, &view, async |view| {
            if view.load().await.is_err() {
                view.leave();
            }
        });
        view
    }

    pub async fn open(self: &Rc<Self>, selection: Selection) {
        self.selection.replace(Some(selection));
        self.shown.set(None);
        let heading = tr!("Could Not Show the Changes");
        if self.shell.checked(heading, self.load().await).is_some() {
            self.page.enter();
        }
    }

    fn leave(&self) {
        if self.page.is_open() {
            self.shell.go_back();
        }
    }

    fn selection(&self) -> Option<Selection> {
        self.selection.borrow().clone()
    }

    async fn load(self: &Rc<Self>) -> Result<()> {
        let selection = self.selection();
        let content = match selection.clone() {
            Some(Selection::Run { vault, run }) => self.load_run(vault, run).await?,
            Some(Selection::Changes { vault, changes }) => {
                self.load_changes(vault, changes).await?
            }
            None => return Ok(()),
        };
        // The user may have opened another diff meanwhile.
        if selection == self.selection() {
            self.show(content);
        }
        Ok(())
    }

    async fn load_run(&self, vault: String, run: String) -> Result<Content> {
        let call = calls::ListRuns {
            run: Some(run),
            ..Default::default()
        };
        let mut runs = self.shell.send(call.in_vault(vault)).await?.runs;
        let run = runs
            .pop()
            .ok_or_else(|| Failure::Refused(Error::no_such_run()))?;
        Ok(Content {
            title: title(&run),
            subtitle: about(&run),
            state: state(&run),
            is_undone: run.undone,
            files: run.files,
        })
    }

    async fn load_changes(&self, vault: String, changes: Vec<i64>) -> Result<Content> {
        let count = tr_count!("{count} change", "{count} changes", changes.len());
        let subtitle = words::details(&[&count, &self.shell.vault_title(&vault)]);
        let call = calls::DescribeChanges {
            changes,
            brief: false,
            each: false,
        };
        let described = self.shell.send(call.in_vault(vault)).await?;
        let state = if described.undone {
            Some(tr!("Undone"))
        } else {
            None
        };
        Ok(Content {
            title: described.meaning.in_words(),
            subtitle,
            state,
            is_undone: described.undone,
            files: described.files,
        })
    }

    fn show(self: &Rc<Self>, content: Content) {
        self.page.retitle(&content.title, &content.subtitle);
        self.state.set_text(content.state.unwrap_or_default());
        self.state.set_visible(content.state.is_some());
        // Only a whole task can be marked as kept, or undone a file at a time.
        let is_task = matches!(self.selection(), Some(Selection::Run { .. }));
        self.keep.set_visible(is_task);
        self.keep.set_sensitive(content.state.is_none());
        let verb = if is_task {
            tr!("_Undo All")
        } else {
            tr!("_Undo Change")
        };
        self.undo.set_label(verb);
        ui::name(&self.undo, &verb.replace('_', ""));
        self.undo.set_sensitive(!content.is_undone);

        let digest = Revision::of(&serde_json::to_vec(&content.files).unwrap_or_default());
        if self.shown.replace(Some(digest)) == Some(digest) {
            return;
        }
        let view = self.clone();
        let control = move |_, file: &FileDiff| {
            if is_task {
                Some(view.undo_button(file).upcast())
            } else {
                None
            }
        };
        let files = Files::new(content.files, false, control, || ());
        ui::release_focus(&self.body);
        self.body.set_child(Some(&files.widget));
        self.files.replace(Some(files));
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
            view.undo(Some(vec![path.clone()])).await;
        });
        button
    }

    /// Without `paths`, undoes every file. Returns whether all of them were undone.
    async fn undo(&self, paths: Option<Vec<String>>) -> bool {
        match self.selection() {
            Some(Selection::Run { vault, run }) => {
                let call = calls::Undo {
                    run: Some(run),
                    paths,
                    ..Default::default()
                };
                undoing::undo(&self.shell, call.in_vault(vault)).await
            }
            Some(Selection::Changes { vault, changes }) => {
                let call = calls::UndoChanges { changes };
                undoing::undo(&self.shell, call.in_vault(vault)).await
            }
            None => false,
        }
    }

    async fn keep(&self) {
        let Some(Selection::Run { vault, run }) = self.selection() else {
            return;
        };
        let call = calls::Keep { run }.in_vault(vault);
        if self
            .shell
            .perform(tr!("Could Not Keep the Changes"), call)
            .await
            .is_some()
        {
            self.leave();
        }
    }
}
