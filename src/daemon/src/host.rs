//! One vault as the daemon serves it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use consent::{ProfileStore, VaultKey};
use parking_lot::Mutex;
use protocol::{MAIN_VAULT, Result, Settings, VaultEntry};
use search::Index;
use storage::Places;
use vault::{Checkpoints, KnownVaults, Share, Vault, VaultOptions, VaultSource, View, Writer};

/// What all hosts share.
pub struct Hosting {
    pub places: Places,
    pub known_vaults: Arc<KnownVaults>,
    pub checkpoints: Arc<Checkpoints>,
    /// By the vault's name. A writer outlives its host, so that a change under way and the next one take turns.
    writers: Mutex<Vec<(String, Arc<Writer>)>>,
}

pub struct VaultHost {
    pub name: String,
    pub source: VaultSource,
    pub writer: Arc<Writer>,
    /// Started at its first use.
    index: OnceLock<Index>,
    cache: PathBuf,
    model: Mutex<Option<PathBuf>>,
}

impl Hosting {
    pub fn new(places: Places) -> Self {
        let known_vaults = Arc::new(KnownVaults::load(&places.state));
        let checkpoints = Arc::new(Checkpoints::in_folder(&places.state));
        Self { places, known_vaults, checkpoints, writers: Mutex::default() }
    }

    pub fn host(&self, name: &str, location: &Path) -> VaultHost {
        let source = VaultSource::new(location.to_owned(), self.places.clone(), self.known_vaults.clone());
        let (index, model) = Default::default();
        VaultHost {
            name: name.to_owned(),
            source,
            writer: self.writer(name),
            index,
            cache: self.places.cache.clone(),
            model,
        }
    }

    /// Waits for the commits under way, and lets no other begin.
    pub fn stop(&self) {
        self.writers.lock().iter().for_each(|(_, writer)| writer.stop());
    }

    /// Each vault has a lock of its own, so that one on a stalled disk holds up no other.
    pub fn lock_folder(&self, name: &str) -> PathBuf {
        if name == MAIN_VAULT { self.places.state.clone() } else { self.places.state.join("locks").join(name) }
    }

    fn writer(&self, name: &str) -> Arc<Writer> {
        let mut writers = self.writers.lock();
        if let Some((_, writer)) = writers.iter().find(|(own, _)| own == name) {
            return writer.clone();
        }
        let writer = Arc::new(Writer::new(self.checkpoints.clone(), self.lock_folder(name)));
        writers.push((name.to_owned(), writer.clone()));
        writer
    }
}

impl VaultHost {
    pub fn apply(&self, settings: &Settings, places: &Places) {
        let Settings { memory_enabled, respect_excluded_files, .. } = *settings;
        self.source.set_options(VaultOptions {
            memory_enabled,
            respect_excluded_files,
            private_mark: settings.private_mark.clone(),
        });
        self.read_shares(places);
        *self.model.lock() = places.expand(&settings.embedding_model);
    }

    /// Tells the vault what the profiles keep from their assistants, so that it follows those through renames.
    /// Returns whether that is anything new.
    pub fn read_shares(&self, places: &Places) -> bool {
        let profiles = ProfileStore::in_folder(&places.state);
        let principals =
            profiles.names().unwrap_or_default().into_iter().filter_map(|name| profiles.load(&name).ok()?);
        let reaching = principals.filter(|principal| principal.reaches_vault(&self.name));
        self.source.set_shares(reaching.filter_map(|principal| Share::of(&principal, Some(&self.name)).ok()?).collect())
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::start(self.source.clone(), self.cache.clone(), self.model.lock().clone()))
    }

    pub fn started_index(&self) -> Option<&Index> {
        self.index.get()
    }

    /// Takes back what a crash left, and has the index look at the vault. Only `main` is indexed before it is used.
    pub fn start(&self) {
        if self.name == MAIN_VAULT {
            if let Some(Err(error)) = self.source.open().ok().map(|vault| self.writer.settle(&vault)) {
                tracing::warn!("changes are refused for now: {}", error.message);
            }
            self.index();
        }
        self.started_index().iter().for_each(|index| index.set_model(self.model.lock().clone()));
    }

    /// A change recovers from a crash under the write lock instead.
    pub fn open_for_reading(&self) -> Result<Vault> {
        let vault = self.source.open()?;
        // Notes can still be read while the checkpoints can't.
        let _ = self.writer.settle(&vault);
        Ok(vault)
    }

    pub fn entry(&self) -> VaultEntry {
        let path = self.source.location().display().to_string();
        VaultEntry { name: self.name.clone(), path, accessible: self.source.open().is_ok() }
    }

    pub fn key(&self, view: &View) -> VaultKey {
        VaultKey { name: self.name.clone(), identity: view.id().to_owned() }
    }
}
