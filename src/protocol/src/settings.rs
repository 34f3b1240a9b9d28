//! The keys of config.json that are ours.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Effect;
use crate::{Error, Result, text};

/// Ordered from the narrowest to the widest.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumString,
    strum::EnumIter,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    Ask,
    Plan,
    #[default]
    Agent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(rename = "obsidianEnabled")]
    pub enabled: bool,
    #[serde(rename = "obsidianVaultPath")]
    pub vault_path: String,
    #[serde(rename = "obsidianMemoryEnabled")]
    pub memory_enabled: bool,
    #[serde(rename = "obsidianMode")]
    pub mode: Mode,
    #[serde(rename = "obsidianAutoApprove")]
    pub auto_approve: bool,
    /// The three lists hold names, since a later version may know more of them.
    #[serde(rename = "obsidianAutoApproveEffects")]
    pub auto_approve_effects: Vec<String>,
    #[serde(rename = "obsidianAllowedActions")]
    pub allowed_actions: Vec<String>,
    #[serde(rename = "obsidianDisabledActions")]
    pub disabled_actions: Vec<String>,
    #[serde(rename = "obsidianAllowMemoryAdditions")]
    pub allow_memory_additions: bool,
    #[serde(rename = "obsidianAskForReads")]
    pub ask_for_reads: bool,
    #[serde(rename = "obsidianAlwaysAsk")]
    pub always_ask: bool,
    /// Exact hosts and `*.suffix` entries. While it has any, no other host can be authorized.
    #[serde(rename = "obsidianWebAllowlist")]
    pub web_allowlist: Vec<String>,
    #[serde(rename = "obsidianApprovalTimeoutSeconds")]
    pub approval_timeout_seconds: u32,
    #[serde(rename = "obsidianRespectExcludedFiles")]
    pub respect_excluded_files: bool,
    /// Blank is off.
    #[serde(rename = "obsidianPrivateMark")]
    pub private_mark: String,
    #[serde(rename = "obsidianEmbeddingModel")]
    pub embedding_model: String,
    #[serde(rename = "obsidianNotifications")]
    pub notifications: bool,
    /// Whether a notification tells of the changes that were made without asking.
    #[serde(rename = "obsidianNotifyChanges")]
    pub notify_changes: bool,
    #[serde(rename = "obsidianGuidance")]
    pub guidance: String,
    /// 0 is no cap.
    #[serde(rename = "obsidianCheckpointCapMiB")]
    pub checkpoint_cap_mib: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            enabled: false,
            vault_path: String::new(),
            memory_enabled: false,
            mode: Mode::Agent,
            auto_approve: false,
            auto_approve_effects: Vec::new(),
            allowed_actions: Vec::new(),
            disabled_actions: Vec::new(),
            allow_memory_additions: false,
            ask_for_reads: false,
            always_ask: false,
            web_allowlist: Vec::new(),
            approval_timeout_seconds: 600,
            respect_excluded_files: true,
            private_mark: "private".to_owned(),
            embedding_model: String::new(),
            notifications: true,
            notify_changes: true,
            guidance: String::new(),
            checkpoint_cap_mib: 0,
        }
    }
}

impl Settings {
    /// Ignores keys that aren't ours, and names the one that is wrong.
    pub fn from_keys(keys: &Map<String, Value>) -> Result<Self> {
        let given = keys
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.clone(), value.clone()));
        let settings: Self = serde_path_to_error::deserialize(Value::Object(given.collect()))
            .map_err(|error| {
                Error::invalid(format!(
                    "{} is wrong: {}",
                    error.path(),
                    text::shorten(&error.inner().to_string(), 200)
                ))
            })?;
        let path = &settings.vault_path;
        let placed = path.trim().is_empty()
            || path == "~"
            || path.starts_with("~/")
            || path.starts_with('/');
        if !placed || path.contains('\0') || path.len() > crate::limits::PATH_BYTES {
            return Err(Error::invalid(
                "obsidianVaultPath must be blank, or a path that starts with / or ~/",
            ));
        }
        if settings.guidance.len() > crate::limits::LABEL_BYTES {
            return Err(Error::invalid(
                "obsidianGuidance is longer than 4,096 bytes",
            ));
        }
        Ok(settings)
    }

    /// One message for each list that holds a name which means nothing.
    pub fn unknown_names(&self, is_action: impl Fn(&str) -> bool) -> Vec<String> {
        fn first_unknown(
            key: &str,
            names: &[String],
            is_known: impl Fn(&str) -> bool,
        ) -> Option<String> {
            let name = names.iter().find(|name| !is_known(name))?;
            Some(format!(
                "{key} holds the unknown name \"{}\"",
                text::shorten(name, 80)
            ))
        }
        let found = [
            first_unknown(
                "obsidianAutoApproveEffects",
                &self.auto_approve_effects,
                |it| it.parse::<Effect>().is_ok(),
            ),
            first_unknown("obsidianAllowedActions", &self.allowed_actions, &is_action),
            first_unknown(
                "obsidianDisabledActions",
                &self.disabled_actions,
                &is_action,
            ),
        ];
        found.into_iter().flatten().collect()
    }

    /// In bytes.
    pub fn checkpoint_cap(&self) -> Option<u64> {
        (self.checkpoint_cap_mib > 0).then(|| u64::from(self.checkpoint_cap_mib) << 20)
    }

    pub fn auto_approves(&self, effect: Effect) -> bool {
        self.auto_approve
            && self
                .auto_approve_effects
                .iter()
                .any(|name| name.parse() == Ok(effect))
    }

    pub fn allows(&self, action: &str) -> bool {
        self.auto_approve && self.allowed_actions.iter().any(|name| name == action)
    }

    pub fn disables(&self, action: &str) -> bool {
        self.disabled_actions.iter().any(|name| name == action)
    }
}
