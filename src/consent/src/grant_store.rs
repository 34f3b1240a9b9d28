//! Grants: those of runs and connections in memory, the others in grants.json.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use protocol::{Error, MAIN_VAULT, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use storage::{clear_unsaved, versioned};

use crate::grant::{Grant, NoteIdentity, Reach};
use crate::principal::AssistantId;

#[derive(Debug)]
pub struct GrantStore {
    file: PathBuf,
    temporary: Mutex<Vec<Grant>>,
    saving: Mutex<()>,
}

const VERSION: u32 = 3;

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    grants: Vec<Grant>,
}

/// Version 1 knew one assistant and one vault, and held the vault's `ID:PATH` in `reach`.
fn from_version_1(mut saved: Value) -> Value {
    for grant in saved
        .get_mut("grants")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
    {
        let Some(grant) = grant.as_object_mut() else {
            continue;
        };
        let vault = grant.get("reach").and_then(|reach| reach.get("here"));
        let id = vault
            .and_then(Value::as_str)
            .and_then(|identity| identity.split(':').next());
        let vault = id.map(|id| json!({"name": MAIN_VAULT, "identity": id}));
        if vault.is_some() {
            grant.insert("reach".to_owned(), json!(Reach::Here));
        }
        let added = [
            ("vault", json!(vault)),
            ("assistant", json!(AssistantId::default())),
            ("onlyAdds", json!(false)),
        ];
        grant.extend(added.map(|(key, value)| (key.to_owned(), value)));
    }
    saved
}

/// A `here` grant of version 2 has no `note`, and takes the one that it finds at its first use.
fn from_version_2(saved: Value) -> Value {
    saved
}

impl GrantStore {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            file: state_folder.join("grants.json"),
            temporary: Mutex::default(),
            saving: Mutex::default(),
        }
    }

    /// The file is read each time. A damaged one grants nothing.
    pub fn all(&self) -> Vec<Grant> {
        [
            self.load().unwrap_or_default(),
            self.temporary.lock().clone(),
        ]
        .concat()
    }

    pub fn warning(&self) -> Option<String> {
        let cause = self.load().err()?;
        Some(format!(
            "{} can't be read, so it grants nothing: {cause}",
            self.file.display()
        ))
    }

    pub fn add(&self, grants: Vec<Grant>) -> Result<()> {
        fn merge(list: &mut Vec<Grant>, new: Vec<Grant>) {
            list.retain(|old| !new.iter().any(|new| old.is_like(new)));
            list.extend(new);
        }
        let (saved, temporary): (Vec<_>, Vec<_>) =
            grants.into_iter().partition(|grant| grant.reach.is_saved());
        if !saved.is_empty() {
            self.update(|list| merge(list, saved))?;
        }
        merge(&mut self.temporary.lock(), temporary);
        Ok(())
    }

    pub fn remove(&self, unwanted: impl Fn(&Grant) -> bool) -> Result<()> {
        self.temporary.lock().retain(|grant| !unwanted(grant));
        match self.load() {
            Ok(saved) if !saved.iter().any(&unwanted) => Ok(()),
            _ => self.update(|list| list.retain(|grant| !unwanted(grant))),
        }
    }

    /// Saves the notes of `here` grants, by the grants' ids. A grant whose note is `None` ends.
    pub fn set_notes(&self, notes: &HashMap<String, Option<NoteIdentity>>) -> Result<()> {
        self.update(|list| {
            list.retain(|grant| notes.get(&grant.id) != Some(&None));
            for grant in list {
                if let Some(note) = notes.get(&grant.id) {
                    grant.note.clone_from(note);
                }
            }
        })
    }

    /// Drops the grants of runs or connections that have ended, and says whether there were any. No
    /// I/O.
    pub fn end(&self, ended: impl Fn(&Grant) -> bool) -> bool {
        self.temporary
            .lock()
            .extract_if(.., |grant| ended(grant))
            .count()
            > 0
    }

    pub fn clear_unsaved(&self) {
        let _saving = self.saving.lock();
        clear_unsaved(&self.file);
    }

    fn load(&self) -> io::Result<Vec<Grant>> {
        Ok(
            versioned::load_migrated::<Saved>(&self.file, &[from_version_1, from_version_2])?
                .grants,
        )
    }

    fn update(&self, change: impl FnOnce(&mut Vec<Grant>)) -> Result<()> {
        let _saving = self.saving.lock();
        let save = || {
            let mut grants = match self.load() {
                Err(cause) if cause.kind() == io::ErrorKind::InvalidData => {
                    std::fs::rename(&self.file, self.file.with_extension("json.damaged"))
                        .map(|()| Vec::new())?
                }
                loaded => loaded?,
            };
            change(&mut grants);
            versioned::save_as(VERSION, &self.file, &Saved { grants })
        };
        save().map_err(|cause| Error::io(format!("save {}", self.file.display()), cause))
    }
}
