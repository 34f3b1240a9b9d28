//! The assistants' profiles, one file each, so that a damaged one costs only its own assistant.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use protocol::{
    DEFAULT_ASSISTANT, Error, ErrorKind, Profile, Result, USER, limits, random_token, text,
};
use serde::{Deserialize, Serialize};
use storage::{clear_unsaved_in, versioned};

use crate::principal::{AssistantId, Principal};

const NAME_BYTES: usize = 64;
const VERSION: u32 = 2;

#[derive(Debug)]
pub struct ProfileStore {
    folder: PathBuf,
    saving: Mutex<()>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    token: String,
    /// Every key must be there: one that was lost would otherwise lift a limit.
    profile: serde_json::Map<String, serde_json::Value>,
}

/// Version 1 had the same limits in every vault.
fn from_version_1(mut saved: serde_json::Value) -> serde_json::Value {
    if let Some(profile) = saved
        .get_mut("profile")
        .and_then(serde_json::Value::as_object_mut)
    {
        profile.insert("shares".to_owned(), serde_json::json!({}));
    }
    saved
}

/// Of an assistant or a vault. It is safe in a file name, a command and a log.
pub fn check_name(name: &str, of: &str) -> Result<()> {
    let fits = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    if name.len() <= NAME_BYTES && name.starts_with(char::is_alphanumeric) && name.chars().all(fits)
    {
        return Ok(());
    }
    let name = text::shorten(name, 80);
    Err(Error::invalid(format!(
        "\"{name}\" can't name {of}. Use up to 64 letters, digits and - _ . like my-work."
    )))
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
        let Ok(()) = check_name(name, "an assistant") else {
            return Ok(None);
        };
        let read = || {
            let saved = versioned::load_migrated(&self.file(name), &[from_version_1])?;
            let Some(Saved { token, profile }) = saved else {
                return Ok(None);
            };
            let is_whole = protocol::to_json(&Profile::default())
                .as_object()
                .is_some_and(|all| all.keys().all(|key| profile.contains_key(key)));
            let profile = serde_json::from_value(profile.into())
                .ok()
                .filter(|_| is_whole);
            let profile = profile.ok_or_else(|| io::Error::other("it is damaged"))?;
            Ok(Some(Principal {
                id: AssistantId {
                    name: name.to_owned(),
                    token,
                },
                profile: Arc::new(profile),
            }))
        };
        let loaded = read().map_err(|cause: io::Error| {
            ErrorKind::Forbidden.because(format!(
                "the profile of \"{name}\" can't be read, so it can do nothing: {cause}. \
                 Ask the user to mend or delete {}.",
                self.file(name).display()
            ))
        })?;
        Ok(loaded.or_else(|| (name == DEFAULT_ASSISTANT).then(Principal::default)))
    }

    /// `default` first, then by name.
    pub fn names(&self) -> Result<Vec<String>> {
        let entries = match std::fs::read_dir(&self.folder)
            .and_then(Iterator::collect::<io::Result<Vec<_>>>)
        {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
            listed => listed
                .map_err(|cause| Error::io(format!("read {}", self.folder.display()), cause))?,
        };
        let name = |entry: &std::fs::DirEntry| {
            Some(
                entry
                    .file_name()
                    .to_str()?
                    .strip_suffix(".json")?
                    .to_owned(),
            )
        };
        let mut names: Vec<String> = entries.iter().filter_map(name).collect();
        names.retain(|name| name != DEFAULT_ASSISTANT && check_name(name, "an assistant").is_ok());
        names.sort();
        names.insert(0, DEFAULT_ASSISTANT.to_owned());
        Ok(names)
    }

    /// Makes the profile or changes it. A damaged one is refused, since its other keys are unknown.
    pub fn update(
        &self,
        name: &str,
        change: impl FnOnce(&Principal) -> Result<Profile>,
    ) -> Result<Principal> {
        check_name(name, "an assistant")?;
        let _saving = self.saving.lock();
        let old = self
            .load(name)?
            .map_or_else(|| self.new_assistant(name), Ok)?;
        let profile = change(&old)?;
        let id = old.id;
        let keys = protocol::to_json(&profile)
            .as_object()
            .cloned()
            .unwrap_or_default();
        let saved = versioned::save_as(
            VERSION,
            &self.file(name),
            &Saved {
                token: id.token.clone(),
                profile: keys,
            },
        );
        saved.map_err(|cause| Error::io(format!("save {}", self.file(name).display()), cause))?;
        Ok(Principal {
            id,
            profile: Arc::new(profile),
        })
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let _saving = self.saving.lock();
        let removed = std::fs::remove_file(self.file(name))
            .and_then(|()| std::fs::File::open(&self.folder)?.sync_all());
        removed.map_err(|cause| Error::io(format!("remove {}", self.file(name).display()), cause))
    }

    pub fn clear_unsaved(&self) {
        let _saving = self.saving.lock();
        clear_unsaved_in(&self.folder);
    }

    fn new_assistant(&self, name: &str) -> Result<Principal> {
        let names = self.names()?;
        let folded = text::fold_name(name);
        if folded == USER {
            return Err(Error::invalid(
                "the name \"user\" stands for you. Choose another.",
            ));
        }
        if let Some(twin) = names.iter().find(|other| text::fold_name(other) == folded) {
            return Err(ErrorKind::Exists.because(format!(
                "there is an assistant \"{twin}\". Use that spelling."
            )));
        }
        if names.len() >= limits::ASSISTANTS {
            return Err(ErrorKind::TooLarge
                .because(format!("there are {} assistants. Remove one.", names.len())));
        }
        Ok(Principal {
            id: AssistantId {
                name: name.to_owned(),
                token: random_token(8)?,
            },
            profile: Arc::default(),
        })
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.join(format!("{name}.json"))
    }
}
