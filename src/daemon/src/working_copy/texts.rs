//! The text of each base, which a merge needs. All are in one file, which only grows.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering};

use disk::{Folder, Stamp};
use notes::{can_hold_links, is_text};
use protocol::{Revision, VaultPath, limits};

use super::record::{Base, Seen};

const FILE: &str = "texts";
/// A larger file is merged only if it is a note, a canvas or a base.
const OTHER_TEXT_BYTES: u64 = 1 << 20;

pub struct Texts {
    file: File,
    end: AtomicU64,
}

/// Whether a file of this name and size is merged, if it turns out to be text.
pub fn may_be_merged(path: &VaultPath, bytes: u64) -> bool {
    bytes <= OTHER_TEXT_BYTES || (can_hold_links(path) && bytes <= limits::SUBMITTED_FILE_BYTES)
}

impl Texts {
    pub fn in_folder(folder: &Folder) -> io::Result<Self> {
        let file = match folder.file_to_rewrite(FILE) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                folder.new_file(FILE, 0o600)?
            }
            opened => opened?,
        };
        let end = AtomicU64::new(file.metadata()?.len());
        Ok(Self { file, end })
    }

    /// The base for this content, of which no file has been seen yet.
    pub fn add(&self, path: &VaultPath, content: &[u8]) -> io::Result<Base> {
        let bytes = content.len() as u64;
        let mut text_at = None;
        if may_be_merged(path, bytes) && is_text(content) {
            let start = self.end.fetch_add(bytes, Ordering::Relaxed);
            self.file.write_all_at(content, start)?;
            text_at = Some(start);
        }
        Ok(Base {
            revision: Revision::of(content),
            bytes,
            text_at,
            in_copy: Seen::default(),
            in_vault: Seen::default(),
        })
    }

    /// `None` for a base that has no text, or whose text is damaged.
    pub fn of(&self, base: &Base) -> Option<String> {
        let start = base.text_at?;
        let mut text = vec![0; base.bytes.min(limits::SUBMITTED_FILE_BYTES) as usize];
        self.file.read_exact_at(&mut text, start).ok()?;
        if Revision::of(&text) != base.revision {
            return None;
        }
        String::from_utf8(text).ok()
    }

    /// When the first file was given, if the file system tells.
    pub fn begun_at(&self) -> Option<i128> {
        Stamp::of(&self.file).ok()?.born
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    pub fn clear(&self) -> io::Result<()> {
        self.end.store(0, Ordering::Relaxed);
        self.file.set_len(0)
    }
}
