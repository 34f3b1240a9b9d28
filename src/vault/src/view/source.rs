//! Opening the vault anew for each call, so that a changed rule, or a swapped disk, binds at once.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use disk::{Folder, Stamp};
use parking_lot::Mutex;
use protocol::{Error, ErrorKind, Result};
use storage::resolved;

use super::digest::Digests;
use super::{Sight, Vault, View};
use crate::diagnosis::MistakeWarnings;
use crate::known_vaults::{FolderId, KnownVaults};
use crate::marker;
use crate::obsidian::{ConfigFolders, SETTINGS_BYTES};
use crate::rules::{IGNORE_FILE, PROTECTED_FILE, RuleSources, Rules};

/// Git removes a file before it writes it anew, and an editor that saves in place leaves it empty for a moment.
const REPLACING: Duration = Duration::from_millis(100);
/// On a busy machine that time can pass in one sleep, and the next look fall into the next replacement.
const LEAST_TRIES: u32 = 50;

/// The settings that decide what is visible.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct VaultOptions {
    pub memory_enabled: bool,
    pub respect_excluded_files: bool,
}

/// Where the vault is. Cheap to clone, and holds no handle.
#[derive(Debug, Clone)]
pub struct VaultSource(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    location: PathBuf,
    own_folders: Vec<PathBuf>,
    known: Arc<KnownVaults>,
    options: Mutex<VaultOptions>,
    last_root: Mutex<Option<Stamp>>,
    last_rules: Mutex<Option<Arc<Rules>>>,
    /// The marker and the folder, and the id that they gave.
    last_id: Mutex<Option<((String, FolderId), String)>>,
    digests: Digests,
    config_folders: ConfigFolders,
    mistake_warnings: Arc<MistakeWarnings>,
}

impl VaultSource {
    /// `own_folders` hold the daemon's settings, state and cache.
    pub fn new(location: PathBuf, own_folders: Vec<PathBuf>, known: Arc<KnownVaults>) -> Self {
        let (options, last_root, last_rules, last_id, digests, config_folders, mistake_warnings) = Default::default();
        Self(Arc::new(Shared {
            location,
            own_folders,
            known,
            options,
            last_root,
            last_rules,
            last_id,
            digests,
            config_folders,
            mistake_warnings,
        }))
    }

    pub fn location(&self) -> &Path {
        &self.0.location
    }

    /// Binds every clone, from its next [`Self::open`] on.
    pub fn set_options(&self, options: VaultOptions) {
        *self.0.options.lock() = options;
    }

    pub fn open(&self) -> Result<Vault> {
        let root = self.open_root()?;
        let id = self.identify(&root, marker::read(&root)?)?;
        let mut warnings = Vec::new();
        let rules = self.read_rules(&root, &id, &mut warnings)?;
        let view =
            View { root: Arc::new(root), id, rules, share: None, sight: Sight::Usual, warnings, source: self.clone() };
        view.trash().note_hidden();
        Ok(Vault(view))
    }

    /// Marks `root` as the vault. A folder that has lost its marker gets the same again, and so its history.
    pub fn mark(&self, root: &Folder, adopted: bool) -> Result<()> {
        let stamp = Stamp::of(root).map_err(|cause| Error::io("open the vault's folder", cause))?;
        let marker = marker::write(root, self.0.known.lost_marker(self.location(), &stamp), adopted)?;
        self.identify(root, marker).map(drop)
    }

    /// The folder, marked or not.
    pub fn open_root(&self) -> Result<Folder> {
        let failed = |cause: io::Error| match cause.kind() {
            io::ErrorKind::NotFound => ErrorKind::NotInitialized
                .because(format!("the vault's folder is missing. {}", protocol::Remedy::MountOrSetUp)),
            _ => Error::io("open the vault's folder", cause),
        };
        let root = Folder::open_root(self.location()).map_err(failed)?;
        let stamp = Stamp::of(&root).map_err(failed)?;
        if !self.0.last_root.lock().is_some_and(|last| last.is_same_file(&stamp)) {
            self.check_own_folders_are_outside()?;
            *self.0.last_root.lock() = Some(stamp);
        }
        Ok(root)
    }

