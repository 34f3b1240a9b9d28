//! Where the working copies are, and opening, closing and removing one.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use consent::AssistantId;
use disk::{Folder, Stamp};
use protocol::{Error, ErrorKind, Result, VaultPath, random_token};
use storage::{StateFile, make_private_folder};
use vault::Checkpoints;

use super::aside::ASIDE;
use super::differences::Differences;
use super::failed;
use super::landing::Landing;
use super::record::Record;
use super::scan::Scan;
use super::texts::Texts;

/// The folder that the assistant gets. All else of a copy lies beside it.
pub const FILES: &str = "files";
const RECORD: &str = "record.json";
/// A sandbox holds a lock on this file until its last process has ended.
const IN_USE: &str = "in-use";
/// No assistant's name starts with a dot.
const GONE: &str = ".gone-";
/// The processes of a sandbox that was killed take a moment to end.
const LAST_PROCESSES: Duration = Duration::from_secs(2);
const LOOK_AGAIN: Duration = Duration::from_millis(5);

/// The folder of all copies, which has one for each assistant and vault.
pub struct Copies(PathBuf);

#[derive(Clone)]
pub struct Location {
    folder: PathBuf,
    assistant: AssistantId,
}

/// One call at a time has a copy open.
pub struct WorkingCopy {
    location: Location,
    /// The handle holds the lock.
    pub(super) root: Folder,
    pub(super) record: Record,
    pub(super) texts: Texts,
    pub(super) scan: Scan,
    file: StateFile<Record>,
}

/// While this lasts, no assistant works in the copy.
pub struct Idle {
    _lock: File,
}

impl Copies {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self(state_folder.join("work"))
    }

    /// `vault` is the vault's id.
    pub fn of(&self, assistant: &AssistantId, vault: &str) -> Location {
        Location {
            folder: self.0.join(&assistant.name).join(vault),
            assistant: assistant.clone(),
        }
    }

    pub fn remove_of_assistant(&self, name: &str) -> Result<()> {
        remove(&self.0, &self.0.join(name))
    }

    /// `vault` is the vault's id.
    pub fn remove_of_vault(&self, vault: &str) -> Result<()> {
        let assistants = Folder::open_root(&self.0).and_then(|all| all.names());
        for assistant in assistants.unwrap_or_default() {
            remove(&self.0, &self.0.join(assistant).join(vault))?;
        }
        Ok(())
    }

    /// Finishes the removals that a crash has cut short.
    pub fn clear_removed(&self) {
        let Ok(all) = Folder::open_root(&self.0) else {
            return;
        };
        let gone = all.names_where(|name| name.starts_with(GONE));
        for name in gone.unwrap_or_default() {
            let _ = all.remove_tree(&name);
        }
    }
}

/// The folder goes in one step, since a half-removed copy would look like deletions.
fn remove(copies: &Path, folder: &Path) -> Result<()> {
    let (Some(parent), Some(name)) = (folder.parent(), folder.file_name()) else {
        return Ok(());
    };
    let gone = format!("{GONE}{}", random_token(4)?);
    let removing = || {
        let all = Folder::open_root(copies)?;
        Folder::open_root(parent)?.move_entry(name, &all, OsStr::new(&gone))?;
        all.sync()?;
        all.remove_tree(&gone)
    };
    match removing() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(|cause| Error::io("remove the working copy", cause)),
    }
}

impl Location {
    pub fn files(&self) -> PathBuf {
        self.folder.join(FILES)
    }

    pub fn in_use_file(&self) -> PathBuf {
        self.folder.join(IN_USE)
    }

    /// `None` if there is no copy. The vault's last commit must be settled.
    pub fn open(&self, checkpoints: &Checkpoints) -> Result<Option<WorkingCopy>> {
        let Some(root) = self.lock().map_err(failed)? else {
            return Ok(None);
        };
        self.open_recorded(root, checkpoints).map(Some)
    }

