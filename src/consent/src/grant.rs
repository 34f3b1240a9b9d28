//! A grant lets an assistant do something without being asked.

use jiff::Timestamp;
use protocol::{Decision, Effect, GrantEntry, Grantable, MAIN_VAULT, Result, random_token};
use serde::{Deserialize, Serialize};

use crate::need::Need;
use crate::principal::AssistantId;

/// The origin of a grant that no request led to.
pub(crate) const FROM_SETTINGS: &str = "settings";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    pub id: String,
    #[serde(rename = "effect")]
    pub allows: Allowed,
    /// A note, a folder with its trailing slash, a host, a fingerprint or a name. `None` is the
    /// whole effect.
    pub subject: Option<String>,
    pub reach: Reach,
    /// The grant covers only new notes and appends.
    pub only_adds: bool,
    pub assistant: AssistantId,
    /// `None` for an effect outside the vaults, and for a grant of the settings or a profile.
    pub vault: Option<VaultKey>,
    /// `settings`, or the request whose answer made the grant.
    pub origin: String,
    pub granted_at: Timestamp,
    /// The note of a `here` grant, from the grant's first use on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<NoteIdentity>,
    #[serde(skip)]
    pub source: Source,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Allowed {
    Effect(Effect),
    /// An entry of `obsidianAllowedActions`: each effect of this action that can be granted.
    #[serde(skip)]
    Action(ActionName),
}

/// An alias, so that serde doesn't take the name for text that is borrowed from its input.
type ActionName = &'static str;

/// Where a grant is written down, and so where it is taken back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Source {
    /// In grants.json or, for a run or a connection, in memory.
    #[default]
    Store,
    /// In a key of config.json. These serve only `default`, in `main` and outside the vaults.
    Settings,
    /// In the `memoryAdditions` of a profile, which holds in all of the assistant's vaults.
    Profile,
}

/// What tells the note of a `here` grant from another that takes its name. Times are in nanoseconds
/// since 1970.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoteIdentity {
    pub inode: u64,
    /// `None` where the file system keeps no such time.
    pub born: Option<i64>,
    pub changed: i64,
    /// The hashes of a few lines, by which a new file can be recognized as a new version.
    pub lines: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    /// Holds the run's id.
    #[serde(skip)]
    Run(String),
    /// Holds the connection's name.
    #[serde(skip)]
    Session(String),
    Here,
    Folder,
    Always,
}

/// Both parts must match, so that a grant doesn't pass to another vault that takes the name.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct VaultKey {
    pub name: String,
    pub identity: String,
}

/// Where a call comes from, which tells the grants that reach it.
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
    /// A new grant of a whole effect, until it is revoked.
    pub fn always(effect: Effect, assistant: AssistantId) -> Result<Self> {
        Ok(Self {
            id: random_token(4)?,
            allows: Allowed::Effect(effect),
            subject: None,
            reach: Reach::Always,
            only_adds: false,
            assistant,
            vault: None,
            origin: FROM_SETTINGS.to_owned(),
            granted_at: Timestamp::now(),
            note: None,
            source: Source::Store,
        })
    }

    pub fn effect(&self) -> Option<Effect> {
        match self.allows {
            Allowed::Effect(effect) => Some(effect),
            Allowed::Action(_) => None,
        }
    }

    /// The effect that this grant switches on in config.json, if it is an `always` of `default` in
    /// `main`. The key then does the granting, and the stored grant only records its origin.
    pub fn switch_in_settings(&self) -> Option<Effect> {
        let is_switch = self.source == Source::Store
            && self.is_for_good_and_whole()
            && self.assistant.is_default()
            && is_main_or_outside(self.vault.as_ref());
        if is_switch { self.effect() } else { None }
    }

    /// As `grants` lists it.
    pub fn entry(&self) -> GrantEntry {
        let (effect, subject) = match self.allows {
            Allowed::Effect(Effect::Memory) => {
                (Effect::Memory.to_string(), Some("additions".to_owned()))
            }
            Allowed::Effect(effect) => (effect.to_string(), self.subject.clone()),
            Allowed::Action(action) => ("action".to_owned(), Some(action.to_owned())),
        };
        let is_in_vault = self.effect().is_none_or(Effect::is_in_vault);
        let vault = match self.source {
            Source::Settings if is_in_vault => Some(MAIN_VAULT.to_owned()),
            _ => self.vault.as_ref().map(|vault| vault.name.clone()),
        };
        GrantEntry {
            id: self.id.clone(),
            effect,
            subject,
            scope: self.reach.decision(),
            only_adds: self.only_adds,
            assistant: self.assistant.name.clone(),
            vault,
            origin: self.origin.clone(),
            granted_at: self.granted_at,
        }
    }

    /// The `decision` in the log of a call that this grant allowed.
    pub(crate) fn reason(&self) -> String {
        match (self.source, self.allows) {
            (Source::Store, _) => format!("grant:{}", self.reach.decision()),
            (_, Allowed::Effect(Effect::Memory)) => "memory-additions".to_owned(),
            (_, Allowed::Effect(_)) => "auto-approve".to_owned(),
            (_, Allowed::Action(_)) => "allowed-action".to_owned(),
        }
    }

    pub(crate) fn covers(&self, need: &Need, assistant: &AssistantId, origin: Origin) -> bool {
        self.assistant == *assistant && self.reaches(origin) && self.includes(need)
    }

    pub(crate) fn is_for_good_and_whole(&self) -> bool {
        self.reach == Reach::Always && self.subject.is_none()
    }

    pub(crate) fn allows_the_same_as(&self, other: &Self) -> bool {
        self.allows == other.allows
            && self.subject == other.subject
            && self.reach == other.reach
            && self.only_adds == other.only_adds
            && self.assistant == other.assistant
            && self.vault == other.vault
    }

    fn reaches(&self, origin: Origin) -> bool {
        let reaches_the_vault = match self.source {
            Source::Store => self.vault.as_ref() == origin.vault,
            Source::Settings => is_main_or_outside(origin.vault),
            Source::Profile => true,
        };
        let reaches_the_call = match &self.reach {
            Reach::Run(run) => origin.run == Some(run),
            Reach::Session(connection) => origin.connection == connection,
            Reach::Here | Reach::Folder | Reach::Always => true,
        };
        reaches_the_vault && reaches_the_call
    }

    fn includes(&self, need: &Need) -> bool {
        if self.only_adds && !need.only_adds {
            return false;
        }
        // Hands-free memory is the one exception to what asks each time, and no answer grants it.
        if need.grantable() == Grantable::Never {
            return need.effect == Effect::Memory
                && self.effect() == Some(Effect::Memory)
                && self.source != Source::Store;
        }
        match self.allows {
            Allowed::Effect(effect) => effect == need.effect && self.includes_subject_of(need),
            Allowed::Action(action) => need.action == Some(action),
        }
    }

    fn includes_subject_of(&self, need: &Need) -> bool {
        match (&self.subject, &need.subject) {
            (None, _) if self.reach == Reach::Always => need.effect.can_be_auto_approved(),
            (None, _) => need.effect.grantable() == Grantable::Wholly,
            (Some(folder), Some(note)) if self.reach == Reach::Folder => note.starts_with(folder),
            (granted, needed) => granted == needed,
        }
    }
}

fn is_main_or_outside(vault: Option<&VaultKey>) -> bool {
    vault.is_none_or(|vault| vault.name == MAIN_VAULT)
}
