//! A note's versions. The chosen version stands beside the note as it is now, and can be restored.

use std::cell::RefCell;
use std::rc::Rc;

use adw::prelude::*;
use client::{Failure, Result};
use protocol::{
    ChangeKind, ErrorKind, FileChange, FileDiff, ReadPage, VaultPath, Version, VersionKind, calls,
    limits,
};

use crate::diff::Panes;
use crate::link::Topic;
use crate::shell::Shell;
use crate::subpage::Subpage;
use crate::ui::{self, Rows, words};
use crate::undoing;

const COMPARED_BYTES: u64 = 4 * 1024 * 1024;

pub struct History {
    shell: Rc<Shell>,
    page: Subpage,
    rows: Rows,
    body: adw::Bin,
    restore: gtk::Button,
    path: RefCell<VaultPath>,
    versions: RefCell<Vec<Version>>,
    panes: RefCell<Option<Rc<Panes>>>,
}

impl History {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let rows = Rows::compact(tr!("Versions"));
        let body = adw::Bin::builder().vexpand(true).build();
        rows.list.set_css_classes(&["navigation-sidebar"]);
        rows.list.set_selection_mode(gtk::SelectionMode::Browse);
        let list = ui::scrolled(&rows.widget);
        list.set_size_request(280, 190);
        list.set_hexpand(false);
        list.set_vexpand(false);
        body.set_hexpand(true);
        let both = ui::line(0, &[&list, &ui::rule(), &body]);
        ui::stack_when_narrow(&both);
        let bar = gtk::ActionBar::new();
        let restore = ui::button(tr!("_Restore This Version"), &["suggested-action"]);
        bar.pack_end(&restore);
        let page = Subpage::passing(shell, &[&both, &bar]);

        let history = Rc::new(Self {
            shell: shell.clone(),
            page,
            rows,
            body,
            restore,
            path: RefCell::default(),
            versions: RefCell::default(),
            panes: RefCell::default(),
        });

        let compare = shell.reloader(&history.body);
        history
            .rows
            .list
            .connect_row_selected(move |_, _| compare());
        history.rows.on_more(shell.reloader(&history.page.widget));
        ui::on_click(&history.restore, &history, async |history| {
            history.restore().await
        });
        shell.follow(
            &history.page.widget,
            &[Topic::Vault],
            &history,
            async |history| history.rows.await_load(history.list()).await,
        );
        shell.follow(&history.body, &[Topic::Vault], &history, async |history| {
            history.compare().await
        });
        history
    }

    pub fn open(&self, path: VaultPath) {
        self.page.retitle(tr!("History"), path.as_str());
        self.path.replace(path);
        self.versions.take();
        self.rows.clear();
        self.rows.rewind();
        self.body.set_child(gtk::Widget::NONE);
        self.page.enter();
    }

    fn path(&self) -> VaultPath {
        self.path.borrow().clone()
    }

    fn chosen(&self) -> Option<Version> {
        let position = usize::try_from(self.rows.list.selected_row()?.index()).ok()?;
        self.versions.borrow().get(position).cloned()
    }

    async fn list(&self) -> Result<()> {
        let call = self.shell.in_view(calls::ListVersions::new(self.path()));
        let listing = self.shell.list(call, self.rows.wanted()).await?;
        self.versions.replace(listing.items.clone());
        self.rows.show(&listing.items, listing.more, |version| {
            ui::row(&author(version), &words::moment(version.at))
        });
        self.rows.when_empty(
            "document-open-recent-symbolic",
            tr!("No Earlier Versions"),
            tr!("Each change by an assistant leaves one."),
        );
        if self.rows.list.selected_row().is_none() {
            // The newest is mostly what the note holds now.
            let list = &self.rows.list;
            list.select_row(list.row_at_index(1).or(list.row_at_index(0)).as_ref());
        }
        Ok(())
    }

    async fn compare(&self) {
        self.restore.set_sensitive(false);
        let Some(version) = self.chosen() else { return };
        let old = whole_text(async |offset| self.page_of(&version, offset).await).await;
        let now = whole_text(async |offset| self.current_page(offset).await).await;
        if self
            .chosen()
            .is_none_or(|chosen| chosen.revision != version.revision)
        {
            return;
        }
        ui::release_focus(&self.body);
        let is_current = matches!((&now, &old), (Ok(now), Ok(old)) if now == old);
        self.restore.set_sensitive(!is_current);
        match (now, old) {
            (Ok(now), Ok(old)) => self.show(now, old),
            (Err(failure), _) | (_, Err(failure)) => {
                let status = adw::StatusPage::builder().css_classes(["compact"]).build();
                ui::explain(
                    &status,
                    "text-x-generic-symbolic",
                    tr!("Could Not Compare"),
                    &words::failure(&failure),
                );
                self.body.set_child(Some(&status));
            }
        }
    }

    fn show(&self, now: String, old: String) {
        let change = FileChange {
            path: self.path(),
            kind: ChangeKind::Modify,
            destination: None,
            added: 0,
            removed: 0,
        };
        let diff = FileDiff {
            change,
            before: Some(now),
            after: Some(old),
            diff: String::new(),
            editable: false,
        };
        let panes = Panes::new(Rc::new(diff), false, |_| ());
        panes.retitle(tr!("Now"), tr!("This Version"));
        self.body.set_child(Some(&panes.widget));
        self.panes.replace(Some(panes));
    }

    async fn page_of(&self, version: &Version, offset: u64) -> Result<ReadPage> {
        let call = calls::ReadVersion {
            offset: Some(offset),
            limit: Some(limits::READ_BYTES as u64),
            ..calls::ReadVersion::new(self.path(), version.revision.to_string())
        };
        self.shell.send(self.shell.in_view(call)).await
    }

    async fn current_page(&self, offset: u64) -> Result<ReadPage> {
        let call = calls::Read {
            offset: Some(offset),
            limit: Some(limits::READ_BYTES as u64),
            ..calls::Read::new(self.path())
        };
        Ok(self.shell.send(self.shell.in_view(call)).await?.page)
    }

    async fn restore(&self) {
        let Some(version) = self.chosen() else { return };
        let call = self.shell.in_view(calls::Revert {
            path: self.path().into(),
            revision: version.revision.to_string(),
        });
        let vault = call.vault.clone();
        if let Some(reply) = self
            .shell
            .perform(tr!("Could Not Restore the Version"), call)
            .await
        {
            self.shell.go_back();
            undoing::toast_for_run(&self.shell, tr!("Version restored"), vault, reply.run);
        }
    }
}

/// Joins the pages that `read` gives for each offset.
async fn whole_text(read: impl AsyncFn(u64) -> Result<ReadPage>) -> Result<String> {
    let mut text = String::new();
    let mut next = Some(0);
    while let Some(offset) = next {
        let page = read(offset).await?;
        if page.bytes > COMPARED_BYTES {
            let error = ErrorKind::TooLarge.because(tr!("The note is larger than 4 MiB."));
            return Err(Failure::Refused(error));
        }
        text.push_str(&page.content);
        next = page.next_offset;
    }
    Ok(text)
}

fn author(version: &Version) -> String {
    let name = words::profile(version.assistant.as_deref().unwrap_or_default());
    match version.kind {
        VersionKind::Create => tr!("Created: {name}", name = name),
        VersionKind::Modify => tr!("Edited: {name}", name = name),
        VersionKind::Undo => tr!("Undone: {name}", name = name),
        VersionKind::Original => tr!("Before the First Change").to_owned(),
        VersionKind::External => tr!("Saved by Another Program").to_owned(),
    }
}