    /// Removes the copy, unless it holds work that the vault lacks. Says whether anything differs.
    pub fn close(&self, checkpoints: &Checkpoints) -> Result<bool> {
        let Some(root) = self.lock().map_err(failed)? else {
            return Ok(false);
        };
        let idle = self.wait_until_idle(&root)?;
        self.open_recorded(root, checkpoints)?.close(&idle)
    }

    /// The path of the folder that holds all that was set aside, if there is any.
    pub fn aside_folder(&self) -> Option<String> {
        let folder = self.folder.join(ASIDE);
        folder.is_dir().then(|| folder.display().to_string())
    }

    fn open_recorded(&self, root: Folder, checkpoints: &Checkpoints) -> Result<WorkingCopy> {
        let (mut copy, is_recorded) = WorkingCopy::load(self, root)?;
        if !is_recorded && copy.holds_anything() {
            let why = "its record is damaged. The next start sets its files aside";
            return Err(Error::io("use the working copy", why));
        }
        copy.recover(checkpoints)?;
        Ok(copy)
    }

    /// Makes an empty copy if there is none. `Busy` while an assistant works in it.
    pub fn open_idle(&self, checkpoints: &Checkpoints) -> Result<(WorkingCopy, Idle)> {
        let root = loop {
            make_private_folder(&self.folder).map_err(failed)?;
            if let Some(root) = self.lock().map_err(failed)? {
                break root;
            }
        };
        let idle = self.wait_until_idle(&root)?;
        let (mut copy, is_recorded) = WorkingCopy::load(self, root)?;
        if !is_recorded && copy.holds_anything() {
            copy.set_all_aside()?;
        }
        copy.recover(checkpoints)?;
        if !is_recorded {
            copy.save()?;
        }
        Ok((copy, idle))
    }

    /// Drops the copy with all its work. Says whether there was one.
    pub fn discard(&self) -> Result<bool> {
        let Some(root) = self.lock().map_err(failed)? else {
            return Ok(false);
        };
        let _idle = self.wait_until_idle(&root)?;
        self.remove()?;
        Ok(true)
    }

    fn remove(&self) -> Result<()> {
        let copies = self.folder.ancestors().nth(2).unwrap_or(&self.folder);
        remove(copies, &self.folder)
    }

    /// The copy may be removed while this waits for its turn.
    fn lock(&self) -> io::Result<Option<Folder>> {
        let open = || match Folder::open_root(&self.folder) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => opened.map(Some),
        };
        while let Some(root) = open()? {
            root.lock()?;
            if let Some(present) = open()?
                && Stamp::of(&present)?.is_same_file(&Stamp::of(&root)?)
            {
                return Ok(Some(root));
            }
        }
        Ok(None)
    }

    fn wait_until_idle(&self, root: &Folder) -> Result<Idle> {
        let started = Instant::now();
        loop {
            if let Some(idle) = Idle::if_so(root).map_err(failed)? {
                return Ok(idle);
            }
            if started.elapsed() > LAST_PROCESSES {
                let name = &self.assistant.name;
                let fact = format!("\"{name}\" is at work in its copy. End that first.");
                return Err(ErrorKind::Busy.because(fact));
            }
            std::thread::sleep(LOOK_AGAIN);
        }
    }
}

impl Idle {
    fn if_so(root: &Folder) -> io::Result<Option<Self>> {
        let file = match root.file_to_rewrite(IN_USE) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                root.new_file(IN_USE, 0o600)?
            }
            opened => opened?,
        };
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _lock: file })),
            Err(std::fs::TryLockError::WouldBlock) => Ok(None),
            Err(std::fs::TryLockError::Error(cause)) => Err(cause),
        }
    }
}

