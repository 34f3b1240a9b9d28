//! The assistant's work on what has become hidden. It can neither stay in the copy nor be lost, so
//! it waits beside the copy, where only the user can reach it.

use std::ffi::OsStr;
use std::io;

use disk::Folder;
use protocol::{Result, VaultPath, random_token};
use serde::{Deserialize, Serialize};

use super::failed;
use super::record::Original;
use super::store::{FILES, WorkingCopy};

pub const ASIDE: &str = "aside";

/// A file that comes back if it is in the assistant's sight again.
#[derive(Debug, Serialize, Deserialize)]
pub struct Aside {
    /// The id of the landing that took it out.
    pub landing: String,
    pub path: VaultPath,
    pub inode: u64,
    /// A new file has none.
    pub original: Option<Original>,
}

/// Where the files of the folder `path` are set aside.
pub fn folder(root: &Folder, landing: &str, path: &VaultPath) -> io::Result<Folder> {
    root.folder_with_parents(&format!("{ASIDE}/{landing}/{path}"))
}

impl WorkingCopy {
    /// For strays that may hold a hidden note's text, as a `.git` folder does.
    pub(super) fn set_strays_aside(&mut self) -> Result<()> {
        let id = random_token(4)?;
        let files = self.files().map_err(failed)?;
        for stray in &self.scan.strays {
            let move_aside = || {
                let parent = files.folder_to_change(stray.folder.as_str())?;
                let place = folder(&self.root, &id, &stray.folder)?;
                parent.move_entry(&stray.name, &place, &stray.name)
            };
            move_aside().map_err(failed)?;
        }
        Ok(())
    }

    /// For a copy without a record, in which the assistant's work can't be told from the rest.
    pub(super) fn set_all_aside(&mut self) -> Result<()> {
        let id = random_token(4)?;
        let place = self.root.folder_with_parents(ASIDE).map_err(failed)?;
        self.root
            .move_entry(OsStr::new(FILES), &place, OsStr::new(&id))
            .map_err(failed)?;
        self.scan_anew()
    }

    /// Brings back the files that `may_return`. After a crash it finds them back already.
    pub(super) fn bring_back(&mut self, may_return: impl Fn(&Aside) -> bool) -> Result<()> {
        let mut has_changed = false;
        for aside in std::mem::take(&mut self.record.aside) {
            let in_copy = self.scan.files.get(&aside.path);
            let is_back = in_copy.is_some_and(|stamp| stamp.inode == aside.inode);
            let original_path = aside.original.as_ref().map(|original| &original.path);
            let is_given_anew = original_path.is_some_and(|it| self.record.files.contains_key(it));
            let has_room = self.scan.is_free(&aside.path)
                && !self.record.files.contains_key(&aside.path)
                && !is_given_anew;
            let returns = has_room && may_return(&aside) && self.move_back(&aside).is_ok();
            if !is_back && !returns {
                self.record.aside.push(aside);
                continue;
            }
            if let Some(Original { path, base }) = aside.original {
                self.record.files.entry(path).or_insert(base);
            }
            has_changed = true;
        }
        if has_changed {
            self.save()?;
            self.scan_anew()?;
        }
        Ok(())
    }

    fn move_back(&self, aside: &Aside) -> io::Result<()> {
        let parent = aside.path.parent();
        let mut place = format!("{ASIDE}/{}/{parent}", aside.landing);
        let source = self.root.folder_to_change(&place)?;
        let target = self.files()?.folder_with_parents(parent.as_str())?;
        let name = OsStr::new(aside.path.name());
        source.move_entry(name, &target, name)?;
        // The folders that are empty by now go too.
        while self.root.remove_folder(place.trim_end_matches('/')).is_ok() {
            let above = place.trim_end_matches('/').rfind('/').unwrap_or(0);
            place.truncate(above);
        }
        Ok(())
    }
}
