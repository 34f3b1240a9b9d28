//! The assistants: one row each, and the way to connect another.

mod editor;
mod found;
mod limits;
mod profile;
mod tree;

use std::rc::Rc;

use adw::prelude::*;
use client::{Request, Result};
use protocol::{AssistantEntry, Assistants, DEFAULT_ASSISTANT};

pub use self::found::{Found, renew_rules};
use self::profile::ProfileView;
use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, Rows, words};

pub struct AssistantsPage {
    pub widget: gtk::Box,
    shell: Rc<Shell>,
    rows: Rows,
    found: Rc<Found>,
    profile: Rc<ProfileView>,
}

impl AssistantsPage {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let rows = Rows::compact(tr!("Assistants"));
        let add = ui::icon_button("list-add-symbolic", tr!("Add Assistant"));
        let known = ui::group(
            tr!("Assistants"),
            tr!("Each has its own view and its own permissions"),
            &[rows.widget.upcast_ref()],
        );
        known.set_header_suffix(Some(&add));
        let found = Found::new(shell);
        let here = ui::group(
            tr!("On This Computer"),
            "",
            &[found.rows.widget.upcast_ref()],
        );
        let widget = ui::page(&[known.upcast_ref(), here.upcast_ref()]);
        let page = Rc::new(Self {
            widget,
            shell: shell.clone(),
            rows,
            found,
            profile: ProfileView::new(shell),
        });
        ui::on_click(&add, &page, async |page| page.add().await);
        page.rows.on_more(shell.reloader(&page.widget));
        shell.follow(&page.widget, &[Topic::Assistants], &page, async |page| {
            page.rows.await_load(page.load()).await
        });
        page
    }

    async fn all(&self) -> Result<Vec<AssistantEntry>> {
        Ok(self
            .shell
            .command::<Assistants>(Request::new("assistants"))
            .await?
            .assistants)
    }

    async fn load(self: &Rc<Self>) -> Result<()> {
        let mut all = self.all().await?;
        all.sort_by_key(|entry| entry.name == DEFAULT_ASSISTANT);
        self.rows.show(&all, false, |entry| self.row(entry));
        self.found.load().await;
        Ok(())
    }

    fn row(self: &Rc<Self>, entry: &AssistantEntry) -> adw::ActionRow {
        let profile = &entry.profile;
        let seen: Vec<_> = profile
            .vaults
            .iter()
            .map(|vault| profile.share_in(vault).see)
            .collect();
        let reach = if entry.error.is_some() {
            tr!("Its profile is damaged")
        } else if seen
            .iter()
            .all(|patterns| patterns.as_ref().is_some_and(Vec::is_empty))
        {
            tr!("Sees nothing")
        } else if seen.iter().all(Option::is_none) {
            tr!("Sees all that isn’t hidden")
        } else {
            tr!("Sees a part")
        };
        let row = ui::row(
            &words::assistant(&entry.name, ""),
            &words::details(&[&words::last_seen(entry.last_seen), reach]),
        );
        row.add_prefix(&ui::icon("avatar-default-symbolic", &[]));
        let name = entry.name.clone();
        ui::link_row(row, "go-next-symbolic", self, async move |page| {
            page.profile.open(&name).await
        })
    }

    async fn add(&self) {
        let how = tr!("A program becomes this assistant with “jarvis-vault mcp --as NAME”.");
        let Some(name) = self
            .shell
            .dialog(tr!("Add an Assistant"), how)
            .ask(tr!("Name"), "", tr!("_Add"))
            .await
        else {
            return;
        };
        let request = Request::new("set_assistant").with("name", name.trim());
        if self
            .shell
            .perform(tr!("Could Not Add the Assistant"), request)
            .await
        {
            self.profile.open(name.trim()).await;
        }
    }
}
