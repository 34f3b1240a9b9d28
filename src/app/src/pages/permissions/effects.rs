//! The master switch, and a switch for each effect that it can cover.

use std::rc::Rc;

use adw::prelude::*;
use protocol::{Decision, Effect, GrantEntry, Settings};
use serde_json::json;
use tokio::sync::Mutex;

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::{self, Toggle, words};

const EFFECT_COUNT: usize = 11;

fn all_effects() -> [(Effect, &'static str); EFFECT_COUNT] {
    [
        (Effect::Read, tr!("Matters only while reading asks")),
        (
            Effect::NoteEdit,
            tr!("Create, edit and append, outside memory"),
        ),
        (
            Effect::VaultChange,
            tr!("Move, delete and restore files, and make folders"),
        ),
        (Effect::Web, tr!("Reach any host")),
        (Effect::Mcp, tr!("Call the tools of any MCP server")),
        (Effect::Subtask, tr!("Hand work to other agents")),
        (Effect::Skill, tr!("Load any installed skill")),
        (Effect::Recipe, tr!("Follow any saved recipe")),
        (Effect::PluginRead, tr!("Fetch data from other apps")),
        (Effect::PluginWrite, tr!("Change data in other apps")),
        (Effect::Sandbox, tr!("Run code that you haven’t seen")),
    ]
}

pub struct Effects {
    pub widget: adw::PreferencesGroup,
    shell: Rc<Shell>,
    master: Toggle,
    switches: [Toggle; EFFECT_COUNT],
    /// The effects are one key, so two quick flips must not both start from the same list.
    turn: Mutex<()>,
}

impl Effects {
    pub fn new(shell: &Rc<Shell>) -> Rc<Self> {
        let master = Toggle::new(tr!("Auto-Approve"), "");
        let switches =
            all_effects().map(|(effect, meaning)| Toggle::new(words::effect(effect), meaning));
        let limits = tr!(
            "For unnamed assistants in the main vault. Undoing, rewriting memory and changing over 50 files always ask"
        );
        let widget = ui::group(tr!("Without Asking"), limits, &[master.row.upcast_ref()]);
        switches.iter().for_each(|switch| widget.add(&switch.row));
        let effects = Rc::new(Self {
            widget,
            shell: shell.clone(),
            master,
            switches,
            turn: Mutex::default(),
        });
        effects
            .master
            .on_flip(&effects, async |effects, on| effects.flip_master(on).await);
        for (switch, (effect, _)) in effects.switches.iter().zip(all_effects()) {
            switch.on_flip(&effects, async move |effects, on| {
                effects.flip(effect, on).await
            });
        }
        effects
    }

    pub fn show(&self, settings: &Settings, grants: &[GrantEntry]) {
        self.master.show(settings.auto_approve);
        let state = match settings.always_ask {
            true => tr!("Paranoid mode overrides this for every change"),
            false => tr!("What is switched on below goes ahead by itself"),
        };
        ui::retitle(&self.master.row, tr!("Auto-Approve"), state);
        for (switch, (effect, meaning)) in self.switches.iter().zip(all_effects()) {
            let name = effect.to_string();
            let is_whole =
                |grant: &&GrantEntry| grant.subject.is_none() && grant.scope == Decision::Always;
            let origin = grants
                .iter()
                .filter(is_whole)
                .find(|grant| grant.effect == name)
                .map(words::origin);
            let about = format!("{meaning}\n{}", origin.unwrap_or_default());
            ui::retitle(&switch.row, words::effect(effect), about.trim_end());
            let listed = settings.auto_approve_effects.contains(&name);
            switch.show(listed);
            switch.row.set_sensitive(settings.auto_approve);
            switch
                .row
                .set_visible(effect != Effect::Read || settings.ask_for_reads || listed);
        }
    }

    /// Turning it on wakes whatever lay dormant, so that is named first.
    async fn flip_master(&self, on: bool) {
        let Some(settings) = self.settings().await else {
            return;
        };
        let effects = settings
            .auto_approve_effects
            .iter()
            .map(|name| words::effect_named(name).to_owned());
        let dormant: Vec<_> = effects
            .chain(
                settings
                    .allowed_actions
                    .iter()
                    .map(|name| words::action(name)),
            )
            .collect();
        let body = tr!(
            "These will go ahead without asking again: {list}.",
            list = dormant.join(", ")
        );
        if on
            && !dormant.is_empty()
            && !self
                .shell
                .dialog(tr!("Turn On Auto-Approve?"), &body)
                .confirm(tr!("_Turn On"))
                .await
        {
            return self.shell.changed(Topic::Settings);
        }
        self.shell
            .configure(json!({"obsidianAutoApprove": on}))
            .await;
    }

    async fn flip(&self, effect: Effect, on: bool) {
        let is_grave = on && effect == Effect::Sandbox;
        if is_grave
            && !self
                .shell
                .dialog(
                    tr!("Run Code Without Asking?"),
                    tr!("Assistants will run any code in their sandbox without asking. \
    How well that code is confined is up to the assistant, and Jarvis Vault can’t check it or undo it."),
                )
                .confirm(tr!("_Allow"))
                .await
        {
            return self.shell.changed(Topic::Settings);
        }
        let _turn = self.turn.lock().await;
        let Some(Settings {
            auto_approve_effects: mut names,
            ..
        }) = self.settings().await
        else {
            return;
        };
        // The daemon saves no name that it doesn't know.
        names.retain(|name| name.parse().is_ok_and(|listed: Effect| listed != effect));
        names.extend(on.then(|| effect.to_string()));
        self.shell
            .configure(json!({"obsidianAutoApproveEffects": names}))
            .await;
    }

    async fn settings(&self) -> Option<Settings> {
        let settings = self
            .shell
            .settings()
            .await
            .inspect_err(|_| self.shell.changed(Topic::Settings));
        self.shell
            .checked(tr!("Could Not Read the Settings"), settings)
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn there_is_a_switch_for_just_the_effects_that_settings_can_cover() {
        for effect in Effect::iter() {
            assert_eq!(
                all_effects().iter().any(|(listed, _)| *listed == effect),
                effect.can_be_auto_approved(),
                "{effect}"
            );
        }
    }
}
