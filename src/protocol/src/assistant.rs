//! Assistants' profiles, and the vaults that they can reach.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Mode;

/// The assistant of a connection that never identifies.
pub const DEFAULT_ASSISTANT: &str = "default";
/// Stands for the user where an assistant is named.
pub const USER: &str = "user";
/// The vault of `obsidianVaultPath`.
pub const MAIN_VAULT: &str = "main";

/// What one assistant may do. `None` sets no limit of its own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    /// With `change`, it holds in each vault that `shares` doesn't name.
    pub see: Option<Vec<String>>,
    pub change: Option<Vec<String>>,
    /// By the vault's name.
    pub shares: BTreeMap<String, VaultShare>,
    /// The first is used when a call names none.
    pub vaults: Vec<String>,
    pub mode: Option<Mode>,
    pub memory: Option<bool>,
    pub actions: Option<Vec<String>>,
    pub memory_additions: bool,
}

/// What an assistant sees and may change in one vault.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct VaultShare {
    // Both keys must be there: one that was lost would otherwise lift a limit.
    #[serde(deserialize_with = "Option::deserialize")]
    pub see: Option<Vec<String>>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub change: Option<Vec<String>>,
}

impl Profile {
    /// The limits of the vaults that have none of their own.
    pub fn usual_share(&self) -> VaultShare {
        VaultShare {
            see: self.see.clone(),
            change: self.change.clone(),
        }
    }

    pub fn share_in(&self, vault: &str) -> VaultShare {
        self.shares
            .get(vault)
            .cloned()
            .unwrap_or_else(|| self.usual_share())
    }

    /// As `assistants` lists it: `shares` names every vault that it reaches.
    pub fn with_all_shares(mut self) -> Self {
        for vault in &self.vaults {
            self.shares.insert(vault.clone(), self.share_in(vault));
        }
        self
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            see: None,
            change: None,
            shares: BTreeMap::new(),
            vaults: vec![MAIN_VAULT.to_owned()],
            mode: None,
            memory: None,
            actions: None,
            memory_additions: false,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Assistants {
    pub assistants: Vec<AssistantEntry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AssistantEntry {
    pub name: String,
    #[serde(flatten)]
    pub profile: Profile,
    pub last_seen: Option<Timestamp>,
    /// Why its profile can't be read. It can then do nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Vaults {
    pub vaults: Vec<VaultEntry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct VaultEntry {
    pub name: String,
    pub path: String,
    pub accessible: bool,
}
