//! Finding and reading one visible file.

use std::fs::File;
use std::io::{self, Read};

use disk::{Folder, Kind, Stamp, is_absence};
use protocol::text::fold_name;
use protocol::{Deadline, Error, ErrorKind, Hint, Result, VaultPath, limits};

use super::{Entry, View};
use crate::rules::{Share, plain_name};

#[derive(Debug)]
pub struct VisibleFile {
    /// As it is spelled on disk.
    pub path: VaultPath,
    pub file: File,
    pub stamp: Stamp,
}

impl VisibleFile {
    pub fn read_all(&self) -> Result<Vec<u8>> {
        if self.stamp.bytes > limits::WHOLE_FILE_BYTES {
            let why = format!("\"{}\" is larger than 256 MiB.", self.path);
            return Err(ErrorKind::TooLarge.because(why).hint(Hint::ReadInPages));
        }
        let mut content = Vec::with_capacity(self.stamp.bytes as usize + 1);
        let read = (&self.file)
            .take(2 * limits::WHOLE_FILE_BYTES)
            .read_to_end(&mut content);
        read.map(|_| content)
            .map_err(|cause| unreadable(&self.path, cause))
    }
}

impl View {
    /// Finds a file or folder in either Unicode form, and with any kind of space. `None` if it is
    /// absent or invisible.
    pub fn locate(&self, path: &VaultPath) -> Result<Option<Entry>> {
        let found = self.locate_exactly(path)?;
        if found.is_some() || has_one_spelling(path.as_str()) || self.hides(&path.parent(), true) {
            return Ok(found);
        }
        self.locate_in_any_form(path)
            .map_err(|cause| unreadable(path, cause))
    }

    /// For a path that is spelled as on disk. Where it is absent, this spares reading its folder
    /// for another spelling.
    pub fn locate_exactly(&self, path: &VaultPath) -> Result<Option<Entry>> {
        let failed = |cause| unreadable(path, cause);
        if path.is_root() {
            return Ok(Some(Entry {
                path: path.clone(),
                stamp: Stamp::of(&*self.root).map_err(failed)?,
            }));
        }
        if self.hides(&path.parent(), true) {
            return Ok(None);
        }
        match self.root.folder(path.parent().as_str()) {
            Ok(parent) => self.visible_entry(&parent, path.clone()).map_err(failed),
            Err(cause) if is_absence(&cause) => Ok(None),
            Err(cause) => Err(failed(cause)),
        }
    }

    /// `NotFound` for a file that is absent or invisible.
    pub fn open_file(&self, path: &VaultPath) -> Result<VisibleFile> {
        if !self.hides(path, false)
            && let Ok((
                file,
                stamp @ Stamp {
                    kind: Kind::File, ..
                },
            )) = self.root.file(path.as_str())
        {
            return Ok(VisibleFile {
                path: path.clone(),
                file,
                stamp,
            });
        }
        let found = self.locate(path)?.ok_or_else(|| Error::not_found(path))?;
        if found.is_folder() {
            return Err(Error::is_a_folder(path));
        }
        match self.root.file(found.path.as_str()) {
            Ok((file, stamp)) if stamp.kind == Kind::File => Ok(VisibleFile {
                path: found.path,
                file,
                stamp,
            }),
            Err(cause) if !is_absence(&cause) => Err(unreadable(path, cause)),
            _ => Err(Error::not_found(path)),
        }
    }

    /// Whether its permissions keep the user out of this file or folder. Any other failure may
    /// pass.
    pub fn is_closed(&self, path: &VaultPath) -> bool {
        let opened = self
            .root
            .file(path.as_str())
            .map(drop)
            .and_then(|()| self.root.folder(path.as_str())?.names());
        opened.is_err_and(|cause| cause.kind() == io::ErrorKind::PermissionDenied)
    }

    /// A whole file, and its path as it is spelled on disk.
    pub fn read(&self, path: &VaultPath) -> Result<(VaultPath, Vec<u8>)> {
        let file = self.open_file(path)?;
        let content = file.read_all()?;
        Ok((file.path, content))
    }

    /// A JSON file in Obsidian's config folder, like `daily-notes.json`, or `None` if there is
    /// none.
    pub fn obsidian_settings<T: serde::de::DeserializeOwned>(
        &self,
        name: &str,
    ) -> Result<Option<T>> {
        self.source.config_folders().settings(&self.root, name)
    }

