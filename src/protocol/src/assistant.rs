//! Assistants' profiles, and the vaults that they can reach.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Effect, Mode};

/// The assistant of a connection that never identifies.
pub const DEFAULT_ASSISTANT: &str = "default";
/// Stands for the user where an assistant is named.
pub const USER: &str = "user";
/// The vault of `obsidianVaultPath`.
pub const MAIN_VAULT: &str = "main";
/// As a call's `run`, it stands for the caller's current task, which the daemon begins and ends.
pub const TASK_RUN: &str = "task";

/// The name that the user knows an assistant by. `connect` names a profile after its client.
pub fn display_name(assistant: &str) -> &str {
    match assistant {
        "claude" => "Claude Code",
        "codex" => "Codex",
        "cursor" => "Cursor",
        "gemini" => "Gemini CLI",
        "goose" => "Goose",
        "home-assistant" => "Home Assistant",
        "lmstudio" => "LM Studio",
        "newelle" => "Newelle",
        "open-webui" => "Open WebUI",
        "vscode" => "VS Code",
        "zed" => "Zed",
        chosen_by_the_user => chosen_by_the_user,
    }
}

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
    pub tools: ToolSet,
}

/// Which tools an assistant's model is offered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ToolSet {
    /// The one tool `obsidian`, with every action.
    #[default]
    Full,
    /// A flat tool for each everyday job, for a small model.
    Simple,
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
            tools: ToolSet::Full,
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
    pub display_name: String,
    #[serde(flatten)]
    pub profile: Profile,
    pub last_seen: Option<Timestamp>,
    pub stopped: bool,
    /// The effects outside the vault that it has ever asked for.
    pub outside_effects: Vec<Effect>,
    /// Why its profile can't be read. It can then do nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// The reply of `stop` and `resume`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Stopped {
    /// The names of all assistants that are stopped now.
    pub stopped: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Vaults {
    pub vaults: Vec<VaultEntry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct VaultEntry {
    pub name: String,
    /// The name that the user knows it by. For `main`, that is the name of its folder.
    pub title: String,
    pub path: String,
    pub accessible: bool,
}
