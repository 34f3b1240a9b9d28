//! A folder of ours in which another program has worked. It may hold any name, type, mode and
//! depth. Nothing here follows a link, or waits for the disk to have what was written.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::fs::{self, AtFlags, FlockOperation, Mode, OFlags, RawDir, RenameFlags};
use rustix::io::Errno;

use super::{Folder, Kind, Stamp};

const HANDLE_ONLY: OFlags = OFlags::PATH.union(OFlags::CLOEXEC);

/// An entry of a folder, whose name need not be UTF-8.
#[derive(Debug)]
pub struct Named {
    pub name: OsString,
    pub stamp: Stamp,
}

impl Folder {
    /// In no order.
    pub fn entries(&self) -> io::Result<Vec<Named>> {
        let mut buffer = vec![MaybeUninit::uninit(); 32 * 1024];
        let mut listing = RawDir::new(self.folder("")?, &mut buffer);
        let mut entries = Vec::new();
        while let Some(entry) = listing.next() {
            let entry = entry?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            if name == "." || name == ".." {
                continue;
            }
            match Stamp::at(self, entry.file_name(), AtFlags::SYMLINK_NOFOLLOW) {
                Ok(stamp) => entries.push(Named {
                    name: name.to_owned(),
                    stamp,
                }),
                Err(Errno::NOENT) => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok(entries)
    }

    /// Gives a file or folder beneath this one its mode, whatever mode it has.
    pub fn set_mode(&self, path: &str, mode: u32) -> io::Result<()> {
        let path = if path.is_empty() { "." } else { path };
        set_mode(&self.open(path, HANDLE_ONLY)?, mode)
    }

    /// Opens a folder beneath this one, after letting its owner read and change it.
    pub fn folder_to_change(&self, path: &str) -> io::Result<Folder> {
        let path = if path.is_empty() { "." } else { path };
        opened_up(&self.open(path, HANDLE_ONLY | OFlags::DIRECTORY)?)
    }

    /// An empty file of a new name, open for reading and writing whatever its mode.
    pub fn new_file(&self, name: &str, mode: u32) -> io::Result<File> {
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        Ok(fs::openat(self, name, flags, Mode::from_raw_mode(mode))?.into())
    }

    /// Opens the folder at `path`, after making those on the way that are missing.
    pub fn folder_with_parents(&self, path: &str) -> io::Result<Folder> {
        let mut folder = self.folder_to_change("")?;
        for name in path.split_terminator('/') {
            match fs::mkdirat(&folder, name, Mode::RWXU) {
                Ok(()) | Err(Errno::EXIST) => folder = folder.folder_to_change(name)?,
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok(folder)
    }

    /// Moves an entry of any type and name. Fails if `new_name` is taken.
    pub fn move_entry(&self, name: &OsStr, target: &Folder, new_name: &OsStr) -> io::Result<()> {
        // A folder that moves must be writable itself.
        let _ = self.inner_folder(name);
        match fs::renameat_with(self, name, target, new_name, RenameFlags::NOREPLACE) {
            // FUSE and NFS lack the flag.
            Err(Errno::INVAL | Errno::NOSYS) => {
                match Stamp::at(target, new_name, AtFlags::SYMLINK_NOFOLLOW) {
                    Ok(_) => Err(Errno::EXIST.into()),
                    Err(_) => Ok(fs::renameat(self, name, target, new_name)?),
                }
            }
            other => Ok(other?),
        }
    }

    /// Removes a folder with all that is in it. Deep folders are moved up, so that few are open.
    pub fn remove_tree(&self, name: &str) -> io::Result<()> {
        let top = match self.folder_to_change(name) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
            opened => opened?,
        };
        loop {
            let entries = top.entries()?;
            if entries.is_empty() {
                return self.remove_folder(name);
            }
            for Named { name, stamp } in entries {
                if stamp.kind == Kind::Folder {
                    top.inner_folder(&name)?.empty_into(&top)?;
                    fs::unlinkat(&top, &name, AtFlags::REMOVEDIR)?;
                } else {
                    fs::unlinkat(&top, &name, AtFlags::empty())?;
                }
            }
        }
    }

    /// Waits until no other handle has this folder locked. The lock ends with this handle.
    pub fn lock(&self) -> io::Result<()> {
        let lock = || fs::flock(self, FlockOperation::LockExclusive);
        Ok(rustix::io::retry_on_intr(lock)?)
    }

    /// Makes all that was written to this folder's file system survive a power cut.
    pub fn sync_file_system(&self) -> io::Result<()> {
        Ok(fs::syncfs(self)?)
    }

    /// Removes the files, and moves the folders into `top`.
    fn empty_into(&self, top: &Folder) -> io::Result<()> {
        for Named { name, stamp } in self.entries()? {
            if stamp.kind != Kind::Folder {
                fs::unlinkat(self, &name, AtFlags::empty())?;
                continue;
            }
            let mut new_name = OsString::from(stamp.inode.to_string());
            while Stamp::at(top, &new_name, AtFlags::SYMLINK_NOFOLLOW).is_ok() {
                new_name.push("_");
            }
            self.move_entry(&name, top, &new_name)?;
        }
        Ok(())
    }

    fn inner_folder(&self, name: &OsStr) -> io::Result<Folder> {
        let flags = HANDLE_ONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW;
        opened_up(&fs::openat(self, name, flags, Mode::empty())?)
    }
}

fn opened_up(handle: &OwnedFd) -> io::Result<Folder> {
    if Stamp::of(handle)?.mode & 0o700 != 0o700 {
        set_mode(handle, 0o700)?;
    }
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    Ok(Folder(
        fs::openat(handle, ".", flags, Mode::empty())?.into(),
    ))
}

/// `fchmod` doesn't take a handle that was opened for no access.
fn set_mode(handle: &OwnedFd, mode: u32) -> io::Result<()> {
    let path = format!("/proc/self/fd/{}", handle.as_raw_fd());
    Ok(fs::chmod(path, Mode::from_raw_mode(mode))?)
}
