//! The replies of `rules` and `folders`: what is kept from assistants, and why.

use serde::{Deserialize, Serialize};

use super::{EntryKind, VaultPath};

/// Its name is also its field in `set_rule`.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Restriction {
    Hidden,
    Protected,
}

impl Restriction {
    pub const ALL: [Self; 2] = [Self::Hidden, Self::Protected];

    /// The name of its rule file, in the vault's root.
    pub fn file(self) -> &'static str {
        match self {
            Self::Hidden => ".obsidian-agentignore",
            Self::Protected => ".obsidian-agentprotected",
        }
    }
}

/// An entry of `rules`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Restricted {
    pub path: VaultPath,
    #[serde(rename = "type")]
    pub kind: EntryKind,
    pub restriction: Restriction,
    #[serde(flatten)]
    pub cause: RestrictionCause,
    /// Set where it binds only this assistant, by its profile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assistant: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "cause", rename_all = "lowercase")]
pub enum RestrictionCause {
    Rule {
        file: String,
        line: usize,
        pattern: String,
    },
    /// Obsidian's "Excluded files".
    Excluded,
    /// The memory switch is off.
    Memory,
    /// The note has the private mark.
    Mark,
    /// A rule names it as it was called before.
    Renamed { from: VaultPath },
    /// It is a copy of a restricted file.
    Copy { of: VaultPath },
    /// A private note embeds or links it, or did so.
    Attachment { of: VaultPath },
}

/// An entry of `folders`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FolderEntry {
    pub path: VaultPath,
    /// Matches just this folder, in a profile or a rule file.
    pub pattern: String,
    pub has_folders: bool,
    /// These two go by the profile alone.
    pub sees: bool,
    pub changes: bool,
}
