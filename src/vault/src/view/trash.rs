//! Deleted files: `.trash/jarvis/ID/` holds one file under its own name, and a record of where it
//! was.

use std::io;

use disk::{Access, Folder, Kind, is_absence};
use jiff::Timestamp;
use protocol::{Error, Result, TrashEntry, VaultPath, is_token, random_token, text, to_json};
use serde::{Deserialize, Serialize};

use super::{View, VisibleFile};
use crate::known_vaults::FolderId;

const FOLDER: &str = ".trash/jarvis";
const RECORD: &str = ".record.json";
const VERSION: u32 = 1;
const ID_BYTES: usize = 12;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Record {
    version: u32,
    pub path: VaultPath,
    deleted_at: Timestamp,
    /// The folder that the file was in. The first release didn't record this.
    pub folder: Option<FolderId>,
}

#[derive(Debug, Clone, Copy)]
pub struct Trash<'a>(pub(super) &'a View);

impl<'a> Trash<'a> {
    pub(super) fn of(vault: &'a View) -> Self {
        Self(vault)
    }

    /// Ids sort by time.
    pub fn new_id() -> Result<String> {
        Ok(format!(
            "{:014x}{}",
            Timestamp::now().as_microsecond(),
            random_token(ID_BYTES - 7)?
        ))
    }

    /// The visible records, newest first. Each is read only when it is asked for. An `Err` holds
    /// the id of a record that can't be read.
    pub fn entries(self) -> Result<impl Iterator<Item = Result<TrashEntry, String>> + 'a> {
        let mut ids = self
            .ids()
            .map_err(|cause| Error::io("read the trash", cause))?;
        ids.sort_unstable();
        Ok(ids
            .into_iter()
            .rev()
            .filter_map(move |id| match self.read_entry(&id) {
                Ok(entry) => entry.map(Ok),
                Err(_) => self.is_worth_a_warning(&id).then_some(Err(id)),
            }))
    }

    pub(super) fn ids(self) -> io::Result<Vec<String>> {
        match self.0.root.folder(FOLDER).and_then(|folder| folder.names()) {
            Err(cause) if is_absence(&cause) => Ok(Vec::new()),
            listed => listed,
        }
    }

    /// Whether the slot of a record that can't be read may hold a file, and is not known to be
    /// hidden.
    fn is_worth_a_warning(self, id: &str) -> bool {
        let may_hold_a_file = match self.slot(id).and_then(|slot| slot.names()) {
            Ok(names) => names.iter().any(|name| name != RECORD),
            Err(cause) => !is_absence(&cause),
        };
        let was_covered = self
            .0
            .source
            .known()
            .hidden_trash(&self.0.id, |hidden| hidden.covered.contains(id));
        may_hold_a_file && !was_covered && !self.stays_hidden(id)
    }

    /// `None` for a record that is missing, damaged or invisible.
    pub fn entry(self, id: &str) -> Result<Option<TrashEntry>> {
        match self.read_entry(id) {
            // Damage has no error number.
            Err(cause) if is_absence(&cause) || cause.raw_os_error().is_none() => Ok(None),
            read => read.map_err(|cause| Error::io("read the trash", cause)),
        }
    }

    pub(super) fn record(self, id: &str) -> io::Result<Record> {
        let text = self.slot(id)?.text(RECORD, 64 * 1024)?.unwrap_or_default();
        let record: Record = serde_json::from_str(text::without_bom(&text))?;
        if record.version == VERSION {
            Ok(record)
        } else {
            Err(io::Error::other("a newer Jarvis Vault wrote it"))
        }
    }

    fn read_entry(self, id: &str) -> io::Result<Option<TrashEntry>> {
        let Record {
            path, deleted_at, ..
        } = self.record(id)?;
        if self.0.hides(&path, false) || self.stays_hidden(id) {
            return Ok(None);
        }
        let stamp = self
            .slot(id)?
            .stamp(path.name())?
            .filter(|stamp| stamp.kind == Kind::File);
        Ok(stamp.map(|stamp| TrashEntry {
            trash_id: id.to_owned(),
            path,
            deleted_at,
            bytes: stamp.bytes,
        }))
    }

    /// The deleted file, with the path that it had.
    pub fn open(self, id: &str) -> Result<VisibleFile> {
        let path = self.entry(id)?.ok_or_else(Error::not_in_trash)?.path;
        match self.slot(id).and_then(|slot| slot.file(path.name())) {
            Ok((file, stamp)) if stamp.kind == Kind::File => Ok(VisibleFile { path, file, stamp }),
            Err(cause) if !is_absence(&cause) => Err(Error::io("read the trash", cause)),
            _ => Err(Error::not_in_trash()),
        }
    }

    /// The folder of one record.
    pub(crate) fn slot(self, id: &str) -> io::Result<Folder> {
        if !is_token(id, ID_BYTES) {
            return Err(rustix::io::Errno::NOENT.into());
        }
        self.0.root.folder(&format!("{FOLDER}/{id}"))
    }

    /// Makes a record's folder for good, ready for the file at `path`.
    pub(crate) fn make_slot(self, id: &str, path: &VaultPath) -> io::Result<Folder> {
        let trash = FOLDER
            .split('/')
            .try_fold(self.0.root.folder("")?, |above, name| {
                let blocked = |cause| {
                    if is_absence(&cause) {
                        io::Error::other(".trash is not a real folder")
                    } else {
                        cause
                    }
                };
                above
                    .ensure_folder(name, Access::Inherited)
                    .map_err(blocked)
            })?;
        // The file may come from a folder that others can't enter.
        let slot = trash.ensure_folder(id, Access::Private)?;
        if slot.stamp(RECORD)?.is_none() {
            let folder = self.folder_id(&path.parent());
            let record = Record {
                version: VERSION,
                path: path.clone(),
                deleted_at: Timestamp::now(),
                folder,
            };
            slot.create_file(
                RECORD,
                to_json(&record).to_string().as_bytes(),
                Access::Inherited,
            )?;
            slot.sync()?;
        }
        Ok(slot)
    }

    /// Removes a record whose file is gone. One that still has its file stays.
    pub(crate) fn clear_slot(self, id: &str) -> io::Result<()> {
        let slot = match self.slot(id) {
            Err(cause) if is_absence(&cause) => return Ok(()),
            opened => opened?,
        };
        match &slot.names()?[..] {
            [] => {}
            [name] if name == RECORD => slot.remove_file(RECORD)?,
            _ => return Ok(()),
        }
        self.0.root.folder(FOLDER)?.remove_folder(id)
    }
}
