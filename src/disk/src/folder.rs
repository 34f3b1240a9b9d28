//! A directory handle, and opening beneath it without following a symlink.

use std::fs::File;
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use cap_std::fs::Dir;
use rustix::fs::{self, AtFlags, Mode, OFlags, RawDir, ResolveFlags};
use rustix::io::Errno;

use super::Stamp;

const AS_FOLDER: OFlags = OFlags::RDONLY
    .union(OFlags::DIRECTORY)
    .union(OFlags::CLOEXEC);
/// Without `NONBLOCK`, opening a FIFO hangs.
const AS_FILE: OFlags = OFlags::RDONLY
    .union(OFlags::NONBLOCK)
    .union(OFlags::NOCTTY)
    .union(OFlags::CLOEXEC);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LinkKind {
    Hard,
    Symbolic,
}

/// A `path` is relative and may hold `/`. A `name` is one entry of this folder.
#[derive(Debug)]
pub struct Folder(pub(super) Dir);

impl Folder {
    /// The one place where a symlink may lead to a handle.
    pub fn open_root(location: &Path) -> io::Result<Self> {
        Ok(Self(fs::open(location, AS_FOLDER, Mode::empty())?.into()))
    }

    /// The empty path opens this folder anew.
    pub fn folder(&self, path: &str) -> io::Result<Self> {
        Ok(Self(
            self.open(if path.is_empty() { "." } else { path }, AS_FOLDER)?
                .into(),
        ))
    }

    /// Opens for reading whatever is there: the stamp says what.
    pub fn file(&self, path: &str) -> io::Result<(File, Stamp)> {
        let file = match self.open(path, AS_FILE) {
            // The name led to a file that a commit has just swapped out and leased. By now the name
            // leads to the new file.
            Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => self.open(path, AS_FILE)?,
            opened => opened?,
        };
        let stamp = Stamp::of(&file)?;
        Ok((file.into(), stamp))
    }

    pub fn file_to_rewrite(&self, name: &str) -> io::Result<File> {
        Ok(self.open(name, AS_FILE | OFlags::RDWR)?.into())
    }

    /// A small regular file of settings, or `None` if nothing has that name.
    pub fn text(&self, path: &str, most_bytes: u64) -> io::Result<Option<String>> {
        read_text(self.open(path, AS_FILE), most_bytes)
    }

    /// Like [`Self::text`], but through symlinks, wherever they lead.
    pub fn linked_text(&self, path: &str, most_bytes: u64) -> io::Result<Option<String>> {
        read_text(
            fs::openat(self, path, AS_FILE, Mode::empty()).map_err(Into::into),
            most_bytes,
        )
    }

    pub fn stamp(&self, name: &str) -> io::Result<Option<Stamp>> {
        match Stamp::at(self, name, AtFlags::SYMLINK_NOFOLLOW) {
            Ok(stamp) => Ok(Some(stamp)),
            Err(Errno::NOENT) => Ok(None),
            Err(cause) => Err(cause.into()),
        }
    }

    /// Why an entry is of [`Kind::Other`](super::Kind::Other).
    pub fn link_kind(&self, name: &str) -> Option<LinkKind> {
        let about = self.0.symlink_metadata(name).ok()?;
        if about.is_symlink() {
            Some(LinkKind::Symbolic)
        } else if about.is_file() {
            Some(LinkKind::Hard)
        } else {
            None
        }
    }

    /// What `name` leads to, through symlinks. `None` if that can't be told.
    pub fn linked_stamp(&self, name: &str) -> Option<Stamp> {
        Stamp::at(self, name, AtFlags::empty()).ok()
    }

    /// In no order, and with U+FFFD for bytes that aren't UTF-8.
    pub fn names(&self) -> io::Result<Vec<String>> {
        self.names_where(|_| true)
    }

    pub fn names_where(&self, wanted: impl Fn(&str) -> bool) -> io::Result<Vec<String>> {
        let mut buffer = vec![MaybeUninit::uninit(); 32 * 1024];
        let mut entries = RawDir::new(self.open(".", AS_FOLDER)?, &mut buffer);
        let mut names = Vec::new();
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy();
            if name != "." && name != ".." && wanted(&name) {
                names.push(name.into_owned());
            }
        }
        Ok(names)
    }

    /// Makes this folder's entries survive a power cut.
    pub fn sync(&self) -> io::Result<()> {
        match fs::fsync(self) {
            // Some network file systems have no such call for a folder, and no need of it.
            Err(Errno::INVAL | Errno::NOTSUP) => Ok(()),
            other => Ok(other?),
        }
    }

    pub fn remove_file(&self, name: &str) -> io::Result<()> {
        self.0.remove_file(name)
    }

    pub fn remove_folder(&self, name: &str) -> io::Result<()> {
        self.0.remove_dir(name)
    }

    pub(super) fn open(&self, path: &str, flags: OFlags) -> io::Result<OwnedFd> {
        // The kernel's limit counts the final NUL, so the protocol's longest path takes two steps.
        if path.len() >= libc::PATH_MAX as usize
            && let Some((top, rest)) = path.split_once('/')
        {
            return self.folder(top)?.open(rest, flags);
        }
        Ok(fs::openat2(
            self,
            path,
            flags,
            Mode::empty(),
            ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS,
        )?)
    }
}

impl AsFd for Folder {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Whether an open failed because nothing, or only a symlink or a socket, is on the way.
pub fn is_absence(cause: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(cause),
        Some(Errno::NOENT | Errno::NOTDIR | Errno::LOOP | Errno::NXIO)
    )
}

fn read_text(opened: io::Result<OwnedFd>, most_bytes: u64) -> io::Result<Option<String>> {
    let file = match opened {
        Ok(file) => File::from(file),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(cause) if Errno::from_io_error(&cause) == Some(Errno::LOOP) => {
            return Err(io::Error::other("it is a symlink"));
        }
        Err(cause) => return Err(cause),
    };
    let about = file.metadata()?;
    if !about.is_file() || about.len() > most_bytes {
        return Err(io::Error::other(format!(
            "it is not a plain file of at most {most_bytes} bytes"
        )));
    }
    let mut text = String::with_capacity(about.len() as usize + 1);
    file.take(most_bytes).read_to_string(&mut text)?;
    Ok(Some(text))
}
