//! What assistants may do, and what they may do without asking.

mod effects;
mod grants;

use std::cell::Cell;
use std::rc::Rc;

use adw::prelude::*;
use client::{Request, Result};
use protocol::{Grants, Mode, to_json};
use serde_json::json;

use self::effects::Effects;
use self::grants::GrantLists;
pub use self::grants::grant_row;
use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, Notice, Toggle, words};

fn all_modes() -> [(Mode, &'static str, &'static str); 3] {
    [
        (
            Mode::Ask,
            tr!("Ask"),
            tr!("Assistants only read. They can’t change anything."),
        ),
        (
            Mode::Plan,
            tr!("Plan"),
            tr!("Assistants read, and may write the plan of their task. Nothing else changes."),
        ),
        (
            Mode::Agent,
            tr!("Agent"),
            tr!("Assistants read, and change notes with your consent."),
        ),
    ]
}

/// Each switch's key in the settings, title and meaning.
fn all_switches() -> [(&'static str, &'static str, &'static str); 4] {
    [
        (
            "obsidianAlwaysAsk",
            tr!("Paranoid Mode"),
            tr!("Every change asks, whatever you have allowed"),
        ),
        (
            "obsidianAskForReads",
            tr!("Ask Before Reading"),
            tr!("Reading and searching need your consent too"),
        ),
        (
            "obsidianAllowMemoryAdditions",
            tr!("Hands-Free Memory"),
            tr!("Adding to memory doesn’t ask. Rewriting it still does"),
        ),
        (
            "obsidianNotifications",
            tr!("Notifications"),
            tr!("Show each request on the desktop"),
        ),
    ]
}

pub struct PermissionsPage {
    pub widget: gtk::Box,
    shell: Rc<Shell>,
    warning: Notice,
    modes: [gtk::ToggleButton; 3],
    /// The daemon's, so that showing it isn't taken for the user's choice.
    mode: Cell<Mode>,
    meaning: gtk::Label,
    switches: [Toggle; 4],
    effects: Rc<Effects>,
    grants: Rc<GrantLists>,
}

impl PermissionsPage {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let warning = Notice::new();
        let meaning = ui::label("", &["dim-label"]);
        let (chooser, modes) = ui::segments(all_modes().map(|(_, title, _)| title));
        chooser.set_halign(gtk::Align::Fill);
        let switches = all_switches().map(|(key, title, meaning)| {
            let switch = Toggle::new(title, meaning);
            switch.on_flip(shell, async move |shell, on| {
                shell.configure(json!({key: on})).await
            });
            switch
        });
        let effects = Effects::new(shell);
        let grants = GrantLists::new(shell);
        let reset = ui::button(tr!("Reset Permissions…"), &["pill", "destructive-action"]);
        reset.set_halign(gtk::Align::Center);
        let widget = ui::page(&[
            ui::group(
                tr!("Mode"),
                "",
                &[ui::column(8, &[chooser.upcast_ref(), meaning.upcast_ref()]).upcast_ref()],
            )
            .upcast_ref(),
            ui::group(
                tr!("Asking"),
                "",
                &switches.each_ref().map(|switch| switch.row.upcast_ref()),
            )
            .upcast_ref(),
            effects.widget.upcast_ref(),
            // Below the switches, which add to it and must not move under the pointer.
            grants.given.upcast_ref(),
            grants.enrolled.upcast_ref(),
            reset.upcast_ref(),
        ]);
        // Outside the scrolling part, so that it is seen from the switch that causes it.
        warning.widget.add_css_class("edge-to-edge");
        widget.append(&warning.widget);

        let shell = shell.clone();
        let mode = Cell::new(Mode::Ask);
        let page = Rc::new(Self {
            widget,
            shell,
            warning,
            modes,
            mode,
            meaning,
            switches,
            effects,
            grants,
        });
        for (button, (mode, ..)) in page.modes.iter().zip(all_modes()) {
            ui::on_chosen(button, &page, async move |page| {
                if page.mode.replace(mode) != mode {
                    page.shell.configure(json!({"obsidianMode": mode})).await;
                }
            });
        }
        ui::on_click(&reset, &page.shell, async |shell| reset_all(shell).await);
        page.shell.follow(
            &page.widget,
            &[Topic::Settings, Topic::Grants],
            &page,
            async |page| {
                page.load()
                    .await
                    .unwrap_or_else(|failure| page.warning.show(&words::failure(&failure)));
            },
        );
        page
    }

    async fn load(&self) -> Result<()> {
        let status = self.shell.runtime_status().await?.obsidian;
        let grants = self
            .shell
            .command::<Grants>(Request::new("grants"))
            .await?
            .grants;
        let settings = self.shell.settings().await?;
        let permissive = status
            .warnings
            .iter()
            .any(|warning| warning.contains("are permissive"));
        self.warning.show(if permissive {
            tr!(
                "These settings are permissive. With both the web and writing allowed, \
    a page that an assistant reads can steer what it writes, and you are not asked."
            )
        } else {
            ""
        });
        self.mode.set(settings.mode);
        for (button, (_, _, meaning)) in self
            .modes
            .iter()
            .zip(all_modes())
            .filter(|(_, (mode, ..))| *mode == settings.mode)
        {
            button.set_active(true);
            self.meaning.set_text(meaning);
        }
        let keys = to_json(&settings);
        for (switch, (key, ..)) in self.switches.iter().zip(all_switches()) {
            switch.show(keys[key] == true);
        }
        self.effects.show(&settings, &grants);
        self.grants.show(grants);
        Ok(())
    }
}

async fn reset_all(shell: &Shell) {
    if shell
        .dialog(
            tr!("Reset All Permissions?"),
            tr!(
                "Auto-approval and hands-free memory are turned off, and every grant and enrolled command is removed. \
    Paranoid mode stays as it is."
            ),
        )
        .confirm(tr!("_Reset"))
        .await
        && shell.perform(tr!("Could Not Reset the Permissions"), Request::new("reset_permissions")).await
    {
        shell.toast(tr!("Permissions reset"));
    }
}
