//! Writing one of the vault's files into the folder of a landing.

use std::fs::File;
use std::io::{self, Read, Write};
use std::time::{Duration, SystemTime};

use disk::{Folder, Stamp};
use protocol::VaultPath;
use vault::{Digest, VisibleFile};

use super::record::{Base, Seen};
use super::texts::{Texts, may_be_merged};

pub struct Stage<'a> {
    incoming: &'a Folder,
    texts: &'a Texts,
    /// The folder of the last file, which the next is likely to share.
    last_folder: Option<(VaultPath, Folder)>,
}

impl<'a> Stage<'a> {
    pub fn new(incoming: &'a Folder, texts: &'a Texts) -> Self {
        Self {
            incoming,
            texts,
            last_folder: None,
        }
    }

    /// `opened_at` is a moment before the source was opened.
    pub fn copy(
        &mut self,
        source: &VisibleFile,
        place: &VaultPath,
        opened_at: SystemTime,
    ) -> io::Result<Base> {
        let mut file = self.new_file(place)?;
        let mut base = if may_be_merged(&source.path, source.stamp.bytes) {
            let content = source.read_all().map_err(io::Error::other)?;
            file.write_all(&content)?;
            self.texts.add(&source.path, &content)?
        } else {
            // The kernel copies this, and shares the blocks where the file system can.
            let bytes = io::copy(&mut (&source.file).take(source.stamp.bytes), &mut file)?;
            Base {
                revision: Digest::of_file(&file)?.revision,
                bytes,
                text_at: None,
                in_copy: Seen::default(),
                in_vault: Seen::default(),
            }
        };
        // An agent looks for the latest notes by their times.
        let modified = u64::try_from(source.stamp.modified).unwrap_or(0);
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_nanos(modified))?;
        base.in_copy = Seen::at_rest(&Stamp::of(&file)?);
        base.in_vault = Seen::at(&source.stamp, opened_at);
        Ok(base)
    }

    /// For text that holds the assistant's work. It is on the disk before it replaces that work.
    pub fn write_durably(&mut self, place: &VaultPath, content: &[u8]) -> io::Result<Stamp> {
        let mut file = self.new_file(place)?;
        file.write_all(content)?;
        file.sync_all()?;
        for folder in place.parent().lineage() {
            self.incoming.folder(folder.as_str())?.sync()?;
        }
        self.incoming.sync()?;
        Stamp::of(&file)
    }

    fn new_file(&mut self, place: &VaultPath) -> io::Result<File> {
        let parent = place.parent();
        let folder = match self.last_folder.take() {
            Some((path, folder)) if path == parent => folder,
            _ => self.incoming.folder_with_parents(parent.as_str())?,
        };
        let file = folder.new_file(place.name(), 0o600);
        self.last_folder = Some((parent, folder));
        file
    }
}
