//! Telling who a call acts as.

mod last_seen;
mod sandboxes;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use consent::{AssistantId, Connection, Principal, ProfileStore, RecentCommits};
use last_seen::LastSeen;
use parking_lot::Mutex;
use protocol::{AssistantEntry, Assistants as AssistantList, Error, ErrorKind, Profile, Result, text};
use sandboxes::Sandboxes;
use vault::Share;

pub struct Assistants {
    pub profiles: ProfileStore,
    pub sandboxes: Sandboxes,
    pub last_seen: LastSeen,
    known: Mutex<HashMap<AssistantId, Known>>,
}

/// What is kept of an assistant between its calls.
#[derive(Default)]
struct Known {
    recent: RecentCommits,
    /// `share` is compiled from this.
    profile: Arc<Profile>,
    share: Option<Arc<Share>>,
}

/// A principal on one connection.
#[derive(Clone)]
pub struct Caller {
    pub connection: Arc<Connection>,
    pub principal: Principal,
    pub share: Option<Arc<Share>>,
    pub recent: RecentCommits,
}

impl Caller {
    pub fn user(connection: Arc<Connection>) -> Self {
        Self { principal: Principal::user(), share: None, recent: connection.recent.clone(), connection }
    }
}

impl Assistants {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            profiles: ProfileStore::in_folder(state_folder),
            sandboxes: Sandboxes::in_folder(state_folder),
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
        if connection.assistant.get().is_none() && connection.unconfined.get().is_none() {
            match self.sandboxes.assistant_of(connection)? {
                Some(assistant) => _ = connection.assistant.set(assistant),
                None => _ = connection.unconfined.set(()),
            }
        }
        Ok(connection.assistant.get().cloned().unwrap_or_default())
    }

    /// With its profile as it is now. A removed assistant never falls back to `default`.
    pub fn caller(&self, connection: Arc<Connection>, id: &AssistantId) -> Result<Caller> {
        if id.is_user() {
            return Ok(Caller::user(connection));
        }
        let removed = || ErrorKind::Forbidden.because(format!("the user has removed the assistant \"{}\".", id.name));
        let principal = self.profiles.load(&id.name)?.filter(|principal| principal.id == *id).ok_or_else(removed)?;
        let mut all = self.known.lock();
        let known = all.entry(id.clone()).or_default();
        if known.profile != principal.profile {
            let unusable =
                |error: Error| ErrorKind::Forbidden.because(format!("its profile is damaged: {}", error.message));
            known.share = Share::of(&principal).map_err(unusable)?.map(Arc::new);
            known.profile = principal.profile.clone();
        }
        let recent = if id.is_named() { &known.recent } else { &connection.recent }.clone();
        Ok(Caller { share: known.share.clone(), recent, connection, principal })
    }

    pub fn identify(&self, connection: &Connection, name: &str) -> Result<AssistantId> {
        self.id_of(connection)?;
        let bound = match connection.assistant.get() {
            Some(bound) => bound,
            None => {
                let unreadable = |error| {
                    // Bound to a profile that can't exist, it gets nothing, and not what `default` has.
                    connection
                        .assistant
                        .get_or_init(|| AssistantId { name: name.to_owned(), token: "damaged".to_owned() });
                    error
                };
                let named = self.profiles.load(name).map_err(unreadable)?.ok_or_else(|| no_such_assistant(name))?.id;
                connection.assistant.get_or_init(|| named)
            }
        };
        if bound.name != name {
            return Err(ErrorKind::Forbidden.because(format!("this connection is the assistant \"{}\".", bound.name)));
        }
        Ok(bound.clone())
    }

    /// `NotFound` for a name that the user hasn't made.
    pub fn named(&self, name: &str) -> Result<Principal> {
        self.profiles.load(name)?.ok_or_else(|| no_such_assistant(name))
    }

    pub fn list(&self) -> Result<AssistantList> {
        Ok(AssistantList { assistants: self.profiles.names()?.into_iter().map(|name| self.entry(name)).collect() })
    }

    pub fn entry(&self, name: String) -> AssistantEntry {
        let nothing = || Profile { see: Some(Vec::new()), vaults: Vec::new(), ..Profile::default() };
        let loaded = self.named(&name);
        let profile = loaded.as_ref().map_or_else(|_| nothing(), |principal| Profile::clone(&principal.profile));
        let (last_seen, error) = (self.last_seen.get(&name), loaded.err().map(|error| error.message));
        AssistantEntry { name, profile, last_seen, error }
    }

    /// Changes each readable profile that `change` alters.
    pub fn update_each(&self, change: impl Fn(Profile) -> Profile) -> Result<()> {
        let entries = self.list()?.assistants.into_iter();
        let mut altered =
            entries.filter(|entry| entry.error.is_none() && change(entry.profile.clone()) != entry.profile);
        altered.try_for_each(|entry| {
            self.profiles.update(&entry.name, |old| Ok(change(Profile::clone(&old.profile)))).map(drop)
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

pub fn no_such_assistant(name: &str) -> Error {
    let name = text::shorten(name, 80);
    ErrorKind::NotFound
        .because(format!("there is no assistant \"{name}\". The user can make one with: jarvis-vault assistant add"))
}
