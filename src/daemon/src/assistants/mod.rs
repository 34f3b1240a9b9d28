//! Telling who a call acts as.

mod bindings;
mod last_seen;
mod outside_effects;
mod process;
mod sandboxes;
mod shares;
mod tokens;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use bindings::Bindings;
use consent::{
    AssistantId, CallId, Confinement, Connection, Principal, ProfileStore, RecentCommits, Stops,
};
use last_seen::LastSeen;
use outside_effects::OutsideEffects;
use parking_lot::Mutex;
pub use process::boot_id;
use protocol::{
    AssistantEntry, Assistants as AssistantList, Error, ErrorKind, Hint, Profile, Result,
    TokenHolder, display_name, text,
};
use sandboxes::Sandboxes;
use serde::Deserialize;
pub use shares::Shares;
use tokens::Tokens;

const QUOTED_CHARS: usize = 80;

pub struct Assistants {
    pub profiles: ProfileStore,
    pub stops: Stops,
    pub tokens: Tokens,
    pub sandboxes: Sandboxes,
    pub bindings: Bindings,
    pub last_seen: LastSeen,
    pub outside_effects: OutsideEffects,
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
            tokens: Tokens::in_folder(state_folder),
            sandboxes: Sandboxes::in_folder(state_folder),
            bindings: Bindings::in_folder(state_folder),
            last_seen: LastSeen::load(state_folder),
            stops: Stops::load(state_folder),
            outside_effects: OutsideEffects::load(state_folder),
            known: Mutex::default(),
        }
    }

    /// Removes what a crash amid a save has left.
    pub fn clear_unsaved(&self) {
        self.profiles.clear_unsaved();
        self.tokens.clear_unsaved();
        self.sandboxes.clear_unsaved();
        self.last_seen.clear_unsaved();
        self.stops.clear_unsaved();
        self.outside_effects.clear_unsaved();
    }

    /// The assistant that the connection is bound to, or else `default`.
    pub fn id_of(&self, connection: &Connection) -> Result<AssistantId> {
        Ok(self.bound(connection)?.cloned().unwrap_or_default())
    }

    /// Only a connection that is bound to no assistant may act as the user.
    pub fn check_user(&self, connection: &Connection) -> Result<()> {
        match self.bound(connection)? {
            Some(assistant) => {
                let consequence = "only the user may do this";
                Err(bound_refusal(connection, assistant, consequence))
            }
            None => Ok(()),
        }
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

    /// The assistant that calls on this connection.
    pub fn caller_on(&self, connection: Arc<Connection>) -> Result<Caller> {
        let id = self.id_of(&connection)?;
        self.caller(connection, &id)
    }

    /// The caller of an earlier call.
    pub fn caller_of(&self, call: &CallId) -> Result<Caller> {
        self.caller(call.connection.clone(), &call.assistant)
    }

    /// The caller has its profile as it is now. A removed assistant never falls back to `default`.
    pub fn caller(&self, connection: Arc<Connection>, id: &AssistantId) -> Result<Caller> {
        if id.is_user() {
            return Ok(Caller::user(connection));
        }
        let principal = match self.profiles.load(&id.name)? {
            Some(principal) if principal.id == *id => principal,
            _ => {
                let fact = format!("the user has removed the assistant \"{}\".", id.name);
                return Err(ErrorKind::Forbidden.because(fact));
            }
        };
        let mut all_known = self.known.lock();
        let known = all_known.entry(id.clone()).or_default();
        if known.profile != principal.profile {
            let shares = Shares::of(&principal).map_err(|error| {
                let damage = error.at("its profile is damaged");
                damage.with_kind(ErrorKind::Forbidden)
            })?;
            known.shares = Arc::new(shares);
            known.profile = principal.profile.clone();
        }
        let recent = if id.is_named() {
            known.recent.clone()
        } else {
            connection.recent.clone()
        };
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
                let id = self.id_to_bind(name)?;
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

    fn id_to_bind(&self, name: &str) -> Result<AssistantId> {
        match self.profiles.load(name) {
            Ok(Some(principal)) => Ok(principal.id),
            Ok(None) => Err(no_such_assistant(name)),
            // No profile has this token, so the connection gets nothing. Left unbound, it would get
            // what `default` has.
            Err(_) => Ok(AssistantId {
                name: name.to_owned(),
                token: "damaged".to_owned(),
            }),
        }
    }

    /// `NotFound` for a name that the user hasn't made.
    pub fn named(&self, name: &str) -> Result<Principal> {
        let principal = self.profiles.load(name)?;
        principal.ok_or_else(|| no_such_assistant(name))
    }

    /// Unlike [`Self::named`], it lets an assistant with a damaged profile pass.
    pub fn check_exists(&self, name: &str) -> Result<()> {
        match self.profiles.load(name) {
            Ok(None) => Err(no_such_assistant(name)),
            Ok(Some(_)) | Err(_) => Ok(()),
        }
    }

    /// The names of the stopped assistants.
    pub fn stopped(&self) -> Vec<String> {
        if self.stops.is_empty() {
            return Vec::new();
        }
        let mut names = self.profiles.names().unwrap_or_default();
        names.retain(|name| self.stops.is_stopped(name));
        names
    }

    pub fn list(&self) -> Result<AssistantList> {
        let names = self.profiles.names()?.into_iter();
        Ok(AssistantList {
            assistants: names.map(|name| self.entry(name)).collect(),
        })
    }

    pub fn entry(&self, name: String) -> AssistantEntry {
        let loaded = self.named(&name);
        let profile = match &loaded {
            Ok(principal) => Profile::clone(&principal.profile),
            // An assistant whose profile is damaged can do nothing.
            Err(_) => Profile {
                see: Some(Vec::new()),
                vaults: Vec::new(),
                ..Profile::default()
            },
        };
        AssistantEntry {
            display_name: display_name(&name).to_owned(),
            profile: profile.with_all_shares(),
            last_seen: self.last_seen.get(&name),
            stopped: self.stops.is_stopped(&name),
            outside_effects: self.outside_effects.of(&name),
            error: loaded.err().map(|error| error.for_person()),
            name,
        }
    }

    /// Saves each readable profile that `change` alters.
    pub fn update_each(&self, change: impl Fn(Profile) -> Profile) -> Result<()> {
        for entry in self.list()?.assistants {
            if entry.error.is_none() && change(entry.profile.clone()) != entry.profile {
                let changed = |old: &Principal| Ok(change(Profile::clone(&old.profile)));
                self.profiles.update(&entry.name, changed)?;
            }
        }
        Ok(())
    }

    /// A token counts only while the very profile that it was made for exists.
    pub fn holder_of(&self, token: &str) -> TokenHolder {
        let holder = self.tokens.made_for(token).filter(|id| {
            let present = self.named(&id.name);
            present.is_ok_and(|principal| principal.id == *id)
        });
        TokenHolder {
            assistant: holder.map(|id| id.name),
        }
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        self.profiles.remove(name)?;
        self.known.lock().retain(|id, _| id.name != name);
        self.last_seen.forget(name);
        if let Err(error) = self.tokens.end(Some(name)) {
            tracing::warn!("{}", error.message);
        }
        self.outside_effects.forget(name);
        if let Err(error) = self.stops.forget(name) {
            tracing::warn!("{}", error.message);
        }
        Ok(())
    }
}

fn bound_refusal(connection: &Connection, assistant: &AssistantId, consequence: &str) -> Error {
    let name = &assistant.name;
    if connection.confinement.get() == Some(&Confinement::Agent) {
        let fact = format!("this process runs under the assistant \"{name}\", and {consequence}.");
        let refusal = ErrorKind::Forbidden.because(fact);
        return refusal.hint(Hint::UseAnotherTerminal);
    }
    let fact = format!("this connection is the assistant \"{name}\", and {consequence}.");
    ErrorKind::Forbidden.because(fact)
}

pub fn no_such_assistant(name: &str) -> Error {
    let name = text::shorten(name, QUOTED_CHARS);
    let fact = format!("there is no assistant \"{name}\".");
    ErrorKind::NotFound.because(fact).hint(Hint::AddAssistant)
}