    /// `path`, if it is a visible entry of the visible folder `parent`.
    pub fn visible_entry(&self, parent: &Folder, path: VaultPath) -> io::Result<Option<Entry>> {
        Ok(self
            .unhidden_entry(parent, path)?
            .filter(|entry| self.is_in_share(entry)))
    }

    /// A folder that only may lead to something in the share counts too.
    fn unhidden_entry(&self, parent: &Folder, path: VaultPath) -> io::Result<Option<Entry>> {
        let stamp = parent
            .stamp(path.name())?
            .filter(|stamp| stamp.kind != Kind::Other);
        Ok(stamp
            .map(|stamp| Entry { path, stamp })
            .filter(|entry| !self.hides_entry(&entry.path, entry.is_folder())))
    }

    /// `path` and the visible entries that differ from it only in letter case or Unicode form,
    /// found by name.
    /// A listing would look at each of the folder's entries on the disk.
    pub fn twins(&self, path: &VaultPath) -> io::Result<Vec<VaultPath>> {
        let parent = path.parent();
        let wanted = fold_name(path.name());
        let folder = self.root.folder(parent.as_str())?;
        let mut names = folder.names_where(|name| fold_name(name) == wanted)?;
        names.sort_unstable();
        let visible = |name: String| self.visible_entry(&folder, parent.join(&name).ok()?).ok()?;
        Ok(names
            .into_iter()
            .filter_map(visible)
            .map(|entry| entry.path)
            .collect())
    }

    /// The folders on the way to what a share shows are in it too.
    fn is_in_share(&self, entry: &Entry) -> bool {
        let Some(share) = &self.share else {
            return true;
        };
        if share.shows(&entry.path, entry.is_folder()) {
            return true;
        }
        entry.is_folder()
            && share.may_show_below(&entry.path)
            && self.leads_to_shown(share, &entry.path)
    }

    /// It keeps its own list of folders, since they may be nested deeper than a thread's stack
    /// allows.
    fn leads_to_shown(&self, share: &Share, top: &VaultPath) -> bool {
        let deadline = Deadline::current();
        let mut waiting = vec![top.clone()];
        while let Some(path) = waiting.pop() {
            if deadline.has_passed() {
                return false;
            }
            let Ok(folder) = self.root.folder(path.as_str()) else {
                continue;
            };
            for name in folder
                .names_where(|name| !name.starts_with('.'))
                .unwrap_or_default()
            {
                let Ok(inner) = path.join(&name) else {
                    continue;
                };
                let Ok(Some(entry)) = self.unhidden_entry(&folder, inner) else {
                    continue;
                };
                if share.shows(&entry.path, entry.is_folder()) {
                    return true;
                }
                if entry.is_folder() && share.may_show_below(&entry.path) {
                    waiting.push(entry.path);
                }
            }
        }
        false
    }

    fn locate_in_any_form(&self, path: &VaultPath) -> io::Result<Option<Entry>> {
        let mut reached = Entry {
            path: VaultPath::root(),
            stamp: Stamp::of(&*self.root)?,
        };
        for part in path.parts() {
            let folder = match self.root.folder(reached.path.as_str()) {
                Err(cause) if is_absence(&cause) => return Ok(None),
                other => other?,
            };
            let wanted = plain_name(part);
            let mut spellings = if has_one_spelling(part) {
                vec![part.to_owned()]
            } else {
                folder.names_where(|name| plain_name(name) == wanted)?
            };
            spellings.sort_by_key(|name| (name != part, name.clone()));
            let candidates = spellings
                .iter()
                .filter_map(|name| reached.path.join(name).ok());
            match candidates
                .filter_map(|path| self.visible_entry(&folder, path).transpose())
                .next()
            {
                Some(entry) => reached = entry?,
                None => return Ok(None),
            }
        }
        Ok(Some(reached))
    }
}

fn has_one_spelling(name: &str) -> bool {
    name.is_ascii() && !name.contains(' ')
}

pub(super) fn unreadable(path: &VaultPath, cause: io::Error) -> Error {
    Error::io(format!("read \"{path}\""), cause)
}