impl WorkingCopy {
    /// Also says whether the copy has a sound record, which is this very assistant's.
    fn load(location: &Location, root: Folder) -> Result<(Self, bool)> {
        let file = StateFile::<Record>::at(location.folder.join(RECORD));
        // The two take about as long, and together they are all that an unchanged copy costs.
        let (read, scan) = std::thread::scope(|scope| {
            let reading = scope.spawn(|| file.read());
            let scan = scan_in(&root);
            (reading.join(), scan)
        });
        let saved = match read {
            Ok(Ok(saved)) => saved.filter(|saved| saved.token == location.assistant.token),
            Ok(Err(cause)) if cause.kind() == io::ErrorKind::InvalidData => None,
            Ok(Err(cause)) => return Err(failed(cause)),
            Err(_) => return Err(Error::io("use the working copy", "the daemon has a fault")),
        };
        let is_recorded = saved.is_some();
        let mut record = saved.unwrap_or_default();
        record.token.clone_from(&location.assistant.token);
        let copy = Self {
            location: location.clone(),
            texts: Texts::in_folder(&root).map_err(failed)?,
            scan: scan.map_err(failed)?,
            root,
            record,
            file,
        };
        Ok((copy, is_recorded))
    }

    /// Finishes what a crash has cut short.
    fn recover(&mut self, checkpoints: &Checkpoints) -> Result<()> {
        self.finish_landing()?;
        self.finish_handover(checkpoints)?;
        // An assistant can't remove the folder that it was given, so nothing in it was deleted.
        if self.root.stamp(FILES).map_err(failed)?.is_none() {
            if !self.record.files.is_empty() || !self.record.folders.is_empty() {
                self.record.files.clear();
                self.record.folders.clear();
                self.save()?;
            }
            self.root.folder_with_parents(FILES).map_err(failed)?;
            self.scan_anew()?;
        }
        self.mend_after_power_cut()
    }

    fn holds_anything(&self) -> bool {
        !self.scan.files.is_empty() || !self.scan.strays.is_empty()
    }

    pub(super) fn files(&self) -> io::Result<Folder> {
        files_in(&self.root)
    }

    pub(super) fn scan_anew(&mut self) -> Result<()> {
        self.scan = scan_in(&self.root).map_err(failed)?;
        Ok(())
    }

    pub(super) fn save(&mut self) -> Result<()> {
        self.record.generation = random_token(8)?;
        self.file.save(&self.record)
    }

    /// For after a change was applied, which may be long after its assistant has ended.
    pub(super) fn close_if_idle(mut self) -> Result<()> {
        if let Some(idle) = Idle::if_so(&self.root).map_err(failed)? {
            // The assistant may have written until just now.
            self.scan_anew()?;
            self.close(&idle)?;
        }
        Ok(())
    }

    fn close(mut self, _: &Idle) -> Result<bool> {
        let differs = !Differences::of(&self)?.is_empty();
        if differs || self.location.aside_folder().is_some() {
            return Ok(differs);
        }
        self.record.former.clear();
        let files = &mut self.record.files;
        files.retain(|path, base| base.is_large_attachment(path));
        if files.is_empty() {
            self.location.remove()?;
            return Ok(false);
        }

        let mut landing = Landing::new()?;
        for (path, stamp) in &self.scan.files {
            if !files.contains_key(path) {
                landing.remove(path, stamp);
            }
        }
        let parents = files.keys().map(VaultPath::parent);
        let still_needed = parents.flat_map(|parent| parent.lineage()).collect();
        let given = std::mem::replace(&mut self.record.folders, still_needed);
        landing.folders_to_remove = given.difference(&self.record.folders).cloned().collect();
        self.land(landing)?;
        self.texts.clear().map_err(failed)?;
        // The saved landing still names the notes.
        self.save()?;
        Ok(false)
    }
}

fn files_in(root: &Folder) -> io::Result<Folder> {
    // Opening it a second time shows that it may also be searched.
    let opened = root.folder(FILES).and_then(|files| files.folder(""));
    match opened {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            root.folder_to_change(FILES)
        }
        opened => opened,
    }
}

fn scan_in(root: &Folder) -> io::Result<Scan> {
    match files_in(root) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Scan::empty()),
        opened => Scan::of(&opened?),
    }
}
