//! Making files and folders that the right people can read, whatever the umask.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use rustix::fs::{self, Gid, Mode, OFlags, XattrFlags};

use super::{Folder, Stamp};

/// The kernel's limit for a list of attribute names, and for one value.
const ATTRIBUTE_BYTES: usize = 64 * 1024;
const UNSAVED: &str = ".jarvis-tmp";

#[derive(Debug, Clone, Copy)]
pub enum Access<'a> {
    /// As open as the folder that it is in, so that a sync tool can read it like its neighbours.
    Inherited,
    Private,
    Mode(u32),
    /// The mode, group, ACL and other attributes of the file that it replaces.
    Like(&'a File),
}

impl Folder {
    /// Writes a file of a new name through to the disk, or leaves none.
    pub fn create_file(&self, name: &str, content: &[u8], access: Access) -> io::Result<()> {
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut file = File::from(fs::openat(self, name, flags, Mode::RUSR | Mode::WUSR)?);
        let mut fill = || {
            self.set_access(&file, access, 0o664)?;
            file.write_all(content)?;
            file.sync_all()
        };
        fill().inspect_err(|_| drop(self.remove_file(name)))
    }

    pub fn create_folder(&self, name: &str, access: Access) -> io::Result<Folder> {
        fs::mkdirat(self, name, Mode::RWXU)?;
        let made = self
            .folder(name)
            .and_then(|folder| self.set_access(&folder, access, 0o2775).map(|()| folder));
        made.inspect_err(|_| drop(self.remove_folder(name)))
    }

    /// Opens the subfolder, after making it for good if it is missing.
    pub fn ensure_folder(&self, name: &str, access: Access) -> io::Result<Folder> {
        if self.stamp(name)?.is_some() {
            return self.folder(name);
        }
        let folder = self.create_folder(name, access)?;
        self.sync().map(|()| folder)
    }

    fn set_access(
        &self,
        new: &impl std::os::fd::AsFd,
        access: Access,
        inherited_bits: u32,
    ) -> io::Result<()> {
        let mode = match access {
            Access::Private => return Ok(()),
            Access::Mode(mode) => mode,
            Access::Inherited => Stamp::of(self)?.mode & inherited_bits,
            Access::Like(old) => {
                let stamp = Stamp::of(old)?;
                copy_attributes(old, new);
                let same_group = Stamp::of(new)?.group == stamp.group
                    || fs::fchown(new, None, Some(Gid::from_raw(stamp.group))).is_ok();
                // The old group's rights must not pass to another group.
                stamp.mode & if same_group { 0o777 } else { 0o707 }
            }
        };
        match fs::fchmod(new, Mode::from_raw_mode(mode)) {
            // FAT and some network file systems have no modes to set.
            Err(rustix::io::Errno::PERM | rustix::io::Errno::NOTSUP | rustix::io::Errno::NOSYS) => {
                Ok(())
            }
            other => Ok(other?),
        }
    }
}

/// Passes over what the file system lacks and what only root may set.
fn copy_attributes(old: &File, new: &impl std::os::fd::AsFd) {
    if fs::flistxattr_query(old).unwrap_or(0) == 0 {
        return;
    }
    let mut names = vec![0; ATTRIBUTE_BYTES];
    let mut value = vec![0; ATTRIBUTE_BYTES];
    let listed = fs::flistxattr(old, &mut names[..]).unwrap_or(0);
    for name in names[..listed]
        .split(|byte| *byte == 0)
        .filter(|name| !name.is_empty())
    {
        if let Ok(length) = fs::fgetxattr(old, name, &mut value[..]) {
            let _ = fs::fsetxattr(new, name, &value[..length], XattrFlags::empty());
        }
    }
}

/// Replaces one of the daemon's own files atomically and durably. Callers take turns.
pub fn save_private(path: &Path, content: &[u8]) -> io::Result<()> {
    let (folder, name, staged) = prepare_save(path)?;
    let name = name.as_str();
    let old = folder.file(name).ok();
    folder.create_file(
        &staged,
        content,
        old.as_ref()
            .map_or(Access::Private, |(file, _)| Access::Like(file)),
    )?;
    folder
        .rename_over(&staged, name)
        .inspect_err(|_| drop(folder.remove_file(&staged)))?;
    folder.sync()
}

/// Removes what a crash within [`save_private`] has left.
pub fn clear_unsaved(path: &Path) {
    let _ = prepare_save(path);
}

/// Like [`clear_unsaved`], for each file of the folder, and for those whose first save was cut
/// short.
pub fn clear_unsaved_in(folder: &Path) {
    for name in Folder::open_root(folder)
        .and_then(|folder| folder.names())
        .unwrap_or_default()
    {
        let saved = name
            .strip_prefix('.')
            .and_then(|name| name.strip_suffix(UNSAVED))
            .filter(|it| !it.is_empty());
        clear_unsaved(&folder.join(saved.unwrap_or(&name)));
    }
}

/// The file's folder, its name, and a free name for its new content.
fn prepare_save(path: &Path) -> io::Result<(Folder, String, String)> {
    // A dotfile manager's symlink stays a symlink.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let place = path
        .parent()
        .zip(path.file_name().and_then(|name| name.to_str()));
    let (parent, name) = place.ok_or(io::ErrorKind::InvalidFilename)?;
    let folder = Folder::open_root(parent)?;
    let staged = format!(".{name}{UNSAVED}");
    let _ = folder.remove_file(&staged);
    Ok((folder, name.to_owned(), staged))
}
