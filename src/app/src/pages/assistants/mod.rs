//! The assistants, each with its own permissions, and the limits that bind them all.

mod editor;
mod effects;
mod everyone;
mod found;
mod grants;
mod limits;
mod mode;
mod profile;
mod tree;

use std::rc::Rc;

use adw::prelude::*;
use client::Result;
use protocol::{AssistantEntry, DEFAULT_ASSISTANT, calls};

use self::everyone::Everyone;
pub use self::found::{Found, renew_rules};
use self::profile::ProfileView;
use super::BrowsePage;
use crate::link::Topic;
use crate::shell::Shell;
use crate::stopping;
use crate::ui::{self, Rows, words};

pub struct AssistantsPage {
    pub widget: gtk::Box,
    shell: Rc<Shell>,
    rows: Rows,
    found: Rc<Found>,
    profile: Rc<ProfileView>,
}

impl AssistantsPage {
    pub fn new(shell: &Rc<Shell>, browse: &Rc<BrowsePage>) -> Rc<Self> {
        let rows = Rows::compact(tr!("Assistants"));
        let add = ui::icon_button("list-add-symbolic", tr!("Add Assistant"));
        let meaning = tr!("Open one to choose what it sees, and what it may do without asking");
        let known = ui::group(tr!("Assistants"), meaning, &[&rows.widget]);
        known.set_header_suffix(Some(&add));
        let found = Found::new(shell);
        let installed = ui::group(tr!("On This Computer"), "", &[&found.rows.widget]);
        let everyone = Everyone::new(shell);
        let page = Rc::new(Self {
            widget: ui::page(&[&known, &installed, &everyone.widget]),
            shell: shell.clone(),
            rows,
            found,
            profile: ProfileView::new(shell, browse),
        });
        ui::on_click(&add, &page, async |page| page.add().await);
        page.rows.on_more(shell.reloader(&page.widget));
        shell.follow(&page.widget, &[Topic::Assistants], &page, async |page| {
            page.rows.await_load(page.load()).await
        });
        page
    }

    async fn load(self: &Rc<Self>) -> Result<()> {
        let mut assistants = self.shell.assistants().await?;
        assistants.sort_by_key(|entry| entry.name == DEFAULT_ASSISTANT);
        self.rows.show(&assistants, false, |entry| self.row(entry));
        self.found.load().await;
        Ok(())
    }

    fn row(self: &Rc<Self>, entry: &AssistantEntry) -> adw::ActionRow {
        let about = words::details(&[&words::last_seen(entry.last_seen), state(entry)]);
        let row = ui::row(&words::profile(&entry.name), &about);
        row.add_prefix(&ui::icon("avatar-default-symbolic", &[]));
        row.add_suffix(&stopping::button(&self.shell, entry));
        let name = entry.name.clone();
        ui::link_row(row, "go-next-symbolic", self, async move |page| {
            page.profile.open(&name).await
        })
    }

    async fn add(&self) {
        let how = tr!("A program becomes this assistant with “jarvis-vault mcp --as NAME”.");
        let question = self.shell.dialog(tr!("Add an Assistant"), how);
        let Some(name) = question.ask(tr!("Name"), "", tr!("_Add")).await else {
            return;
        };
        let call = calls::SetAssistant::new(name.trim());
        if let Some(added) = self
            .shell
            .perform(tr!("Could Not Add the Assistant"), call)
            .await
        {
            self.profile.open(&added.name).await;
        }
    }
}

fn state(entry: &AssistantEntry) -> &'static str {
    let profile = &entry.profile;
    let patterns: Vec<_> = profile
        .vaults
        .iter()
        .map(|vault| profile.share_in(vault).see)
        .collect();
    if entry.error.is_some() {
        tr!("Its profile is damaged")
    } else if entry.stopped {
        tr!("Stopped")
    } else if patterns
        .iter()
        .all(|see| see.as_ref().is_some_and(Vec::is_empty))
    {
        tr!("Sees nothing")
    } else if patterns.iter().all(Option::is_none) {
        tr!("Sees all that isn’t hidden")
    } else {
        tr!("Sees a part")
    }
}
