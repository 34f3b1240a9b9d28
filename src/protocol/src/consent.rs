//! Requests for consent, and their answers.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Effect, Error, ErrorKind, Hint, Summary, VaultPath};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::EnumIter,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Decision {
    Once,
    Run,
    Session,
    Here,
    Folder,
    Always,
    Deny,
}

/// The second argument of the `Resolved` signal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Resolution {
    Allowed,
    Denied,
    Expired,
    Withdrawn,
}

impl Resolution {
    /// What the caller is told of a request that ended without a yes.
    pub fn refusal(self) -> Error {
        let denied = |fact: &str| ErrorKind::Denied.because(format!("{fact} Nothing was done."));
        match self {
            Self::Expired => {
                denied("the request expired unanswered.").hint(Hint::AskBeforeRetrying)
            }
            Self::Withdrawn => denied("the request was withdrawn."),
            Self::Denied | Self::Allowed => denied("the user said no.").hint(Hint::DoNotRetry),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OpenRequests {
    pub requests: Vec<OpenRequest>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OpenRequest {
    pub id: String,
    /// An action's name, or `authorize`.
    pub action: String,
    pub effects: Vec<Effect>,
    /// One line, in the daemon's words. It quotes paths and subjects, so it is the caller's text
    /// too.
    pub summary: String,
    /// For a change: what `summary` was worded from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meaning: Option<Summary>,
    /// Lines, over all files.
    pub added: usize,
    pub removed: usize,
    pub paths: Vec<VaultPath>,
    /// The unique name on the bus.
    pub caller: String,
    /// The caller's process name and id. The name is its own choice, so only a hint.
    pub program: String,
    pub assistant: String,
    /// The name that the user knows the assistant by. For `default`, it is the program's name.
    pub asker: String,
    /// Null for `Authorize`.
    pub vault: Option<String>,
    /// The name that the user knows the vault by.
    pub vault_title: Option<String>,
    /// What the user should know before saying yes.
    pub warnings: Vec<String>,
    pub expires_at: Option<Timestamp>,
    pub decisions: Vec<Decision>,
    /// What the decision `folder` would grant, where it is offered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<FolderOffer>,
}

impl OpenRequest {
    /// The summary, in the user's language if the request is for a change.
    pub fn in_words(&self) -> String {
        match &self.meaning {
            Some(meaning) => meaning.in_words(),
            None => self.summary.clone(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FolderOffer {
    pub path: VaultPath,
    /// New notes and appends only.
    pub only_adds: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DescribedRequest {
    #[serde(flatten)]
    pub request: OpenRequest,
    pub files: Vec<FileDiff>,
}

/// What a plan or a run does to one file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FileDiff {
    #[serde(flatten)]
    pub change: FileChange,
    /// Null where there is no text: a file that is new, gone, only moved, binary or too large to
    /// show.
    pub before: Option<String>,
    pub after: Option<String>,
    /// A unified diff, or one line that says why there is none.
    pub diff: String,
    /// Whether `Decide` takes new content for it.
    pub editable: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FileChange {
    pub path: VaultPath,
    pub kind: ChangeKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub destination: Option<VaultPath>,
    pub added: usize,
    pub removed: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ChangeKind {
    Create,
    Modify,
    Move,
    Delete,
    Restore,
    Mkdir,
    Rmdir,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunChanges {
    pub files: Vec<FileChange>,
    pub next_offset: Option<usize>,
}

/// The `files` of an answer.
#[derive(Debug, Clone, Default)]
pub struct Amendments {
    pub files: Vec<Amendment>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Amendment {
    pub path: String,
    pub content: Option<String>,
    #[serde(default)]
    pub skip: bool,
}

/// The argument of `Decide`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub id: String,
    pub decision: Decision,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<Amendment>>,
}

/// The reply of `Decide`.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Decided {
    pub outcome: AnswerOutcome,
    /// Why it failed, starting with the error's name.
    pub error: Option<String>,
    pub run: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AnswerOutcome {
    Applied,
    Denied,
    Failed,
}

/// The argument of `Authorize`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Authorization {
    pub effect: Effect,
    pub subject: String,
    pub summary: Option<String>,
    pub run: Option<String>,
    pub wait_ms: Option<u64>,
    pub request_id: Option<String>,
}
