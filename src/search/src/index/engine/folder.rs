//! The folder that tantivy keeps its files in, made so that no damage to them goes unnoticed.
//!
//! Files are read, not mapped: a mapping would count as our memory, and kill us if its file shrank.
//! Nothing is synced, since a file that a power cut tore fails its checksum and the index is
//! rebuilt.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use disk::Stamp;
use parking_lot::Mutex;
use protocol::Revision;
use tantivy::HasLen;
use tantivy::directory::error::{DeleteError, LockError, OpenReadError, OpenWriteError};
use tantivy::directory::footer::Footer;
use tantivy::directory::{
    AntiCallToken, Directory, DirectoryLock, FileHandle, Lock, OwnedBytes, TerminatingWrite,
    WatchCallback, WatchHandle, WritePtr,
};

const CHECKED_AT_ONCE: usize = 64 << 10;

#[derive(Debug, Clone)]
pub struct CacheFolder {
    dir: Arc<Dir>,
    /// Part of each seal, so that another version's index counts as damaged.
    version: String,
    opened: Arc<Mutex<HashMap<PathBuf, Arc<Unchanged>>>>,
}

impl CacheFolder {
    pub fn open(location: &Path, version: String) -> io::Result<Self> {
        let dir = Dir::open_ambient_dir(location, cap_std::ambient_authority())?;
        Ok(Self {
            dir: Arc::new(dir),
            version,
            opened: Arc::default(),
        })
    }

    /// Checks a segment's file against its checksum, in constant memory.
    pub fn verify(&self, path: &Path) -> io::Result<()> {
        let file = self.open_read(path).map_err(io::Error::other)?;
        // Tantivy panics on a file that is shorter than the end of a footer.
        if file.len() < 8 {
            return Err(damaged());
        }
        let (footer, body) = Footer::extract_footer(file)?;
        let mut checksum = crc32fast::Hasher::new();
        for start in (0..body.len()).step_by(CHECKED_AT_ONCE) {
            let end = body.len().min(start + CHECKED_AT_ONCE);
            checksum.update(&body.read_bytes_slice(start..end)?);
        }
        if footer.crc == checksum.finalize() && footer.version == *tantivy::version() {
            Ok(())
        } else {
            Err(damaged())
        }
    }

    /// Tantivy gives its small files no checksum, so each of them ends with this line.
    fn seal(&self, content: &[u8]) -> String {
        let sealed = [self.version.as_bytes(), content].concat();
        format!("\n{}\n", Revision::of(&sealed))
    }

    fn create(&self, path: &Path) -> io::Result<File> {
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(true).mode(0o600);
        Ok(self.dir.open_with(path, &options)?.into_std())
    }
}

fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "a file of the index is damaged")
}

fn unreadable(cause: io::Error, path: &Path) -> OpenReadError {
    match cause.kind() {
        io::ErrorKind::NotFound => OpenReadError::FileDoesNotExist(path.to_owned()),
        _ => OpenReadError::wrap_io_error(cause, path.to_owned()),
    }
}

impl Directory for CacheFolder {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        let mut opened = self.opened.lock();
        if let Some(handle) = opened.get(path) {
            return Ok(handle.clone());
        }
        let file = self
            .dir
            .open(path)
            .map_err(|cause| unreadable(cause, path))?
            .into_std();
        let stamp = Stamp::of(&file).map_err(|cause| unreadable(cause, path))?;
        let handle = Arc::new(Unchanged { file, stamp });
        opened.insert(path.to_owned(), handle.clone());
        Ok(handle)
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        self.opened.lock().remove(path);
        self.dir
            .remove_file(path)
            .map_err(|cause| match cause.kind() {
                io::ErrorKind::NotFound => DeleteError::FileDoesNotExist(path.to_owned()),
                _ => DeleteError::IoError {
                    io_error: Arc::new(cause),
                    filepath: path.to_owned(),
                },
            })
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        self.dir
            .try_exists(path)
            .map_err(|cause| unreadable(cause, path))
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        self.opened.lock().remove(path);
        let file = self
            .create(path)
            .map_err(|cause| OpenWriteError::wrap_io_error(cause, path.to_owned()))?;
        Ok(BufWriter::new(Box::new(Unsynced(file))))
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        let mut content = self
            .dir
            .read(path)
            .map_err(|cause| unreadable(cause, path))?;
        let seal_bytes = self.seal(b"").len();
        let seal = content.split_off(content.len().saturating_sub(seal_bytes));
        if seal == self.seal(&content).as_bytes() {
            Ok(content)
        } else {
            Err(unreadable(damaged(), path))
        }
    }

    fn atomic_write(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        let staged = path.with_extension("new");
        self.create(&staged)?
            .write_all(&[content, self.seal(content).as_bytes()].concat())?;
        self.dir.rename(staged, &self.dir, path)
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    /// Always waits: only the background worker takes locks, and another daemon's are short.
    fn acquire_lock(&self, lock: &Lock) -> Result<DirectoryLock, LockError> {
        let file = self
            .create(&lock.filepath)
            .map_err(LockError::wrap_io_error)?;
        file.lock().map_err(LockError::wrap_io_error)?;
        Ok(Box::new(file).into())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}

/// A file whose reads fail once anybody has written to it.
#[derive(Debug)]
struct Unchanged {
    file: File,
    stamp: Stamp,
}

impl HasLen for Unchanged {
    fn len(&self) -> usize {
        self.stamp.bytes as usize
    }
}

impl FileHandle for Unchanged {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        let mut bytes = vec![0; range.len()];
        self.file.read_exact_at(&mut bytes, range.start as u64)?;
        let now = Stamp::of(&self.file)?;
        let is_unchanged = now.bytes == self.stamp.bytes && now.modified == self.stamp.modified;
        if is_unchanged {
            Ok(OwnedBytes::new(bytes))
        } else {
            Err(damaged())
        }
    }
}

struct Unsynced(File);

impl Write for Unsynced {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TerminatingWrite for Unsynced {
    fn terminate_ref(&mut self, _: AntiCallToken) -> io::Result<()> {
        Ok(())
    }
}
