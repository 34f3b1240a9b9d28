//! What recall needs from an index.

use std::io::Read;
use std::time::SystemTime;

use protocol::{Match, VaultPath};

/// Any numbering that holds for one question. Tables are as long as the highest id, so keep it
/// dense.
pub type NoteId = u32;

#[derive(Debug, Clone, Copy)]
pub struct Note<'a> {
    pub id: NoteId,
    pub path: &'a VaultPath,
    /// Differs whenever the path or the content does. `None` while the note may still be changing.
    pub key: Option<u64>,
    pub bytes: u64,
    pub modified: SystemTime,
}

/// The terms that [`super::terms_of_note`] gave each note, with how often it gave them.
pub trait Corpus {
    /// The notes that are live and visible now, in any order. Nothing else counts, in statistics
    /// either.
    fn notes(&self) -> Vec<Note<'_>>;

    /// Calls `found(term, note, count)` for every term that starts with `prefix` and is `wanted`,
    /// in any order. It may name notes that [`Self::notes`] leaves out.
    fn postings(
        &self,
        prefix: &str,
        wanted: &mut dyn FnMut(&str) -> bool,
        found: &mut dyn FnMut(&str, NoteId, u32),
    );

    /// The note as it is on disk now, if it is still there and visible.
    fn open(&self, path: &VaultPath) -> Option<Box<dyn Read + '_>>;

    /// Turns a match in the text that [`Self::open`] gave into a match in the file itself. `spot`
    /// is the best place in the passage.
    fn placed(&self, found: Match, _spot: u64) -> Option<Match> {
        Some(found)
    }

    /// Where each page ends in what [`Self::open`] gives. Only a PDF has pages.
    fn page_ends(&self, _path: &VaultPath) -> Vec<u64> {
        Vec::new()
    }
}
