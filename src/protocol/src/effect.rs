//! The effects that consent is asked for, and how far each can be granted.

use serde::{Deserialize, Serialize};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Effect {
    Read,
    NoteEdit,
    VaultChange,
    Memory,
    HighRisk,
    Web,
    Script,
    Command,
    Mcp,
    Subtask,
    Skill,
    Recipe,
    Sandbox,
    PluginRead,
    PluginWrite,
    Settings,
    SelfModify,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grantable {
    /// Asks each time.
    Never,
    /// An answer grants the whole effect.
    Wholly,
    /// An answer grants one subject. Settings may grant the whole effect.
    BySubjectOrSettings,
    /// Nothing but a grant of that very subject covers it.
    BySubject,
    /// Forbidden unless the user enrolled the subject.
    ByEnrolling,
}

impl Effect {
    pub fn grantable(self) -> Grantable {
        use Effect::*;
        match self {
            Read | NoteEdit | VaultChange => Grantable::Wholly,
            Mcp | Subtask | Skill | Recipe | Sandbox | PluginRead | PluginWrite => {
                Grantable::Wholly
            }
            Memory | HighRisk | Settings | SelfModify => Grantable::Never,
            Web => Grantable::BySubjectOrSettings,
            Script => Grantable::BySubject,
            Command => Grantable::ByEnrolling,
        }
    }

    /// Whether `obsidianAutoApproveEffects` can cover it.
    pub fn can_be_auto_approved(self) -> bool {
        matches!(
            self.grantable(),
            Grantable::Wholly | Grantable::BySubjectOrSettings
        )
    }

    pub fn is_in_vault(self) -> bool {
        matches!(
            self,
            Self::Read | Self::NoteEdit | Self::VaultChange | Self::Memory | Self::HighRisk
        )
    }

    /// Refused in the modes `ask` and `plan` when it comes through `Authorize`.
    pub fn acts_outside(self) -> bool {
        use Effect::*;
        matches!(
            self,
            Script | Command | Mcp | Sandbox | PluginWrite | Settings | SelfModify
        )
    }
}
