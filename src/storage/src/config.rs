//! config.json, which other Jarvis parts share.

use std::io;
use std::path::{Path, PathBuf};

use disk::{Folder, save_private};
use jiff::Timestamp;
use protocol::{Error, Result, Settings, text, to_json};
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
                keys.shift_remove(&key)
            } else {
                keys.insert(key, value)
            };
        }
        let config = self.config(&keys, Timestamp::now())?;
        let save = || {
            std::fs::create_dir_all(&self.folder)?;
            save_private(
                &self.path(),
                format!("{:#}\n", Value::Object(keys)).as_bytes(),
            )
        };
        save().map_err(|cause| Error::io(format!("save {}", self.path().display()), cause))?;
        Ok(config)
    }

    fn keys(&self) -> Result<Map<String, Value>> {
        let text = match Folder::open_root(&self.folder)
            .and_then(|folder| folder.linked_text(FILE, MOST_BYTES))
        {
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
        Error::invalid(format!(
            "{} can't be used: {why}. The tool is off until that is mended.",
            self.path().display()
        ))
    }
}

/// Stricter than loading: a mistyped key is never saved.
fn check(changes: &Map<String, Value>) -> Result<()> {
    let known = to_json(&Settings::default());
    if let Some(key) = changes.keys().find(|key| known.get(key).is_none()) {
        let keys: Vec<&str> = known
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
            .map(String::as_str)
            .collect();
        return Err(Error::invalid(format!(
            "\"{}\" is no setting. Use: {}.",
            text::shorten(key, 80),
            keys.join(", ")
        )));
    }
    Settings::from_keys(changes).map(drop)
}

/// Other programs share the file, so an unknown key is no error.
fn mistyped_keys(keys: &Map<String, Value>) -> Vec<String> {
    let known = to_json(&Settings::default());
    let letters = |key: &str| {
        key.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let unknown = keys
        .keys()
        .filter(|key| known.get(key).is_none() && key.len() <= LONGEST_KEY_BYTES);
    let warning = |key: &String| {
        let distances = known
            .as_object()?
            .keys()
            .map(|own| (strsim::osa_distance(&letters(key), &letters(own)), own));
        let (_, meant) = distances.min().filter(|(distance, _)| *distance <= TYPOS)?;
        Some(format!(
            "{FILE} has the unknown key \"{}\", which is ignored. Is \"{meant}\" meant?",
            text::printable_line(key)
        ))
    };
    unknown.filter_map(warning).collect()
}
