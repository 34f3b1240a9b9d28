//! Changing a copy's files and its record as one.
//!
//! New files are first written into a folder beside the copy. The record is then saved as it will
//! be true afterwards, with a [`Landing`] that says what is left to do. That can be done any number
//! of times, and is done when the copy is next opened, for as long as the folder is there.

use std::ffi::OsStr;
use std::io;

use disk::{Folder, Kind, Stamp, is_absence};
use protocol::{Result, VaultPath, random_token};
use serde::{Deserialize, Serialize};

use super::store::{FILES, WorkingCopy};
use super::{aside, failed};

const INCOMING: &str = "incoming-";

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Landing {
    /// Names the folder of the new files, and the folder for what is set aside.
    pub id: String,
    outgoing: Vec<Outgoing>,
    /// Each is removed if it is empty by then.
    pub folders_to_remove: Vec<VaultPath>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outgoing {
    path: VaultPath,
    /// Tells the file from the one that takes its place.
    inode: u64,
    goes_aside: bool,
}

impl Landing {
    pub fn new() -> Result<Self> {
        Ok(Self {
            id: random_token(4)?,
            outgoing: Vec::new(),
            folders_to_remove: Vec::new(),
        })
    }

    pub fn remove(&mut self, path: &VaultPath, stamp: &Stamp) {
        self.take_out(path, stamp, false);
    }

    pub fn set_aside(&mut self, path: &VaultPath, stamp: &Stamp) {
        self.take_out(path, stamp, true);
    }

    pub fn takes_nothing_out(&self) -> bool {
        self.outgoing.is_empty() && self.folders_to_remove.is_empty()
    }

    /// The folder for the new files, each under the path that it will have.
    pub fn incoming(&self, copy: &WorkingCopy) -> Result<Folder> {
        let name = self.incoming_name();
        copy.root.folder_with_parents(&name).map_err(failed)
    }

    fn incoming_name(&self) -> String {
        format!("{INCOMING}{}", self.id)
    }

    fn take_out(&mut self, path: &VaultPath, stamp: &Stamp, goes_aside: bool) {
        self.outgoing.push(Outgoing {
            path: path.clone(),
            inode: stamp.inode,
            goes_aside,
        });
    }

    fn carry_out(&self, root: &Folder) -> io::Result<()> {
        let files = root.folder_with_parents(FILES)?;
        for outgoing in &self.outgoing {
            self.take_away(root, &files, outgoing)?;
        }
        let mut folders: Vec<&VaultPath> = self.folders_to_remove.iter().collect();
        folders.sort();
        for folder in folders.into_iter().rev() {
            let parent = files.folder_to_change(folder.parent().as_str());
            let _ = parent.and_then(|parent| parent.remove_folder(folder.name()));
        }

        let name = self.incoming_name();
        // An empty copy is replaced whole, which spares a rename for each of its entries.
        if root.remove_folder(FILES).is_ok() {
            return root.move_entry(OsStr::new(&name), root, OsStr::new(FILES));
        }
        move_in(&root.folder(&name)?, &files)?;
        root.remove_tree(&name)
    }

    fn take_away(&self, root: &Folder, files: &Folder, outgoing: &Outgoing) -> io::Result<()> {
        let path = &outgoing.path;
        let parent = match files.folder_to_change(path.parent().as_str()) {
            Err(cause) if is_absence(&cause) => return Ok(()),
            opened => opened?,
        };
        let stamp = parent.stamp(path.name())?;
        if stamp.is_none_or(|stamp| stamp.inode != outgoing.inode) {
            return Ok(());
        }
        if !outgoing.goes_aside {
            return parent.remove_file(path.name());
        }
        let name = OsStr::new(path.name());
        let place = aside::folder(root, &self.id, &path.parent())?;
        parent.move_entry(name, &place, name)
    }
}

impl WorkingCopy {
    /// Saves the record, and makes the files agree with it. No assistant may be at work.
    pub(super) fn land(&mut self, landing: Landing) -> Result<()> {
        landing.incoming(self)?;
        self.record.landing = Some(landing);
        self.save()?;
        self.finish_landing()?;
        Ok(())
    }

    /// Also clears away the new files of a landing that was never saved.
    pub(super) fn finish_landing(&mut self) -> Result<()> {
        let is_incoming = |name: &str| name.starts_with(INCOMING);
        let own = self.record.landing.take();
        for name in self.root.names_where(is_incoming).map_err(failed)? {
            match &own {
                Some(landing) if landing.incoming_name() == name => {
                    landing.carry_out(&self.root).map_err(failed)?;
                    self.scan_anew()?;
                }
                _ => self.root.remove_tree(&name).map_err(failed)?,
            }
        }
        Ok(())
    }
}

/// Moves whole folders where it can, and overwrites nothing.
fn move_in(incoming: &Folder, files: &Folder) -> io::Result<()> {
    let mut waiting = vec![VaultPath::root()];
    while let Some(path) = waiting.pop() {
        let source = incoming.folder(path.as_str())?;
        let target = files.folder_to_change(path.as_str())?;
        for name in source.names()? {
            if target
                .stamp(&name)?
                .is_some_and(|it| it.kind == Kind::Folder)
            {
                waiting.push(path.join(&name).map_err(io::Error::other)?);
            } else {
                source.move_entry(OsStr::new(&name), &target, OsStr::new(&name))?;
            }
        }
    }
    Ok(())
}