    pub(super) fn digests(&self) -> &Digests {
        &self.0.digests
    }

    pub(super) fn known(&self) -> &KnownVaults {
        &self.0.known
    }

    pub(super) fn config_folders(&self) -> &ConfigFolders {
        &self.0.config_folders
    }

    pub(super) fn mistake_warnings(&self) -> &Arc<MistakeWarnings> {
        &self.0.mistake_warnings
    }

    /// Otherwise writing a note could grant a permission.
    fn check_own_folders_are_outside(&self) -> Result<()> {
        let root = resolved(self.location());
        let in_reach = |own: &&PathBuf| {
            let below_root = resolved(own).strip_prefix(&root).map(Path::to_owned);
            below_root.is_ok_and(|rest| !rest.iter().any(|part| part.as_encoded_bytes().starts_with(b".")))
        };
        match self.0.own_folders.iter().find(in_reach) {
            Some(own) => Err(Error::io("use this vault", format!("the daemon's own {} is inside it", own.display()))),
            None => Ok(()),
        }
    }

    fn read_rules(&self, root: &Folder, id: &str, warnings: &mut Vec<String>) -> Result<Arc<Rules>> {
        let options = *self.0.options.lock();
        let last = self.0.last_rules.lock().clone();
        let before = last.as_deref().map(Rules::sources);
        let mut sources = RuleSources {
            memory_enabled: options.memory_enabled,
            ignore: rule_file(root, IGNORE_FILE, before.is_some_and(|before| !before.ignore.is_empty()))?,
            protected: rule_file(root, PROTECTED_FILE, before.is_some_and(|before| !before.protected.is_empty()))?,
            excluded: Vec::new(),
        };
        if options.respect_excluded_files {
            sources.excluded = self.excluded_files(root, id, warnings)?;
        }
        if let Some(rules) = last.filter(|rules| *rules.sources() == sources) {
            return Ok(rules);
        }
        let rules = Arc::new(Rules::compile(sources)?);
        *self.0.last_rules.lock() = Some(rules.clone());
        Ok(rules)
    }

    /// Asks the known vaults only when the folder or its marker is another than at the last call.
    fn identify(&self, root: &Folder, marker: String) -> Result<String> {
        let stamp = Stamp::of(root).map_err(|cause| Error::io("open the vault's folder", cause))?;
        let (seen, mut last) = ((marker, FolderId::from(&stamp)), self.0.last_id.lock());
        if let Some((_, id)) = last.as_ref().filter(|(before, _)| *before == seen) {
            return Ok(id.clone());
        }
        let id = self.0.known.identify(&seen.0, self.location(), &stamp);
        *last = Some((seen, id.clone()));
        Ok(id)
    }

    fn excluded_files(&self, root: &Folder, id: &str, warnings: &mut Vec<String>) -> Result<Vec<String>> {
        let last_good = self.0.known.excluded(id);
        let mut now = self.0.config_folders.exclusions(root, &last_good)?;
        if now.last_good != last_good {
            self.0.known.note_excluded(id, now.last_good);
        }
        warnings.append(&mut now.warnings);
        Ok(now.entries)
    }
}

fn rule_file(root: &Folder, name: &str, had_rules: bool) -> Result<String> {
    let (started, mut tries) = (Instant::now(), 0);
    loop {
        tries += 1;
        let is_last_try = !had_rules || (started.elapsed() >= REPLACING && tries >= LEAST_TRIES);
        let text = root.text(name, SETTINGS_BYTES).map(Option::unwrap_or_default);
        let text = text.map_err(|cause| Error::io(format!("read {name}, so all access is stopped"), cause))?;
        if is_last_try || !text.is_empty() {
            return Ok(text);
        }
        std::thread::sleep(REPLACING / 200);
    }
}
