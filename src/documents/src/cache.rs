//! Extractions on disk: `REVISION.txt`, `REVISION.json`, and a symlink `KEY` to the revision of
//! each known file.
//!
//! A key is the caller's number for one state of one file. It spares hashing the PDF again.

#![expect(clippy::disallowed_methods, reason = "it handles the daemon's cache")]

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use disk::{Digest, Stamp};
use parking_lot::{Condvar, Mutex};
use protocol::Revision;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{Contents, Extraction, NoText, supervisor};

/// Rises when the format or the extracted text changes. What another version saved is extracted
/// again.
pub const VERSION: u32 = 3;
const MOST_CHILDREN: usize = 3;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    contents: Result<Contents, NoText>,
}

pub struct PdfCache {
    folder: PathBuf,
    running: Mutex<HashSet<Revision>>,
    one_ended: Condvar,
}

impl PdfCache {
    /// The folder is made when first needed.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            running: Mutex::default(),
            one_ended: Condvar::new(),
        }
    }

    /// What [`Self::extract`] gave for this key, if that is still whole.
    pub fn saved(&self, key: u64) -> Option<Extraction> {
        self.load(linked(&self.link(key))?)
    }

    /// Blocks while a child reads the PDF, unless this revision is known. An error may pass, and is
    /// not remembered. It is `Interrupted` if the file no longer has this stamp.
    pub fn extract(&self, pdf: &File, stamp: &Stamp, key: Option<u64>) -> io::Result<Extraction> {
        let revision = Digest::of_file(pdf)?.revision;
        let _slot = self.wait_for_slot(revision);
        let extraction = match self.load(revision) {
            Some(known) => known,
            None => self.run_child(pdf, stamp, revision)?,
        };
        require_unchanged(pdf, stamp)?;
        if let Some(key) = key {
            let link = self.link(key);
            let _ = fs::remove_file(&link);
            std::os::unix::fs::symlink(revision.to_string(), link)?;
        }
        Ok(extraction)
    }

    /// Deletes the text of all other files: those that were changed, deleted or hidden.
    pub fn keep_only(&self, keys: impl Iterator<Item = u64>) {
        let links: HashSet<_> = keys.map(|key| self.link(key)).collect();
        let running = self.running.lock();
        let revisions: HashSet<_> = links
            .iter()
            .filter_map(|link| linked(link))
            .chain(running.clone())
            .collect();
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let path = entry.path();
            let stem = path
                .file_stem()
                .and_then(|stem| stem.to_str())
                .unwrap_or_default();
            let is_wanted = match stem.parse() {
                Ok(revision) => revisions.contains(&revision),
                // A temporary file.
                Err(_) if stem.starts_with('.') => !running.is_empty(),
                Err(_) => links.contains(&path),
            };
            if !is_wanted {
                let _ = fs::remove_file(path);
            }
        }
    }

    fn run_child(&self, pdf: &File, stamp: &Stamp, revision: Revision) -> io::Result<Extraction> {
        storage::make_private_folder(&self.folder)?;
        let mut text = NamedTempFile::new_in(&self.folder)?;
        let mut buffered = BufWriter::new(&mut text);
        let contents = supervisor::extract(pdf, &mut buffered)?;
        buffered
            .into_inner()
            .map_err(io::IntoInnerError::into_error)?;
        require_unchanged(pdf, stamp)?;
        if contents.is_err() {
            text.as_file().set_len(0)?;
        }
        let saved = Saved {
            version: VERSION,
            contents,
        };
        let mut json = NamedTempFile::new_in(&self.folder)?;
        json.write_all(&serde_json::to_vec(&saved)?)?;
        text.persist(self.file(revision, "txt"))?;
        json.persist(self.file(revision, "json"))?;
        Ok(Extraction {
            revision,
            text: File::open(self.file(revision, "txt"))?,
            contents: saved.contents,
        })
    }

    fn load(&self, revision: Revision) -> Option<Extraction> {
        let json = fs::read(self.file(revision, "json")).ok()?;
        let Saved { version, contents } = serde_json::from_slice(&json).ok()?;
        let text = File::open(self.file(revision, "txt")).ok()?;
        // Nothing here is synced, so a power cut may have left the text short.
        let is_whole =
            text.metadata().ok()?.len() == contents.as_ref().map_or(0, Contents::text_bytes);
        if version != VERSION || !is_whole {
            return None;
        }
        Some(Extraction {
            revision,
            text,
            contents,
        })
    }

    /// No revision is extracted twice at once.
    fn wait_for_slot(&self, revision: Revision) -> Slot<'_> {
        let mut running = self.running.lock();
        self.one_ended.wait_while(&mut running, |all| {
            all.contains(&revision) || all.len() >= MOST_CHILDREN
        });
        running.insert(revision);
        Slot {
            cache: self,
            revision,
        }
    }

    fn file(&self, revision: Revision, extension: &str) -> PathBuf {
        self.folder.join(format!("{revision}.{extension}"))
    }

    fn link(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}"))
    }
}

fn linked(link: &Path) -> Option<Revision> {
    fs::read_link(link).ok()?.to_str()?.parse().ok()
}

struct Slot<'a> {
    cache: &'a PdfCache,
    revision: Revision,
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.cache.running.lock().remove(&self.revision);
        self.cache.one_ended.notify_all();
    }
}

fn require_unchanged(pdf: &File, stamp: &Stamp) -> io::Result<()> {
    if Stamp::of(pdf)? == *stamp {
        Ok(())
    } else {
        Err(io::ErrorKind::Interrupted.into())
    }
}
