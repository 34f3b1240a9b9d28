//! Who a call acts as, and the limits that follow.

use std::sync::Arc;

use protocol::{DEFAULT_ASSISTANT, Mode, Profile, Settings, USER};
use serde::{Deserialize, Serialize};

/// One assistant, for as long as its profile exists. A new profile of the same name has another
/// `token`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AssistantId {
    pub name: String,
    /// Empty for `default` and the user.
    pub token: String,
}

impl Default for AssistantId {
    fn default() -> Self {
        Self {
            name: DEFAULT_ASSISTANT.to_owned(),
            token: String::new(),
        }
    }
}

impl AssistantId {
    pub fn is_default(&self) -> bool {
        self.name == DEFAULT_ASSISTANT
    }

    pub fn is_user(&self) -> bool {
        self.name == USER
    }

    /// A named assistant owns its requests across connections.
    pub fn is_named(&self) -> bool {
        !self.is_default() && !self.is_user()
    }

    /// The user reaches every run. An unnamed program may be handed a run of the user's.
    pub fn reaches_run_of(&self, owner: &Self) -> bool {
        self == owner || self.is_user() || (self.is_default() && owner.is_user())
    }
}

/// The user or an assistant, with its profile as it is now.
#[derive(Debug, Clone, Default)]
pub struct Principal {
    pub id: AssistantId,
    pub profile: Arc<Profile>,
}

impl Principal {
    pub fn user() -> Self {
        Self {
            id: AssistantId {
                name: USER.to_owned(),
                token: String::new(),
            },
            profile: Arc::default(),
        }
    }

    pub fn name(&self) -> &str {
        &self.id.name
    }

    pub fn is_user(&self) -> bool {
        self.id.is_user()
    }

    pub fn mode(&self, settings: &Settings) -> Mode {
        if self.is_user() {
            Mode::Agent
        } else {
            settings.mode.min(self.profile.mode.unwrap_or_default())
        }
    }

    pub fn has_memory(&self, settings: &Settings) -> bool {
        settings.memory_enabled && self.profile.memory != Some(false)
    }

    /// Whether neither the settings nor the profile take this action away.
    pub fn has_action(&self, action: &str, settings: &Settings) -> bool {
        if self.is_user() {
            return true;
        }
        let is_in_profile = match &self.profile.actions {
            Some(actions) => actions.iter().any(|name| name == action),
            None => true,
        };
        is_in_profile && !settings.disables(action)
    }

    pub fn reaches_vault(&self, vault: &str) -> bool {
        self.is_user() || self.profile.vaults.iter().any(|name| name == vault)
    }
}
