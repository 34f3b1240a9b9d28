//! A JSON file of the daemon's own, which says which version of its format it holds.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the daemon's own files"
)]

use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::{fs, io};

use disk::save_private;
use parking_lot::Mutex;
use protocol::{Error, Result, text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::places::make_private_folder;

/// Turns the content of one version into the content of the next.
pub type Migration = fn(Value) -> Value;

/// The content of a state file. `docs/formats.md` has a row for each format.
pub trait Format: Serialize + DeserializeOwned {
    /// The first migration takes version 1. Today's version is one more than their number.
    const MIGRATIONS: &'static [Migration] = &[];
    /// Large content that no person reads is saved without indentation.
    const IS_COMPACT: bool = false;
}

/// Saves are atomic and take turns. A file that a later release wrote is never overwritten.
#[derive(Debug)]
pub struct StateFile<T> {
    path: PathBuf,
    saving: Mutex<()>,
    format: PhantomData<fn() -> T>,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: usize,
    #[serde(flatten)]
    content: &'a T,
}

#[derive(Deserialize)]
struct Header {
    version: usize,
}

impl<T: Format> StateFile<T> {
    const VERSION: usize = T::MIGRATIONS.len() + 1;

    pub fn at(path: PathBuf) -> Self {
        Self {
            path,
            saving: Mutex::default(),
            format: PhantomData,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives `None` if there is no file. The error is `InvalidData` if the file is damaged, and
    /// `Unsupported` if a later release wrote it.
    pub fn read(&self) -> io::Result<Option<T>> {
        let json = match fs::read_to_string(&self.path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read?,
        };
        // Large content of today's version is spared the detour that a migration needs.
        if Self::is_compact_and_current(&json) {
            return serde_json::from_str(&json).map(Some).map_err(damaged);
        }
        let mut keys: Map<String, Value> =
            serde_json::from_str(text::without_bom(&json)).map_err(damaged)?;
        let version = keys.shift_remove("version").unwrap_or_default();
        let version: usize = serde_json::from_value(version).map_err(damaged)?;
        if !(1..=Self::VERSION).contains(&version) {
            return Err(newer());
        }
        let mut content = Value::Object(keys);
        for migrate in &T::MIGRATIONS[version - 1..] {
            content = migrate(content);
        }
        serde_json::from_value(content).map(Some).map_err(damaged)
    }

    pub fn write(&self, content: &T) -> io::Result<()> {
        let _saving = self.saving.lock();
        self.write_in_turn(content)
    }

    /// Like [`Self::write`], with an error that names the file.
    pub fn save(&self, content: &T) -> Result<()> {
        self.write(content).map_err(|cause| self.unsaved(cause))
    }

    /// The removal survives a power cut.
    pub fn remove(&self) -> Result<()> {
        let _saving = self.saving.lock();
        let removed = fs::remove_file(&self.path).and_then(|()| match self.path.parent() {
            Some(folder) => fs::File::open(folder)?.sync_all(),
            None => Ok(()),
        });
        removed.map_err(|cause| Error::io(format!("remove {}", self.path.display()), cause))
    }

    /// Removes what a crash in the middle of a save has left.
    pub fn clear_unsaved(&self) {
        let _saving = self.saving.lock();
        disk::clear_unsaved(&self.path);
    }

    /// Keeps a damaged file as `NAME.json.damaged`, so that the next save starts anew.
    pub fn set_aside_if_damaged(&self) -> Result<()> {
        let _saving = self.saving.lock();
        match self.read() {
            Err(cause) if cause.kind() == io::ErrorKind::InvalidData => {
                let aside = self.path.with_extension("json.damaged");
                fs::rename(&self.path, aside).map_err(|cause| self.unsaved(cause))
            }
            _ => Ok(()),
        }
    }

    fn write_in_turn(&self, content: &T) -> io::Result<()> {
        if self.is_from_a_later_release() {
            return Err(newer());
        }
        if let Some(folder) = self.path.parent() {
            make_private_folder(folder)?;
        }
        let versioned = Versioned {
            version: Self::VERSION,
            content,
        };
        let json = if T::IS_COMPACT {
            serde_json::to_vec(&versioned)?
        } else {
            serde_json::to_vec_pretty(&versioned)?
        };
        save_private(&self.path, &json)
    }

    fn is_compact_and_current(json: &str) -> bool {
        T::IS_COMPACT && json.starts_with(&format!("{{\"version\":{},", Self::VERSION))
    }

    fn is_from_a_later_release(&self) -> bool {
        let json = fs::read_to_string(&self.path).unwrap_or_default();
        if Self::is_compact_and_current(&json) {
            return false;
        }
        let header = serde_json::from_str::<Header>(text::without_bom(&json));
        header.is_ok_and(|header| header.version > Self::VERSION)
    }

    fn unsaved(&self, cause: io::Error) -> Error {
        Error::io(format!("save {}", self.path.display()), cause)
    }
}

impl<T: Format + Default> StateFile<T> {
    /// Gives the default if there is no file.
    pub fn read_or_default(&self) -> io::Result<T> {
        Ok(self.read()?.unwrap_or_default())
    }

    /// Like [`Self::read_or_default`], with an error that names the file.
    pub fn load(&self) -> Result<T> {
        self.read_or_default()
            .map_err(|cause| Error::io(format!("read {}", self.path.display()), cause))
    }

    /// Reads, changes and saves the content. No other save comes in between.
    pub fn update(&self, change: impl FnOnce(&mut T)) -> Result<()> {
        let _saving = self.saving.lock();
        let updated = self.read_or_default().and_then(|mut content| {
            change(&mut content);
            self.write_in_turn(&content)
        });
        updated.map_err(|cause| self.unsaved(cause))
    }
}

fn damaged(cause: serde_json::Error) -> io::Error {
    let message = format!("it is damaged: {cause}");
    io::Error::new(io::ErrorKind::InvalidData, message)
}

fn newer() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "a newer Jarvis Vault wrote it")
}
