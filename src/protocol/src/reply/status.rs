//! The replies that tell how the daemon and a vault are.

use serde::{Deserialize, Serialize};

use crate::Mode;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub enabled: bool,
    pub memory_enabled: bool,
    pub vault_path: String,
    pub initialized: bool,
    pub accessible: bool,
    pub mode: Mode,
    pub index_ready: bool,
    /// `words`, or `words and meaning` while a model works.
    pub search_by: String,
    /// The local date, which a model doesn't know.
    pub today: String,
    pub assistant: String,
    /// The names that the caller may use.
    pub vaults: Vec<String>,
    /// The stopped assistants. An assistant is told only of itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stopped: Vec<String>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RuntimeStatus {
    pub obsidian: Status,
    pub version: String,
    pub index: IndexProgress,
    pub open_requests: usize,
    /// Whether the caller, or for the user any assistant, can both reach the web and write unasked.
    pub permissive: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IndexProgress {
    pub ready: bool,
    /// Notes indexed, of `total`.
    pub done: usize,
    pub total: usize,
    /// Notes embedded, of `total`. Null without a working model.
    pub embedded: Option<usize>,
    /// PDFs indexed, or given up on, of `pdfs`.
    #[serde(default)]
    pub pdfs_done: usize,
    #[serde(default)]
    pub pdfs: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verified {
    pub ok: bool,
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub ok: bool,
}
