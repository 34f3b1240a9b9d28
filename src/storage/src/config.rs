//! config.json, which other Jarvis parts share.

#![expect(
    clippy::disallowed_methods,
    reason = "it handles the daemon's own files"
)]

use std::io;
use std::path::{Path, PathBuf};

use disk::{Folder, save_private};
use jiff::Timestamp;
use protocol::{Error, ErrorKind, Fact, Hint, Result, Settings, text, to_json};
use serde_json::{Map, Value};

const FILE: &str = "config.json";
const LONGEST_KEY_BYTES: usize = 64;
/// A key this near to one of ours, whatever its case and separators, is taken for a slip.
const TYPOS: usize = 2;
const MOST_BYTES: u64 = 16 << 20;

#[derive(Debug)]
pub struct ConfigFile {
    folder: PathBuf,
}

/// The settings in force.
#[derive(Debug, Clone, Default)]
pub struct Config {
    pub settings: Settings,
    /// Why the file can't be used. The settings are then the defaults, with the tool off.
    pub error: Option<Error>,
    pub saved_at: Timestamp,
    /// For each unknown key that is close to one of ours.
    pub warnings: Vec<String>,
}

impl ConfigFile {
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
        }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(FILE)
    }

    pub fn load(&self) -> Config {
        let modified = self.path().metadata().and_then(|about| about.modified());
        let saved_at = modified
            .ok()
            .and_then(|time| time.try_into().ok())
            .unwrap_or_else(Timestamp::now);
        let loaded = self.keys().and_then(|keys| self.config(&keys, saved_at));
        loaded.unwrap_or_else(|error| Config {
            error: Some(error),
            saved_at,
            ..Config::default()
        })
    }

    fn config(&self, keys: &Map<String, Value>, saved_at: Timestamp) -> Result<Config> {
        let settings = Settings::from_keys(keys).map_err(|error| self.broken(error.message))?;
        Ok(Config {
            settings,
            error: None,
            saved_at,
            warnings: mistyped_keys(keys),
        })
    }

    /// Saves the keys that `changes` derives from the file's own, and keeps all others. `null`
    /// removes a key.
    pub fn update(&self, changes: impl FnOnce(&Settings) -> Map<String, Value>) -> Result<Config> {
        let mut keys = self.keys()?;
        let changes = changes(&Settings::from_keys(&keys).unwrap_or_default());
        check(&changes)?;
        for (key, value) in changes {
            if value.is_null() {
                keys.shift_remove(&key);
            } else {
                keys.insert(key, value);
            }
        }
        let config = self.config(&keys, Timestamp::now())?;
        let save = || {
            std::fs::create_dir_all(&self.folder)?;
            let json = format!("{:#}\n", Value::Object(keys));
            save_private(&self.path(), json.as_bytes())
        };
        save().map_err(|cause| Error::io(format!("save {}", self.path().display()), cause))?;
        Ok(config)
    }

    fn keys(&self) -> Result<Map<String, Value>> {
        let folder = Folder::open_root(&self.folder);
        let text = match folder.and_then(|folder| folder.linked_text(FILE, MOST_BYTES)) {
            Ok(text) => text.unwrap_or_default(),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
            Err(cause) if cause.kind() == io::ErrorKind::InvalidData => {
                return Err(self.broken("it is not UTF-8 text"));
            }
            Err(cause) => return Err(Error::io(format!("read {}", self.path().display()), cause)),
        };
        match text::without_bom(&text) {
            blank if blank.trim().is_empty() => Ok(Map::new()),
            json => serde_json::from_str(json)
                .map_err(|cause| self.broken(text::shorten(&cause.to_string(), 200))),
        }
    }

    fn broken(&self, why: impl std::fmt::Display) -> Error {
        let fact = Fact::BrokenSettings {
            file: self.path().display().to_string(),
            cause: why.to_string(),
        };
        ErrorKind::InvalidRequest.of(fact).hint(Hint::MendSettings)
    }
}

fn known_keys() -> Vec<String> {
    match to_json(&Settings::default()) {
        Value::Object(defaults) => defaults.into_iter().map(|(key, _)| key).collect(),
        _ => Vec::new(),
    }
}

/// Saving is stricter than loading: a mistyped key is never saved.
fn check(changes: &Map<String, Value>) -> Result<()> {
    let known = known_keys();
    if let Some(key) = changes.keys().find(|key| !known.contains(key)) {
        let key = text::shorten(key, 80);
        let known = known.join(", ");
        let fact = format!("\"{key}\" is no setting. Use: {known}.");
        return Err(Error::invalid(fact));
    }
    Settings::from_keys(changes).map(drop)
}

/// Other programs share the file, so an unknown key is no error.
fn mistyped_keys(keys: &Map<String, Value>) -> Vec<String> {
    let known = known_keys();
    let mut warnings = Vec::new();
    for key in keys.keys() {
        if !known.contains(key)
            && key.len() <= LONGEST_KEY_BYTES
            && let Some(meant) = key_meant(key, &known)
        {
            let key = text::printable_line(key);
            warnings.push(format!(
                "{FILE} has the unknown key \"{key}\", which is ignored. Is \"{meant}\" meant?"
            ));
        }
    }
    warnings
}

fn key_meant<'a>(typed: &str, known: &'a [String]) -> Option<&'a String> {
    let letters = |key: &str| {
        key.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let typed = letters(typed);
    let distance = |key: &&String| strsim::osa_distance(&typed, &letters(key));
    let nearest = known.iter().min_by_key(distance)?;
    (distance(&nearest) <= TYPOS).then_some(nearest)
}
