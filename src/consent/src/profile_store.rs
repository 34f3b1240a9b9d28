//! The assistants' profiles. Each has a file, so that a damaged file costs only its own assistant.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the daemon's own files"
)]

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use parking_lot::Mutex;
use protocol::{
    DEFAULT_ASSISTANT, Error, ErrorKind, Hint, Profile, Result, USER, limits, random_token, text,
    to_json,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use storage::{Format, Migration, StateFile, clear_unsaved_in};

use crate::principal::{AssistantId, Principal};

const NAME_BYTES: usize = 64;
const QUOTED_CHARS: usize = 80;

#[derive(Debug)]
pub struct ProfileStore {
    folder: PathBuf,
    /// Held from reading a profile until its change is saved.
    saving: Mutex<()>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    token: String,
    profile: Map<String, Value>,
}

impl Format for Saved {
    const MIGRATIONS: &'static [Migration] = &[from_version_1, from_version_2];
}

/// Version 1 had the same limits in every vault.
fn from_version_1(mut saved: Value) -> Value {
    if let Some(profile) = saved.get_mut("profile").and_then(Value::as_object_mut) {
        profile.insert("shares".to_owned(), json!({}));
    }
    saved
}

/// Version 2 knew only the full tool.
fn from_version_2(mut saved: Value) -> Value {
    if let Some(profile) = saved.get_mut("profile").and_then(Value::as_object_mut) {
        profile.insert("tools".to_owned(), json!("full"));
    }
    saved
}

/// Checks the name of an assistant or a vault. A name that passes is safe in a file name, a command
/// and a log. `of` is what the name is for, like "an assistant".
pub fn check_name(name: &str, of: &str) -> Result<()> {
    if is_plain_name(name) {
        return Ok(());
    }
    let name = text::shorten(name, QUOTED_CHARS);
    Err(Error::invalid(format!("\"{name}\" can't name {of}.")).hint(Hint::UsePlainName))
}

fn is_plain_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    name.len() <= NAME_BYTES
        && name.starts_with(char::is_alphanumeric)
        && name.chars().all(is_plain)
}

impl ProfileStore {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            folder: state_folder.join("assistants"),
            saving: Mutex::default(),
        }
    }

    /// `None` for a name that the user hasn't made. The file is read each time.
    pub fn load(&self, name: &str) -> Result<Option<Principal>> {
        if !is_plain_name(name) {
            return Ok(None);
        }
        match self.read(name) {
            Ok(None) if name == DEFAULT_ASSISTANT => Ok(Some(Principal::default())),
            Ok(principal) => Ok(principal),
            Err(cause) => {
                let fact = format!(
                    "the profile of \"{name}\" can't be read, so it can do nothing: {cause}."
                );
                let file = self.file(name).path().display().to_string();
                let refusal = ErrorKind::Forbidden.because(fact);
                Err(refusal.hint(Hint::MendOrDelete { file }))
            }
        }
    }

    /// In the order of [`Self::names`]. A profile that can't be read is left out.
    pub fn all_readable(&self) -> Vec<Principal> {
        let names = self.names().unwrap_or_default();
        let readable = names.iter().filter_map(|name| self.load(name).ok()?);
        readable.collect()
    }

    /// `default` first, then by name.
    pub fn names(&self) -> Result<Vec<String>> {
        let mut names = self
            .saved_names()
            .map_err(|cause| Error::io(format!("read {}", self.folder.display()), cause))?;
        names.retain(|name| name != DEFAULT_ASSISTANT && is_plain_name(name));
        names.sort();
        names.insert(0, DEFAULT_ASSISTANT.to_owned());
        Ok(names)
    }

    /// Makes the profile or changes it. A damaged profile is refused, since its other keys are
    /// unknown.
    pub fn update(
        &self,
        name: &str,
        change: impl FnOnce(&Principal) -> Result<Profile>,
    ) -> Result<Principal> {
        check_name(name, "an assistant")?;
        let _saving = self.saving.lock();
        let old = match self.load(name)? {
            Some(old) => old,
            None => self.new_assistant(name)?,
        };
        let profile = change(&old)?;
        self.file(name).save(&Saved {
            token: old.id.token.clone(),
            profile: keys_of(&profile),
        })?;
        Ok(Principal {
            id: old.id,
            profile: Arc::new(profile),
        })
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let _saving = self.saving.lock();
        self.file(name).remove()
    }

    pub fn clear_unsaved(&self) {
        let _saving = self.saving.lock();
        clear_unsaved_in(&self.folder);
    }

    fn read(&self, name: &str) -> io::Result<Option<Principal>> {
        let Some(saved) = self.file(name).read()? else {
            return Ok(None);
        };
        let damaged = || io::Error::other("it is damaged");
        // Every key must be there, since a key that was lost would lift a limit.
        let expected = keys_of(&Profile::default());
        if !expected.keys().all(|key| saved.profile.contains_key(key)) {
            return Err(damaged());
        }
        let profile = serde_json::from_value(saved.profile.into()).map_err(|_| damaged())?;
        let id = AssistantId {
            name: name.to_owned(),
            token: saved.token,
        };
        Ok(Some(Principal {
            id,
            profile: Arc::new(profile),
        }))
    }

    fn saved_names(&self) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut names = Vec::new();
        for entry in entries {
            let file_name = entry?.file_name();
            if let Some(name) = file_name.to_str().and_then(|it| it.strip_suffix(".json")) {
                names.push(name.to_owned());
            }
        }
        Ok(names)
    }

    fn new_assistant(&self, name: &str) -> Result<Principal> {
        let names = self.names()?;
        let folded = text::fold_name(name);
        if folded == USER {
            let fact = "the name \"user\" stands for you.";
            return Err(Error::invalid(fact).hint(Hint::ChooseAnother));
        }
        if let Some(twin) = names.iter().find(|other| text::fold_name(other) == folded) {
            let fact = format!("there is an assistant \"{twin}\".");
            return Err(ErrorKind::Exists.because(fact).hint(Hint::UseThatSpelling));
        }
        if names.len() >= limits::ASSISTANTS {
            let fact = format!("there are {} assistants.", names.len());
            return Err(ErrorKind::TooLarge.because(fact).hint(Hint::RemoveOne));
        }
        let id = AssistantId {
            name: name.to_owned(),
            token: random_token(8)?,
        };
        Ok(Principal {
            id,
            profile: Arc::default(),
        })
    }

    fn file(&self, name: &str) -> StateFile<Saved> {
        StateFile::at(self.folder.join(format!("{name}.json")))
    }
}

fn keys_of(profile: &Profile) -> Map<String, Value> {
    match to_json(profile) {
        Value::Object(keys) => keys,
        _ => Map::new(),
    }
}
