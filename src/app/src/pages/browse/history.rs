//! A note's versions. The chosen one stands beside the note as it is now, and can be restored.

use std::cell::RefCell;
use std::rc::Rc;

use adw::prelude::*;
use client::{Failure, Request, Result};
use protocol::{
    ChangeKind, ErrorKind, FileChange, FileDiff, ReadPage, VaultPath, Version, VersionKind,
    Versions, limits,
};

use crate::diff::Panes;
use crate::link::Topic;
use crate::shell::Shell;
use crate::subpage::Subpage;
use crate::ui::{self, Rows, words};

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
        let both = ui::line(
            0,
            &[
                list.upcast_ref(),
                ui::rule().upcast_ref(),
                body.upcast_ref(),
            ],
        );
        ui::stack_when_narrow(&both);
        let bar = gtk::ActionBar::new();
        let restore = ui::button(tr!("_Restore This Version"), &["suggested-action"]);
        bar.pack_end(&restore);
        let page = Subpage::passing(shell, &[both.upcast_ref(), bar.upcast_ref()]);
        let (path, versions, panes) = Default::default();
        let history = Rc::new(Self {
            shell: shell.clone(),
            page,
            rows,
            body,
            restore,
            path,
            versions,
            panes,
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
            async |it| it.rows.await_load(it.list()).await,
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

    fn request(&self, action: &str) -> Request {
        self.shell
            .request(action)
            .with("path", &*self.path.borrow())
    }

    fn chosen(&self) -> Option<Version> {
        let position = usize::try_from(self.rows.list.selected_row()?.index()).ok()?;
        self.versions.borrow().get(position).cloned()
    }

    async fn list(&self) -> Result<()> {
        let open = |page: Versions| (page.versions, page.next_offset);
        let listing = self
            .shell
            .listing(self.request("history"), self.rows.wanted(), open)
            .await?;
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
        let old = self
            .whole(self.request("history").with("revision", version.revision))
            .await;
        let now = self.whole(self.request("read")).await;
        if self
            .chosen()
            .is_none_or(|chosen| chosen.revision != version.revision)
        {
            return;
        }
        ui::release_focus(&self.body);
        self.restore.set_sensitive(
            old.as_ref()
                .ok()
                .is_none_or(|old| now.as_ref().ok() != Some(old)),
        );
        match now.and_then(|now| Ok((now, old?))) {
            Ok((now, old)) => self.show(now, old),
            Err(failure) => {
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
        let path = self.path.borrow().clone();
        let change = FileChange {
            path,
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
        let panes = Panes::new(Rc::new(diff), false, |_, _| ());
        panes.retitle(tr!("Now"), tr!("This Version"));
        self.body.set_child(Some(&panes.widget));
        self.panes.replace(Some(panes));
    }

    async fn whole(&self, request: Request) -> Result<String> {
        let mut text = String::new();
        let mut next = Some(0);
        while let Some(offset) = next {
            let page = request
                .clone()
                .with("offset", offset)
                .with("limit", limits::READ_BYTES);
            let page: ReadPage = self.shell.command(page).await?;
            if page.bytes > COMPARED_BYTES {
                return Err(Failure::Refused(
                    ErrorKind::TooLarge.because(tr!("The note is larger than 4 MiB.")),
                ));
            }
            text.push_str(&page.content);
            next = page.next_offset;
        }
        Ok(text)
    }

    async fn restore(&self) {
        let Some(version) = self.chosen() else { return };
        let request = self.request("revert").with("revision", version.revision);
        if self
            .shell
            .perform(tr!("Could Not Restore the Version"), request)
            .await
        {
            self.shell.go_back();
            self.shell
                .toast(tr!("Version restored. Activity can undo it"));
        }
    }
}

fn author(version: &Version) -> String {
    let name = words::assistant(version.assistant.as_deref().unwrap_or_default(), "");
    match version.kind {
        VersionKind::Create => tr!("Created: {name}", name = name),
        VersionKind::Modify => tr!("Edited: {name}", name = name),
        VersionKind::Undo => tr!("Undone: {name}", name = name),
        VersionKind::Original => tr!("Before the First Change").to_owned(),
        VersionKind::External => tr!("Saved by Another Program").to_owned(),
    }
}
