//! An assistant's narrower grants and its enrolled commands, each with the way to take it back.

use std::rc::Rc;

use adw::prelude::*;
use protocol::{Decision, Effect, GrantEntry, calls};

use super::editor::Editor;
use super::effects::Permissions;
use crate::link::Topic;
use crate::ui::{self, Rows, words};

pub struct GrantLists {
    pub given: adw::PreferencesGroup,
    pub enrolled: adw::PreferencesGroup,
    editor: Rc<Editor>,
    grants: Rows,
    commands: Rows,
    entry: gtk::Entry,
}

impl GrantLists {
    pub fn new(editor: &Rc<Editor>) -> Rc<Self> {
        let grants = Rows::compact(tr!("Grants"));
        let given = ui::group(tr!("Grants"), "", &[&grants.widget]);
        let commands = Rows::compact(tr!("Enrolled Commands"));
        let entry = ui::entry(tr!("Command ID"), tr!("Command ID"));
        let enroll = ui::button(tr!("Enroll"), &[]);
        let field = ui::line(6, &[&entry, &enroll]);
        let content = ui::column(12, &[&commands.widget, &field]);
        let enrolled = ui::group(
            tr!("Enrolled Commands"),
            tr!("It may run these, and no others"),
            &[&content],
        );
        enroll.set_sensitive(false);
        let button = enroll.clone();
        entry.connect_changed(move |entry| button.set_sensitive(!entry.text().trim().is_empty()));

        let lists = Rc::new(Self {
            given,
            enrolled,
            editor: editor.clone(),
            grants,
            commands,
            entry,
        });
        ui::on_submit(&lists.entry, &enroll, &lists, async |lists| {
            lists.enroll().await
        });
        for rows in [&lists.grants, &lists.commands] {
            let shell = editor.shell.clone();
            rows.on_more(move || shell.changed(Topic::Grants));
        }
        lists
    }

    pub fn show(&self, permissions: &Permissions) {
        let mut commands = Vec::new();
        let mut grants = Vec::new();
        for grant in permissions.grants {
            if grant.effect.parse() == Ok(Effect::Command) {
                commands.push(grant);
            } else if !permissions.has_switch_for(grant) {
                grants.push(grant);
            }
        }
        self.grants.show(&grants, false, |grant| self.row(grant));
        self.grants.when_blank(tr!(
            "None. When you allow something for a task, a note or a folder, it shows here."
        ));
        self.commands
            .show(&commands, false, |grant| self.row(grant));
        self.commands.widget.set_visible(!commands.is_empty());
        self.enrolled
            .set_visible(!commands.is_empty() || permissions.offers(Effect::Command));
    }

    fn row(&self, grant: &GrantEntry) -> adw::ActionRow {
        let shell = &self.editor.shell;
        let vault = shell.which_vault(grant.vault.as_deref().unwrap_or_default());
        let about = words::details(&[&vault, duration(grant.scope), &words::origin(grant)]);
        let id = grant.id.clone();
        let row = ui::row(&covered(grant), &about);
        ui::button_row(row, tr!("Revoke"), shell, async move |shell| {
            let call = calls::Revoke { id: id.clone() };
            if shell.perform(tr!("Could Not Revoke"), call).await.is_some() {
                shell.toast(tr!("Permission revoked"));
            }
        })
    }

    async fn enroll(&self) {
        let call = calls::Enroll {
            command: self.entry.text().trim().to_owned(),
            assistant: Some(self.editor.name()),
        };
        let heading = tr!("Could Not Enroll the Command");
        if self.editor.shell.perform(heading, call).await.is_some() {
            self.entry.grab_focus();
            self.entry.set_text("");
        }
    }
}

fn covered(grant: &GrantEntry) -> String {
    let Some(subject) = &grant.subject else {
        return words::effect_named(&grant.effect).to_owned();
    };
    if grant.scope == Decision::Folder {
        let folder = subject.trim_end_matches('/');
        return if grant.only_adds {
            tr!("Add to Notes in “{folder}”", folder = folder)
        } else {
            tr!("Edit Notes in “{folder}”", folder = folder)
        };
    }
    match grant.effect.parse() {
        Ok(Effect::Command) => subject.clone(),
        Ok(effect) => format!("{}: {subject}", words::effect(effect)),
        // The only grant that is of no effect is that of an action.
        Err(_) => words::action(subject),
    }
}

fn duration(scope: Decision) -> &'static str {
    match scope {
        Decision::Run => tr!("For one task"),
        Decision::Session => tr!("For one session"),
        Decision::Here | Decision::Folder | Decision::Always => tr!("Always"),
        Decision::Once | Decision::Deny => "",
    }
}
