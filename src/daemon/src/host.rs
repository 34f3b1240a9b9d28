//! One vault as the daemon serves it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use consent::{ProfileStore, VaultKey};
use disk::{check_answering, unless_stalled};
use parking_lot::Mutex;
use protocol::{MAIN_VAULT, Result, Settings, VaultEntry, text};
use search::Index;
use storage::Places;
use vault::{
    Checkpoints, KnownVaults, ReferenceKeys, Share, Vault, VaultOptions, VaultSource, Writer,
};

/// A commit that takes longer at the daemon's end is taken back at the next start, as after a
/// crash.
const LAST_COMMITS: Duration = Duration::from_secs(30);
const BETWEEN_PROBES: Duration = Duration::from_millis(200);

/// What all hosts share.
pub struct Hosting {
    pub places: Places,
    pub known_vaults: Arc<KnownVaults>,
    pub checkpoints: Arc<Checkpoints>,
    /// A writer outlives its host, so that a change under way and the next one take turns.
    writers: Mutex<Vec<NamedWriter>>,
}

#[derive(Clone)]
struct NamedWriter {
    vault: String,
    /// Where the vault was last.
    location: PathBuf,
    writer: Arc<Writer>,
}

pub struct VaultHost {
    pub name: String,
    pub source: VaultSource,
    pub writer: Arc<Writer>,
    pub hidden_references: ReferenceKeys,
    /// Started at its first use.
    index: OnceLock<Index>,
    cache: PathBuf,
    model: Mutex<Option<PathBuf>>,
}

impl Hosting {
    pub fn new(places: Places) -> Self {
        let known_vaults = Arc::new(KnownVaults::load(&places.state));
        let checkpoints = Arc::new(Checkpoints::in_folder(&places.state));
        Self {
            places,
            known_vaults,
            checkpoints,
            writers: Mutex::default(),
        }
    }

    pub fn host(&self, name: &str, location: &Path) -> VaultHost {
        let source = VaultSource::new(
            location.to_owned(),
            self.places.clone(),
            self.known_vaults.clone(),
        );
        VaultHost {
            name: name.to_owned(),
            source,
            writer: self.writer(name, location),
            hidden_references: ReferenceKeys::default(),
            index: OnceLock::new(),
            cache: self.places.cache.clone(),
            model: Mutex::default(),
        }
    }

    /// Lets no commit begin, and waits for those under way while their disks answer.
    pub fn stop(&self) {
        let writers = self.writers.lock().clone();
        for named in &writers {
            named.writer.stop();
        }
        let deadline = Instant::now() + LAST_COMMITS;
        for named in &writers {
            while !named.writer.rests_within(BETWEEN_PROBES) {
                if Instant::now() >= deadline || check_answering(&named.location).is_err() {
                    break;
                }
            }
        }
    }

    /// Each vault has a lock of its own, so that one on a stalled disk holds up no other.
    pub fn lock_folder(&self, name: &str) -> PathBuf {
        if name == MAIN_VAULT {
            self.places.state.clone()
        } else {
            self.places.state.join("locks").join(name)
        }
    }

    fn writer(&self, name: &str, location: &Path) -> Arc<Writer> {
        let mut writers = self.writers.lock();
        let mut lock_folder = self.lock_folder(name);
        if let Some(last) = writers.iter_mut().rfind(|named| named.vault == name) {
            let is_stuck_elsewhere = last.location != location
                && !last.writer.rests_within(Duration::ZERO)
                && check_answering(&last.location).is_err();
            if !is_stuck_elsewhere {
                last.location = location.to_owned();
                return last.writer.clone();
            }
            // The change that hangs in the old folder holds the usual lock.
            lock_folder = self
                .places
                .state
                .join("locks")
                .join(format!("{name}.{}", writers.len()));
        }
        let writer = Arc::new(Writer::new(self.checkpoints.clone(), lock_folder));
        writers.push(NamedWriter {
            vault: name.to_owned(),
            location: location.to_owned(),
            writer: writer.clone(),
        });
        writer
    }
}

impl VaultHost {
    pub fn apply(&self, settings: &Settings, places: &Places) {
        self.source.set_options(VaultOptions {
            memory_enabled: settings.memory_enabled,
            respect_excluded_files: settings.respect_excluded_files,
            private_mark: settings.private_mark.clone(),
        });
        self.read_shares(places);
        *self.model.lock() = places.expand(&settings.embedding_model);
    }

    /// Tells the vault what the profiles keep from their assistants, so that it follows those
    /// through renames. Returns whether that is anything new.
    pub fn read_shares(&self, places: &Places) -> bool {
        let profiles = ProfileStore::in_folder(&places.state);
        let mut shares = Vec::new();
        for principal in profiles.all_readable() {
            if principal.reaches_vault(&self.name)
                && let Ok(Some(share)) = Share::of(&principal, Some(&self.name))
            {
                shares.push(share);
            }
        }
        self.source.set_shares(shares)
    }

    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            Index::start(
                self.source.clone(),
                self.cache.clone(),
                self.model.lock().clone(),
            )
        })
    }

    pub fn started_index(&self) -> Option<&Index> {
        self.index.get()
    }

    /// Takes back what a crash left, and has the index look at the vault. Only `main` is indexed
    /// before it is used.
    pub fn start(&self) {
        if self.name == MAIN_VAULT {
            let source = self.source.clone();
            let writer = self.writer.clone();
            let settle = move || match source.open() {
                Ok(vault) => writer.settle(&vault),
                // `status` tells why the vault is out of reach.
                Err(_) => Ok(()),
            };
            if let Some(Err(error)) = unless_stalled(self.source.location(), settle) {
                tracing::warn!("changes are refused for now: {}", error.message);
            }
            self.index();
        }
        if let Some(index) = self.started_index() {
            index.set_model(self.model.lock().clone());
        }
    }

    /// A change recovers from a crash under the write lock instead.
    pub fn open_for_reading(&self) -> Result<Vault> {
        let vault = self.source.open()?;
        // Notes can still be read while the checkpoints can't.
        let _ = self.writer.settle(&vault);
        Ok(vault)
    }

    /// For a call that has something to give without the vault.
    pub fn open_if_answering(&self) -> Result<Vault> {
        check_answering(self.source.location())?;
        self.source.open()
    }

    /// The call takes its turn first, so that the calls which wait for the writer are bounded too.
    pub fn writer_in_turn(&self) -> Result<Arc<Writer>> {
        disk::take_turn(self.source.location())?;
        Ok(self.writer.clone())
    }

    /// The name that the user knows the vault by. They never chose the name `main`, and Obsidian
    /// calls a vault after its folder.
    pub fn title(&self) -> String {
        match self.source.location().file_name() {
            Some(folder) if self.name == MAIN_VAULT => {
                text::printable_line(&folder.to_string_lossy())
            }
            _ => self.name.clone(),
        }
    }

    pub fn entry(&self) -> VaultEntry {
        let location = self.source.location();
        let source = self.source.clone();
        let opens = unless_stalled(location, move || source.open().is_ok());
        // A vault that is only slow to open is still within reach.
        let accessible = opens.unwrap_or_else(|| check_answering(location).is_ok());
        VaultEntry {
            name: self.name.clone(),
            title: self.title(),
            path: location.display().to_string(),
            accessible,
        }
    }

    pub fn key(&self, vault: &Vault) -> VaultKey {
        VaultKey {
            name: self.name.clone(),
            identity: vault.id().to_owned(),
        }
    }
}
