//! Telling who a call acts as.

mod bindings;
mod last_seen;
mod process;
mod sandboxes;
mod shares;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use bindings::Bindings;
use consent::{AssistantId, Confinement, Connection, Principal, ProfileStore, RecentCommits};
use last_seen::LastSeen;
use parking_lot::Mutex;
use protocol::{
    AssistantEntry, Assistants as AssistantList, Error, ErrorKind, Profile, Remedy, Result, text,
};
use sandboxes::Sandboxes;
use serde::Deserialize;
pub use shares::Shares;

pub struct Assistants {
    pub profiles: ProfileStore,
    pub sandboxes: Sandboxes,
    pub bindings: Bindings,
    pub last_seen: LastSeen,
    known: Mutex<HashMap<AssistantId, Known>>,
}

/// What is kept of an assistant between its calls.
#[derive(Default)]
struct Known {
    recent: RecentCommits,
    /// `shares` is compiled from this.
    profile: Arc<Profile>,
    shares: Arc<Shares>,
}

/// The argument of `Identify`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Identity {
    pub assistant: String,
    /// Whether the caller's parent is a terminal agent, whose other children are this assistant
    /// too.
    #[serde(default)]
    bind_parent: bool,
}

/// A principal on one connection.
#[derive(Clone)]
pub struct Caller {
    pub connection: Arc<Connection>,
    pub principal: Principal,
    pub shares: Arc<Shares>,
    pub recent: RecentCommits,
}

impl Caller {
    pub fn user(connection: Arc<Connection>) -> Self {
        Self {
            principal: Principal::user(),
            shares: Arc::default(),
            recent: connection.recent.clone(),
            connection,
        }
    }
}

