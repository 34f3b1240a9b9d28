//! The switches for what one assistant may do without asking.

use std::cell::RefCell;
use std::rc::Rc;

use adw::prelude::*;
use client::Result;
use protocol::calls::{self, Call};
use protocol::{AssistantEntry, DEFAULT_ASSISTANT, Decision, Effect, GrantEntry, Settings};
use tokio::sync::Mutex;

use super::editor::Editor;
use crate::link::Topic;
use crate::ui::{self, Notice, Toggle, words};

fn all_switches() -> [(Effect, &'static str); 12] {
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
        (
            Effect::Memory,
            tr!("Add to memory. Rewriting it still asks"),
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

/// All that the switches show.
pub struct Permissions<'a> {
    pub assistant: &'a AssistantEntry,
    pub vault: Option<String>,
    /// Only the grants of this assistant.
    pub grants: &'a [GrantEntry],
    pub settings: &'a Settings,
    /// The user wants to see the effects that the assistant has never asked for.
    pub shows_unused: bool,
}

impl Permissions<'_> {
    /// Whether a switch shows this grant, so that it needs no row of its own.
    pub fn has_switch_for(&self, grant: &GrantEntry) -> bool {
        let vault = self.vault.as_deref();
        all_switches()
            .iter()
            .any(|(effect, _)| is_switch_of(grant, *effect, vault))
    }

    /// Whether the page offers controls for an effect outside the vault.
    pub fn offers(&self, effect: Effect) -> bool {
        self.shows_unused || self.assistant.outside_effects.contains(&effect)
    }

    fn grant_of(&self, effect: Effect) -> Option<&GrantEntry> {
        self.grants
            .iter()
            .find(|grant| is_switch_of(grant, effect, self.vault.as_deref()))
    }

    fn is_permissive(&self) -> bool {
        let is_on = |effect| self.grant_of(effect).is_some();
        let writes = is_on(Effect::NoteEdit) || is_on(Effect::VaultChange);
        is_on(Effect::Web) && writes && !self.settings.always_ask
    }
}

/// Whether `grant` allows, for good, all that the switch of `effect` stands for.
fn is_switch_of(grant: &GrantEntry, effect: Effect, vault: Option<&str>) -> bool {
    if grant.effect.parse() != Ok(effect) || grant.scope != Decision::Always {
        return false;
    }
    // Hands-free memory is the only grant of memory, and one switch serves all the vaults.
    if effect == Effect::Memory {
        return true;
    }
    grant.subject.is_none() && (grant.vault.is_none() || grant.vault.as_deref() == vault)
}

pub struct Effects {
    pub in_vault: adw::PreferencesGroup,
    pub outside: adw::PreferencesGroup,
    pub warning: Notice,
    editor: Rc<Editor>,
    /// The settings' master switch, which only unnamed assistants have.
    master: Toggle,
    switches: Vec<Switch>,
    vault: RefCell<Option<String>>,
    /// Flips reach the daemon in the order in which they were made.
    turn: Mutex<()>,
}

struct Switch {
    effect: Effect,
    meaning: &'static str,
    toggle: Toggle,
}

impl Effects {
    pub fn new(editor: &Rc<Editor>) -> Rc<Self> {
        let master = Toggle::new(
            tr!("Auto-Approve"),
            tr!("Turning this off pauses the switches below, and keeps them for later"),
        );
        let in_vault = ui::group(tr!("Without Asking"), "", &[&master.row]);
        let meaning = tr!("What it may do elsewhere without asking");
        let outside = ui::group(tr!("Outside the Vault"), meaning, &[]);
        let mut switches = Vec::new();
        for (effect, meaning) in all_switches() {
            let toggle = Toggle::new(title(effect), meaning);
            let group = if effect.is_in_vault() {
                &in_vault
            } else {
                &outside
            };
            group.add(&toggle.row);
            switches.push(Switch {
                effect,
                meaning,
                toggle,
            });
        }
        let warning = Notice::new();
        warning.widget.add_css_class("edge-to-edge");
        let effects = Rc::new(Self {
            in_vault,
            outside,
            warning,
            editor: editor.clone(),
            master,
            switches,
            vault: RefCell::default(),
            turn: Mutex::default(),
        });
        effects
            .master
            .on_flip(&effects, async |effects, on| effects.flip_master(on).await);
        for switch in &effects.switches {
            let effect = switch.effect;
            switch.toggle.on_flip(&effects, async move |effects, on| {
                effects.flip(effect, on).await
            });
        }
        effects
    }

    pub fn show(&self, permissions: &Permissions) {
        let settings = permissions.settings;
        self.vault.replace(permissions.vault.clone());
        self.master.show(settings.auto_approve);
        self.master
            .row
            .set_visible(permissions.assistant.name == DEFAULT_ASSISTANT);
        let limits = if settings.always_ask {
            tr!("Paranoid mode overrides these for every change")
        } else {
            tr!("Undoing, rewriting memory and changing over 50 files always ask")
        };
        let vault = self
            .editor
            .shell
            .which_vault(permissions.vault.as_deref().unwrap_or_default());
        ui::describe_group(&self.in_vault, &words::details(&[&vault, limits]));

        let mut shows_outside = false;
        for switch in &self.switches {
            let grant = permissions.grant_of(switch.effect);
            let is_shown = grant.is_some() || is_useful(switch.effect, permissions);
            let origin = grant.map(words::origin).unwrap_or_default();
            let about = format!("{}\n{origin}", switch.meaning);
            ui::retitle(&switch.toggle.row, title(switch.effect), about.trim_end());
            switch.toggle.show(grant.is_some());
            switch.toggle.row.set_visible(is_shown);
            shows_outside |= is_shown && !switch.effect.is_in_vault();
        }
        self.outside.set_visible(shows_outside);
        let warning = tr!(
            "These settings are permissive. With both the web and writing allowed, a page that the \
            assistant reads can steer what it writes, and you are not asked."
        );
        self.warning.show(if permissions.is_permissive() {
            warning
        } else {
            ""
        });
    }

    /// Turning it on wakes whatever lay dormant, so that is named first.
    async fn flip_master(&self, on: bool) {
        let shell = &self.editor.shell;
        if on && !self.agrees_to_wake().await {
            return shell.changed(Topic::Settings);
        }
        shell.configure(|settings| settings.auto_approve = on).await;
    }

    async fn agrees_to_wake(&self) -> bool {
        let shell = &self.editor.shell;
        let Some(settings) =
            shell.checked(tr!("Could Not Read the Settings"), shell.settings().await)
        else {
            return false;
        };
        let effects = settings.auto_approve_effects.iter();
        let mut dormant: Vec<String> = effects
            .map(|name| words::effect_named(name).to_owned())
            .collect();
        dormant.extend(
            settings
                .allowed_actions
                .iter()
                .map(|name| words::action(name)),
        );
        if dormant.is_empty() {
            return true;
        }
        let body = tr!(
            "These will go ahead without asking again: {list}.",
            list = dormant.join(", ")
        );
        let question = shell.dialog(tr!("Turn On Auto-Approve?"), &body);
        question.confirm(tr!("_Turn On")).await
    }

    async fn flip(&self, effect: Effect, on: bool) {
        let shell = &self.editor.shell;
        // The page may show another assistant by the time that this flip has its turn.
        let assistant = self.editor.name();
        let vault = self.vault.borrow().clone();
        let _turn = self.turn.lock().await;
        if !on {
            let revoked = self.revoke(&assistant, effect, vault.as_deref()).await;
            shell.checked(tr!("Could Not Revoke"), revoked);
        } else if effect != Effect::Sandbox || self.agrees_to_code().await {
            let call = calls::GrantEffect { assistant, effect };
            let vault = if effect.is_in_vault() { vault } else { None };
            shell
                .perform(tr!("Could Not Allow It"), call.in_vault(vault))
                .await;
        }
        // After a failure too, so that the switch goes back to what is true.
        shell.changed(Topic::Grants);
    }

    async fn revoke(&self, assistant: &str, effect: Effect, vault: Option<&str>) -> Result<()> {
        let shell = &self.editor.shell;
        for grant in shell.send(calls::ListGrants {}).await?.grants {
            if grant.assistant == assistant && is_switch_of(&grant, effect, vault) {
                shell.send(calls::Revoke { id: grant.id }).await?;
            }
        }
        Ok(())
    }

    async fn agrees_to_code(&self) -> bool {
        let meaning = tr!(
            "It will run any code in its sandbox without asking. How well that code is confined is \
            up to the assistant, and Jarvis Vault can’t check it or undo it."
        );
        let question = self
            .editor
            .shell
            .dialog(tr!("Run Code Without Asking?"), meaning);
        question.confirm(tr!("_Allow")).await
    }
}

fn title(effect: Effect) -> &'static str {
    match effect {
        Effect::Memory => tr!("Hands-Free Memory"),
        _ => words::effect(effect),
    }
}

/// Whether turning the switch on would spare this assistant a question.
fn is_useful(effect: Effect, permissions: &Permissions) -> bool {
    match effect {
        Effect::Read => permissions.settings.ask_for_reads,
        _ if effect.is_in_vault() => permissions.vault.is_some(),
        _ => permissions.offers(effect),
    }
}

#[cfg(test)]
mod tests {
    use strum::IntoEnumIterator;

    use super::*;

    #[test]
    fn there_is_a_switch_for_memory_and_for_each_effect_that_can_be_granted_whole() {
        for effect in Effect::iter() {
            let has_switch = all_switches().iter().any(|(listed, _)| *listed == effect);
            let needs_switch = effect.can_be_auto_approved() || effect == Effect::Memory;
            assert_eq!(has_switch, needs_switch, "{effect}");
        }
    }
}
