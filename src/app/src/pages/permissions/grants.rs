//! What the user has granted and enrolled, each with the way to take it back.

use std::cell::RefCell;
use std::rc::Rc;

use adw::prelude::*;
use client::Request;
use protocol::{Decision, Effect, GrantEntry};

use crate::shell::Shell;
use crate::ui::{self, Rows, words};

pub struct GrantLists {
    pub given: adw::PreferencesGroup,
    pub enrolled: adw::PreferencesGroup,
    shell: Rc<Shell>,
    grants: Rows,
    commands: Rows,
    entry: gtk::Entry,
    all: RefCell<Vec<GrantEntry>>,
}

impl GrantLists {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let grants = Rows::new(tr!("Grants"));
        let commands = Rows::new(tr!("Enrolled Commands"));
        let given = ui::group(tr!("Grants"), "", &[grants.widget.upcast_ref()]);
        let entry = ui::entry(tr!("Command ID"), tr!("Command ID"));
        let enroll = ui::button(tr!("Enroll"), &[]);
        let field = ui::line(6, &[entry.upcast_ref(), enroll.upcast_ref()]);
        let both = ui::column(12, &[commands.widget.upcast_ref(), field.upcast_ref()]);
        let enrolled = ui::group(
            tr!("Enrolled Commands"),
            tr!("Assistants may run these, and no others"),
            &[both.upcast_ref()],
        );
        enroll.set_sensitive(false);
        let button = enroll.clone();
        entry.connect_changed(move |entry| button.set_sensitive(!entry.text().trim().is_empty()));

        let lists = Rc::new(Self {
            given,
            enrolled,
            shell: shell.clone(),
            grants,
            commands,
            entry,
            all: RefCell::default(),
        });
        ui::on_submit(&lists.entry, &enroll, &lists, async |lists| {
            lists.enroll().await
        });
        for rows in [&lists.grants, &lists.commands] {
            rows.on_more(ui::starter(&lists, async |lists| {
                lists.show(lists.all.take())
            }));
        }
        lists
    }

    pub fn show(&self, all: Vec<GrantEntry>) {
        let (commands, grants): (Vec<_>, Vec<_>) = all
            .iter()
            .partition(|grant| grant.effect.parse() == Ok(Effect::Command));
        self.grants
            .show(&grants, false, |grant| grant_row(&self.shell, grant));
        self.commands
            .show(&commands, false, |grant| grant_row(&self.shell, grant));
        self.grants.widget.set_visible(!grants.is_empty());
        self.commands.widget.set_visible(!commands.is_empty());
        let none = tr!("None. When you allow something for longer than once, it shows here.");
        self.given
            .set_description(Some(if grants.is_empty() { none } else { "" }));
        self.all.replace(all);
    }

    async fn enroll(&self) {
        let request = Request::new("enroll").with("command", self.entry.text().trim().to_owned());
        if self
            .shell
            .perform(tr!("Could Not Enroll the Command"), request)
            .await
        {
            self.entry.grab_focus();
            self.entry.set_text("");
        }
    }
}

pub fn grant_row(shell: &Rc<Shell>, grant: &GrantEntry) -> adw::ActionRow {
    let vault = grant
        .vault
        .as_ref()
        .map(|vault| words::vault(vault))
        .unwrap_or_default();
    let about = [
        &words::assistant(&grant.assistant, ""),
        &vault,
        reach(grant.scope),
        &words::origin(grant),
    ];
    let row = ui::row(&covered(grant), &words::details(&about));
    let id = grant.id.clone();
    ui::button_row(row, tr!("Revoke"), shell, async move |shell| {
        if shell
            .perform(
                tr!("Could Not Revoke"),
                Request::new("revoke").with("id", id.clone()),
            )
            .await
        {
            shell.toast(tr!("Permission revoked"));
        }
    })
}

fn covered(grant: &GrantEntry) -> String {
    match &grant.subject {
        Some(folder) if grant.scope == Decision::Folder => match grant.only_adds {
            true => tr!(
                "Add to Notes in “{folder}”",
                folder = folder.trim_end_matches('/')
            ),
            false => tr!(
                "Edit Notes in “{folder}”",
                folder = folder.trim_end_matches('/')
            ),
        },
        Some(command) if grant.effect.parse() == Ok(Effect::Command) => command.clone(),
        Some(action) if grant.effect == "action" => words::action(action),
        Some(_) if grant.effect.parse() == Ok(Effect::Memory) => {
            tr!("Hands-Free Memory").to_owned()
        }
        Some(subject) => format!("{}: {subject}", words::effect_named(&grant.effect)),
        None => words::effect_named(&grant.effect).to_owned(),
    }
}

fn reach(scope: Decision) -> &'static str {
    match scope {
        Decision::Run => tr!("For one task"),
        Decision::Session => tr!("For one session"),
        Decision::Here | Decision::Folder | Decision::Always => tr!("Always"),
        Decision::Once | Decision::Deny => "",
    }
}
