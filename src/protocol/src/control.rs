//! The replies of the user's own commands.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Decision, FileDiff, Settings, Summary};

/// The reply of `settings` and `configure`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CurrentSettings {
    pub settings: Settings,
    /// Where config.json is.
    pub file: String,
    /// The daemon's `jarvis` folders under the XDG ones, which a sandbox must hide.
    pub state_folder: String,
    pub cache_folder: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Grants {
    pub grants: Vec<GrantEntry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GrantEntry {
    pub id: String,
    /// An effect's name, or `action` for an entry of `obsidianAllowedActions`.
    pub effect: String,
    /// A note, host, fingerprint, command or action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// Any decision but `once` and `deny`.
    pub scope: Decision,
    /// It covers only new notes and appends.
    pub only_adds: bool,
    pub assistant: String,
    /// Null for a grant that holds outside the vaults, or in all of an assistant's.
    pub vault: Option<String>,
    /// `settings`, or the request whose answer made it.
    pub origin: String,
    pub granted_at: Timestamp,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Runs {
    /// Newest first.
    pub runs: Vec<RunEntry>,
    pub next_offset: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunEntry {
    pub run: String,
    /// The run's own title, or else the summary of what it did.
    pub title: String,
    /// What it did. `None` while the vault is out of reach.
    pub meaning: Option<Summary>,
    /// How many calls changed something in it.
    pub total_changes: usize,
    pub program: String,
    pub assistant: String,
    pub vault: String,
    pub started_at: Timestamp,
    pub changed_at: Timestamp,
    /// Higher for the run that changed something later, in any vault and whatever the clock said.
    pub order: i64,
    pub kept: bool,
    pub undone: bool,
    pub is_undo: bool,
    /// In a listing, the first few with short diffs. `runs {run}` gives all, with `before` and
    /// `after`.
    pub files: Vec<FileDiff>,
    pub total_files: usize,
}

/// One line of the operation log, and one journal entry.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct LogEntry {
    pub version: u32,
    pub time: Timestamp,
    pub action: String,
    pub kind: CallKind,
    pub path: String,
    pub destination: String,
    /// What `Authorize` was asked for: the effect and its host, fingerprint or name.
    pub subject: String,
    pub outcome: String,
    pub decision: String,
    pub caller: String,
    pub program: String,
    pub assistant: String,
    /// Empty for a call that concerns no vault.
    pub vault: String,
    pub run: String,
    pub bytes: u64,
    pub duration_us: u64,
    /// The id of the request that the call opened, waited for or answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// The number of the change that the call made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<i64>,
    /// What the call's request asked to change, with no text of a note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<Summary>,
    /// The call was given an outcome that an earlier entry has.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replayed: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CallKind {
    /// The call changed a vault, or tried to.
    Change,
    Read,
    /// A call to `Authorize`.
    Outside,
    #[default]
    #[serde(other)]
    Other,
}
