//! What an answer, or enrolling, leaves behind.

use jiff::Timestamp;
use protocol::{Decision, Effect, Grantable, MAIN_VAULT};
use serde::{Deserialize, Serialize};

use crate::need::Need;
use crate::principal::AssistantId;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    pub id: String,
    pub effect: Effect,
    /// A note, a folder with its trailing slash, a host, a fingerprint or a name. `None` is the
    /// whole effect.
    pub subject: Option<String>,
    pub reach: Reach,
    /// It covers only new notes and appends.
    pub only_adds: bool,
    pub assistant: AssistantId,
    /// `None` for an effect outside the vaults.
    pub vault: Option<VaultKey>,
    pub origin: String,
    pub granted_at: Timestamp,
    /// Of a `here` grant, from its first use on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<NoteIdentity>,
}

/// What tells the note of a `here` grant from another that takes its name. Times are in nanoseconds
/// since 1970.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoteIdentity {
    pub inode: u64,
    /// `None` where the file system keeps no such time.
    pub born: Option<i64>,
    pub changed: i64,
    /// The hashes of a few of its lines, by which a new file can be told for a new version.
    pub lines: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    #[serde(skip)]
    Run(String),
    #[serde(skip)]
    Session(String),
    Here,
    Folder,
    Always,
}

/// A grant needs both to match, so it doesn't pass to another vault that is put under the same
/// name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct VaultKey {
    pub name: String,
    pub identity: String,
}

/// Where a call comes from, to tell which grants reach it.
#[derive(Debug, Clone, Copy)]
pub struct Origin<'a> {
    pub run: Option<&'a str>,
    pub connection: &'a str,
    pub vault: Option<&'a VaultKey>,
}

impl Reach {
    pub fn is_saved(&self) -> bool {
        !matches!(self, Self::Run(_) | Self::Session(_))
    }

    pub fn decision(&self) -> Decision {
        match self {
            Self::Run(_) => Decision::Run,
            Self::Session(_) => Decision::Session,
            Self::Here => Decision::Here,
            Self::Folder => Decision::Folder,
            Self::Always => Decision::Always,
        }
    }
}

impl Grant {
    /// The `always` of `default` in `main` lives in the settings. Such a grant only records where
    /// it came from.
    pub fn is_provenance(&self) -> bool {
        let in_main = self
            .vault
            .as_ref()
            .is_none_or(|vault| vault.name == MAIN_VAULT);
        self.reach == Reach::Always
            && self.subject.is_none()
            && self.assistant.is_default()
            && in_main
    }

    pub(crate) fn covers(&self, need: &Need, assistant: &AssistantId, origin: Origin) -> bool {
        let is_own = self.assistant == *assistant && self.vault.as_ref() == origin.vault;
        let reaches = match &self.reach {
            Reach::Run(run) => origin.run == Some(run),
            Reach::Session(connection) => origin.connection == connection,
            Reach::Here | Reach::Folder | Reach::Always => true,
        };
        let fits = match (&self.subject, &need.subject) {
            (None, _) => need.effect.grantable() == Grantable::Wholly && !self.is_provenance(),
            (Some(folder), Some(note)) if self.reach == Reach::Folder => note.starts_with(folder),
            (own, needed) => own == needed,
        };
        self.effect == need.effect
            && is_own
            && reaches
            && fits
            && (need.only_adds || !self.only_adds)
    }

    /// Whether both allow the same.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let Self {
            id,
            origin,
            granted_at,
            note,
            ..
        } = self.clone();
        *self
            == Self {
                id,
                origin,
                granted_at,
                note,
                ..other.clone()
            }
    }
}
