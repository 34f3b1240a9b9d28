//! Opening the vault anew for each call, so that a changed rule, or a swapped disk, binds at once.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use disk::{Folder, Stamp};
use notes::PrivateMark;
use parking_lot::Mutex;
use protocol::{Error, ErrorKind, Fact, Hint, Restriction, Result, VaultPath};
use storage::{Places, resolved};

use super::digest::Digests;
use super::freshness::Current;
use super::{Sight, Vault, View};
use crate::diagnosis::MistakeWarnings;
use crate::known_vaults::{FolderId, KnownVaults};
use crate::marker;
use crate::obsidian::{ConfigFolders, SETTINGS_BYTES};
use crate::restrictions::{Keeper, Restrictions};
use crate::rules::{Origin, RuleSources, Rules, Share, StrayFile, StrayKind};
use crate::stray_files::strays_around;

/// Git removes a file before it writes it anew, and an editor that saves in place leaves it empty
/// for a moment.
const REPLACING: Duration = Duration::from_millis(100);
/// On a busy machine, `REPLACING` can pass in one sleep, and the next look can fall into the next
/// replacement.
const LEAST_TRIES: u32 = 50;

/// The settings that decide what is visible.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct VaultOptions {
    pub memory_enabled: bool,
    pub respect_excluded_files: bool,
    pub private_mark: String,
}

/// Where the vault is. Cheap to clone, and holds no handle.
#[derive(Clone)]
pub struct VaultSource(pub(super) Arc<Shared>);

type Listener = Box<dyn Fn(&[VaultPath]) + Send + Sync>;

pub(super) struct Shared {
    location: PathBuf,
    pub places: Places,
    known: Arc<KnownVaults>,
    options: Mutex<VaultOptions>,
    shares: Mutex<Arc<[Arc<Share>]>>,
    /// Made at its first use, since it takes one of the user's few inotify instances.
    pub keeper: Mutex<Option<Keeper>>,
    pub listener: Mutex<Option<Listener>>,
    last_root: Mutex<Option<Stamp>>,
    /// The rule files of the vaults that `last_root` lies in.
    strays_around: Mutex<Vec<StrayFile>>,
    /// The marker and the folder, and the id that they gave.
    last_id: Mutex<Option<((String, FolderId), String)>>,
    digests: Digests,
    config_folders: ConfigFolders,
    mistake_warnings: Arc<MistakeWarnings>,
}

impl fmt::Debug for VaultSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VaultSource")
            .field(&self.0.location)
            .finish()
    }
}

impl VaultSource {
    pub fn new(location: PathBuf, places: Places, known: Arc<KnownVaults>) -> Self {
        Self(Arc::new(Shared {
            location,
            places,
            known,
            options: Mutex::default(),
            shares: Mutex::default(),
            keeper: Mutex::default(),
            listener: Mutex::default(),
            last_root: Mutex::default(),
            strays_around: Mutex::default(),
            last_id: Mutex::default(),
            digests: Digests::default(),
            config_folders: ConfigFolders::default(),
            mistake_warnings: Arc::default(),
        }))
    }

    pub fn location(&self) -> &Path {
        &self.0.location
    }

    /// Binds every clone, from its next [`Self::open`] on.
    pub fn set_options(&self, options: VaultOptions) {
        *self.0.options.lock() = options;
    }

    /// Takes the shares of all assistants in this vault, so that what their `!` patterns name is
    /// followed through renames. Returns whether the shares have changed.
    pub fn set_shares(&self, shares: Vec<Share>) -> bool {
        let denying: Vec<Arc<Share>> = shares
            .into_iter()
            .filter(Share::has_denials)
            .map(Arc::new)
            .collect();
        let mut known = self.0.shares.lock();
        let differ = !denying
            .iter()
            .map(|share| share.source())
            .eq(known.iter().map(|share| share.source()));
        if differ {
            *known = denying.into();
        }
        differ
    }

    pub fn open(&self) -> Result<Vault> {
        let open = || {
            let root = self.open_root()?;
            let marker = marker::read(&root)?;
            let id = self.identify(&root, marker.clone())?;
            let Current {
                restrictions,
                serial,
                unwatched,
                warnings,
            } = self.current(&root, &id, &marker)?;
            let view = View {
                root: Arc::new(root),
                id,
                restrictions,
                share: None,
                sight: Sight::Usual,
                hides_memory: false,
                warnings,
                source: self.clone(),
            };
            view.trash().note_hidden();
            Ok(Vault {
                view,
                serial,
                unwatched,
            })
        };
        open().inspect_err(|error| self.stop_watching(error))
    }

    /// Refuses a folder inside an Obsidian vault that has rules. Its private notes' attachments
    /// can't be known here.
    pub fn check_is_whole_vault(&self, root: &Folder) -> Result<()> {
        let strays = self.0.strays_around.lock().clone();
        for stray in strays {
            if let Origin::Around(way) = stray.origin.clone()
                && stray.read(root)?.is_some()
            {
                return Err(Error::invalid(format!(
                    "{} is inside an Obsidian vault that has rules or excluded files.",
                    self.location().display()
                ))
                .hint(Hint::AdoptOuterVault {
                    folder: way.to_string(),
                }));
            }
        }
        Ok(())
    }

