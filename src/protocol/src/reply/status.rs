//! The replies that tell how the daemon and a vault are.

use serde::{Deserialize, Serialize};

use crate::{Addressee, Error, Hint, Mode, VaultPath};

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
    /// The file that is open in Obsidian, if the caller may read it unasked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub active_note: Option<VaultPath>,
    /// The stopped assistants. An assistant is told only of itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stopped: Vec<String>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// `warnings` with their hints apart, for a client to word. Only the user gets this.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// `error` with its fact and hint apart, for a client to word. Only the user gets this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<Error>,
}

impl Status {
    pub fn warnings_for_person(&self) -> Vec<String> {
        if self.notices.is_empty() {
            return self.warnings.clone();
        }
        let worded = |notice: &Notice| notice.worded_for(Addressee::Person);
        self.notices.iter().map(worded).collect()
    }

    pub fn error_for_person(&self) -> Option<String> {
        match &self.problem {
            Some(problem) => Some(problem.for_person()),
            None => self.error.clone(),
        }
    }
}

/// A warning, and perhaps what to do about it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Notice {
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<Hint>,
}

impl Notice {
    pub fn with_hint(text: impl Into<String>, hint: Hint) -> Self {
        Self {
            text: text.into(),
            hint: Some(hint),
        }
    }

    pub fn worded_for(&self, addressee: Addressee) -> String {
        match &self.hint {
            Some(hint) => format!("{} {}", self.text, hint.worded_for(addressee)),
            None => self.text.clone(),
        }
    }
}

impl From<String> for Notice {
    fn from(text: String) -> Self {
        Self { text, hint: None }
    }
}

impl From<&Error> for Notice {
    fn from(error: &Error) -> Self {
        Self {
            text: error.without_advice(),
            hint: error.given_hint().cloned(),
        }
    }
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
    pub pdfs_done: usize,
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
