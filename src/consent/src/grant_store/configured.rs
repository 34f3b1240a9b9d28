//! The grants that config.json and the profiles hold: reading them, and the keys that change them.

use protocol::{Effect, Settings};
use serde_json::{Map, Value, json};
use storage::Config;
use strum::IntoEnumIterator;

use crate::grant::{Allowed, FROM_SETTINGS, Grant, Reach, Source};
use crate::principal::{AssistantId, Principal};

const MASTER_SWITCH: &str = "obsidianAutoApprove";
const EFFECTS: &str = "obsidianAutoApproveEffects";
const ACTIONS: &str = "obsidianAllowedActions";
const MEMORY_ADDITIONS: &str = "obsidianAllowMemoryAdditions";

type Keys = Map<String, Value>;

/// `actions` names every action that there is.
pub(crate) fn grants_of(
    config: &Config,
    principals: &[Principal],
    actions: &[&'static str],
) -> Vec<Grant> {
    let settings = &config.settings;
    let of_settings = |id: String, allows: Allowed| Grant {
        id,
        allows,
        subject: None,
        reach: Reach::Always,
        only_adds: allows == Allowed::Effect(Effect::Memory),
        assistant: AssistantId::default(),
        vault: None,
        origin: FROM_SETTINGS.to_owned(),
        granted_at: config.saved_at,
        note: None,
        source: Source::Settings,
    };
    let memory = Allowed::Effect(Effect::Memory);

    let mut grants = Vec::new();
    for effect in Effect::iter() {
        if effect.can_be_auto_approved() && settings.auto_approves(effect) {
            let id = format!("effect:{effect}");
            grants.push(of_settings(id, Allowed::Effect(effect)));
        }
    }
    for action in actions {
        if settings.allows(action) {
            let id = format!("action:{action}");
            grants.push(of_settings(id, Allowed::Action(action)));
        }
    }
    if settings.allow_memory_additions {
        grants.push(of_settings("memory-additions".to_owned(), memory));
    }
    for principal in principals {
        if principal.profile.memory_additions {
            let id = format!("memory-additions:{}", principal.name());
            grants.push(Grant {
                assistant: principal.id.clone(),
                source: Source::Profile,
                ..of_settings(id, memory)
            });
        }
    }
    grants
}

/// Turning the master switch on must wake nothing that lay dormant behind it.
pub fn keys_that_grant(effects: &[Effect], settings: &Settings) -> Keys {
    let granted: Vec<Effect> = Effect::iter()
        .filter(|effect| effects.contains(effect) || settings.auto_approves(*effect))
        .collect();
    let mut keys = Keys::new();
    keys.insert(MASTER_SWITCH.to_owned(), json!(true));
    keys.insert(EFFECTS.to_owned(), json!(granted));
    if !settings.auto_approve {
        keys.insert(ACTIONS.to_owned(), json!([]));
    }
    keys
}

/// Names that mean nothing leave the list too.
pub(super) fn keys_that_revoke(revoked: Allowed, settings: &Settings, actions: &[&str]) -> Keys {
    let mut keys = Keys::new();
    match revoked {
        Allowed::Effect(Effect::Memory) => {
            keys.insert(MEMORY_ADDITIONS.to_owned(), json!(false));
        }
        Allowed::Effect(revoked) => {
            let mut names = settings.auto_approve_effects.clone();
            names.retain(|name| name.parse().is_ok_and(|effect: Effect| effect != revoked));
            keys.insert(EFFECTS.to_owned(), json!(names));
        }
        Allowed::Action(revoked) => {
            let mut names = settings.allowed_actions.clone();
            names.retain(|name| name != revoked && actions.contains(&name.as_str()));
            keys.insert(ACTIONS.to_owned(), json!(names));
        }
    }
    keys
}

pub fn keys_that_revoke_all() -> Keys {
    let mut keys = Keys::new();
    keys.insert(MASTER_SWITCH.to_owned(), json!(false));
    keys.insert(EFFECTS.to_owned(), json!([]));
    keys.insert(ACTIONS.to_owned(), json!([]));
    keys.insert(MEMORY_ADDITIONS.to_owned(), json!(false));
    keys
}