impl Assistants {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            profiles: ProfileStore::in_folder(state_folder),
            sandboxes: Sandboxes::in_folder(state_folder),
            bindings: Bindings::in_folder(state_folder),
            last_seen: LastSeen::load(state_folder),
            known: Mutex::default(),
        }
    }

    /// Removes what a crash amid a save has left.
    pub fn clear_unsaved(&self) {
        self.profiles.clear_unsaved();
        self.sandboxes.clear_unsaved();
        self.last_seen.clear_unsaved();
    }

    /// The assistant that the connection is bound to, or else `default`.
    pub fn id_of(&self, connection: &Connection) -> Result<AssistantId> {
        Ok(self.bound(connection)?.cloned().unwrap_or_default())
    }

    /// Only a connection that is bound to no assistant may act as the user.
    pub fn check_user(&self, connection: &Connection) -> Result<()> {
        let Some(assistant) = self.bound(connection)? else {
            return Ok(());
        };
        Err(bound_refusal(
            connection,
            assistant,
            "only the user may do this",
        ))
    }

    fn bound<'a>(&self, connection: &'a Connection) -> Result<Option<&'a AssistantId>> {
        self.look_up(connection)?;
        let assistant = connection.assistant.get();
        if assistant.is_none() {
            self.bindings.check_certain(connection)?;
        }
        Ok(assistant)
    }

    /// Finds out, once for each connection, whether it is an assistant's before it says so.
    fn look_up(&self, connection: &Connection) -> Result<Confinement> {
        if let Some(confinement) = connection.confinement.get() {
            return Ok(*confinement);
        }
        let mut confinement = Confinement::Free;
        let mut assistant = self.bindings.identified_as(connection);
        if let Some(sandboxed) = self.sandboxes.assistant_of(connection)? {
            confinement = Confinement::Sandbox;
            assistant = Some(sandboxed);
        } else if let Some(agent) = self.bindings.agent_above(connection)? {
            confinement = Confinement::Agent;
            assistant.get_or_insert(agent);
        }
        if let Some(assistant) = assistant {
            connection.assistant.get_or_init(|| assistant);
        }
        Ok(*connection.confinement.get_or_init(|| confinement))
    }

    /// With its profile as it is now. A removed assistant never falls back to `default`.
    pub fn caller(&self, connection: Arc<Connection>, id: &AssistantId) -> Result<Caller> {
        if id.is_user() {
            return Ok(Caller::user(connection));
        }
        let removed = || {
            ErrorKind::Forbidden.because(format!(
                "the user has removed the assistant \"{}\".",
                id.name
            ))
        };
        let principal = self
            .profiles
            .load(&id.name)?
            .filter(|principal| principal.id == *id)
            .ok_or_else(removed)?;
        let mut all = self.known.lock();
        let known = all.entry(id.clone()).or_default();
        if known.profile != principal.profile {
            let unusable = |error: Error| {
                ErrorKind::Forbidden.because(format!("its profile is damaged: {}", error.message))
            };
            known.shares = Arc::new(Shares::of(&principal).map_err(unusable)?);
            known.profile = principal.profile.clone();
        }
        let recent = if id.is_named() {
            &known.recent
        } else {
            &connection.recent
        }
        .clone();
        Ok(Caller {
            shares: known.shares.clone(),
            recent,
            connection,
            principal,
        })
    }

    pub fn identify(&self, connection: &Connection, identity: &Identity) -> Result<()> {
        let name = &identity.assistant;
        let confinement = self.look_up(connection)?;
        let bound = match connection.assistant.get() {
            Some(bound) => bound,
            None => {
                let id = match self.profiles.load(name) {
                    Ok(principal) => principal.ok_or_else(|| no_such_assistant(name))?.id,
                    // Bound to a profile that can't exist, it gets nothing, and not what `default`
                    // has.
                    Err(_) => AssistantId {
                        name: name.clone(),
                        token: "damaged".to_owned(),
                    },
                };
                connection.assistant.get_or_init(|| id)
            }
        };
        if bound.name != *name {
            return Err(bound_refusal(connection, bound, "it takes no other name"));
        }
        // The process behind such a connection is the sandbox's proxy, which is saved already.
        if confinement == Confinement::Sandbox {
            return Ok(());
        }
        self.bindings.bind_connection(connection, bound)?;
        if identity.bind_parent {
            self.bindings.bind_parent(connection, bound)?;
        }
        Ok(())
    }

    /// `NotFound` for a name that the user hasn't made.
    pub fn named(&self, name: &str) -> Result<Principal> {
        self.profiles
            .load(name)?
            .ok_or_else(|| no_such_assistant(name))
    }

    pub fn list(&self) -> Result<AssistantList> {
        Ok(AssistantList {
            assistants: self
                .profiles
                .names()?
                .into_iter()
                .map(|name| self.entry(name))
                .collect(),
        })
    }

    pub fn entry(&self, name: String) -> AssistantEntry {
        let nothing = || Profile {
            see: Some(Vec::new()),
            vaults: Vec::new(),
            ..Profile::default()
        };
        let loaded = self.named(&name);
        let profile = loaded.as_ref().map_or_else(
            |_| nothing(),
            |principal| Profile::clone(&principal.profile),
        );
        let last_seen = self.last_seen.get(&name);
        let error = loaded.err().map(|error| error.message);
        AssistantEntry {
            name,
            profile: profile.with_all_shares(),
            last_seen,
            error,
        }
    }

    /// Changes each readable profile that `change` alters.
    pub fn update_each(&self, change: impl Fn(Profile) -> Profile) -> Result<()> {
        let entries = self.list()?.assistants.into_iter();
        let mut altered = entries.filter(|entry| {
            entry.error.is_none() && change(entry.profile.clone()) != entry.profile
        });
        altered.try_for_each(|entry| {
            self.profiles
                .update(&entry.name, |old| Ok(change(Profile::clone(&old.profile))))
                .map(drop)
        })
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        self.profiles.remove(name)?;
        self.known.lock().retain(|id, _| id.name != name);
        self.last_seen.set(name, None);
        self.last_seen.save();
        Ok(())
    }
}

fn bound_refusal(connection: &Connection, assistant: &AssistantId, why: &str) -> Error {
    let name = &assistant.name;
    ErrorKind::Forbidden.because(match connection.confinement.get() {
        Some(Confinement::Agent) => format!(
            "this process runs under the assistant \"{name}\", and {why}. If you are the user, use another terminal."
        ),
        _ => format!("this connection is the assistant \"{name}\", and {why}."),
    })
}

pub fn no_such_assistant(name: &str) -> Error {
    let name = text::shorten(name, 80);
    ErrorKind::NotFound.because(format!(
        "there is no assistant \"{name}\". {}",
        Remedy::AddAssistant
    ))
}