    pub(crate) fn shares(&self) -> Arc<[Arc<Share>]> {
        self.0.shares.lock().clone()
    }

    pub(super) fn is_memory_off(&self) -> bool {
        !self.0.options.lock().memory_enabled
    }

    /// Marks `root` as the vault. A folder that has lost its marker gets the same marker again, and
    /// so keeps its history.
    pub fn mark(&self, root: &Folder, adopted: bool) -> Result<()> {
        let stamp = Stamp::of(root).map_err(|cause| Error::io("open the vault's folder", cause))?;
        let marker = marker::write(
            root,
            self.0.known.lost_marker(self.location(), &stamp),
            adopted,
        )?;
        self.identify(root, marker).map(drop)
    }

    /// The folder, marked or not.
    pub fn open_root(&self) -> Result<Folder> {
        let failed = |cause: io::Error| match cause.kind() {
            io::ErrorKind::NotFound => ErrorKind::NotInitialized
                .of(Fact::VaultFolderMissing)
                .hint(Hint::MountOrSetUp),
            _ => Error::io("open the vault's folder", cause),
        };
        disk::take_turn(self.location())?;
        let root = Folder::open_root(self.location()).map_err(failed)?;
        let stamp = Stamp::of(&root).map_err(failed)?;
        if !self
            .0
            .last_root
            .lock()
            .is_some_and(|last| last.is_same_file(&stamp))
        {
            self.check_own_folders_are_outside()?;
            let strays = strays_around(self.location());
            *self.0.strays_around.lock() = strays;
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
            below_root.is_ok_and(|rest| {
                !rest
                    .iter()
                    .any(|part| part.as_encoded_bytes().starts_with(b"."))
            })
        };
        let Places {
            config,
            state,
            cache,
            ..
        } = &self.0.places;
        match [config, state, cache].into_iter().find(in_reach) {
            Some(own) => Err(Error::io(
                "use this vault",
                format!("the daemon's own {} is inside it", own.display()),
            )),
            None => Ok(()),
        }
    }

    pub(super) fn read_rules(
        &self,
        root: &Folder,
        id: &str,
        keeper: &Keeper,
        warnings: &mut Vec<String>,
    ) -> Result<Arc<Rules>> {
        let options = self.0.options.lock().clone();
        let last = keeper.restrictions().map(Restrictions::rules);
        let text_of = |restriction: Restriction| {
            let had_rules =
                last.is_some_and(|last| !last.sources().text_of(restriction).is_empty());
            rule_file(root, restriction.file(), had_rules)
        };
        let mut sources = RuleSources {
            memory_enabled: options.memory_enabled || keeper.has_own_memory(),
            mark: PrivateMark::named(&options.private_mark),
            ignore: text_of(Restriction::Hidden)?,
            protected: text_of(Restriction::Protected)?,
            location: self.location().to_string_lossy().into_owned(),
            ..RuleSources::default()
        };
        if options.respect_excluded_files {
            sources.excluded = self.excluded_files(root, id, warnings)?;
        }
        let strays_around = self.0.strays_around.lock().clone();
        for stray in keeper.strays().into_iter().chain(strays_around) {
            if options.respect_excluded_files || stray.kind != StrayKind::ExcludedFiles {
                sources.strays.extend(stray.read(root)?);
            }
        }
        match last.filter(|rules| *rules.sources() == sources) {
            Some(rules) => Ok(rules.clone()),
            None => Rules::compile(sources).map(Arc::new),
        }
    }

    /// Asks the known vaults only when the folder or its marker is another than at the last call.
    fn identify(&self, root: &Folder, marker: String) -> Result<String> {
        let stamp = Stamp::of(root).map_err(|cause| Error::io("open the vault's folder", cause))?;
        let seen = (marker, FolderId::from(&stamp));
        let mut last = self.0.last_id.lock();
        if let Some((_, id)) = last.as_ref().filter(|(before, _)| *before == seen) {
            return Ok(id.clone());
        }
        let id = self.0.known.identify(&seen.0, self.location(), &stamp);
        *last = Some((seen, id.clone()));
        Ok(id)
    }

    fn excluded_files(
        &self,
        root: &Folder,
        id: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<String>> {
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
    let started = Instant::now();
    let mut tries = 0;
    loop {
        tries += 1;
        let is_last_try = !had_rules || (started.elapsed() >= REPLACING && tries >= LEAST_TRIES);
        let text = root
            .text(name, SETTINGS_BYTES)
            .map(Option::unwrap_or_default);
        let text = text
            .map_err(|cause| Error::io(format!("read {name}, so all access is stopped"), cause))?;
        if is_last_try || !text.is_empty() {
            return Ok(text);
        }
        std::thread::sleep(REPLACING / 200);
    }
}
