//! The replies of the calls that take many notes at once, and of a preview.

use serde::{Deserialize, Serialize};

use crate::{Revision, Room, VaultPath};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ManyChanged {
    /// The notes whose links only follow are not among these.
    pub changed: usize,
}

/// What a change would do.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Previewed {
    pub summary: String,
    /// Files and folders. For a change by query, what its own reply would count.
    pub changed: usize,
    /// Lines, over all files.
    pub added: usize,
    pub removed: usize,
    /// The first lines of a unified diff.
    pub diff: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<VaultPath>,
    /// For an undo, the files that it would leave as they are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<VaultPath>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NotesRead {
    pub notes: Vec<NoteStart>,
}

/// A file's text from its first byte on.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NoteStart {
    pub path: VaultPath,
    pub content: String,
    pub revision: Revision,
    pub complete: bool,
    /// Where a `read` of this file goes on. A complete file has none.
    pub next_offset: Option<usize>,
}

impl NotesRead {
    /// Cuts the longest texts until the reply fits `room`, so that short notes stay whole. Says
    /// whether it fits, which it doesn't if the names alone are too long.
    pub fn fit(&mut self, room: Room) -> bool {
        /// What `nextOffset` and a comma add to an entry.
        const CUT_SIZE: usize = 24;
        let mut contents = Vec::new();
        for note in &mut self.notes {
            contents.push(std::mem::take(&mut note.content));
        }
        let mut room = room.beside(self).less(CUT_SIZE * self.notes.len());
        let fits = room.left() > 0;

        let mut shortest_first: Vec<_> = self.notes.iter_mut().zip(contents).collect();
        shortest_first.sort_by_key(|(_, content)| content.len());
        let count = shortest_first.len();
        for (position, (note, content)) in shortest_first.into_iter().enumerate() {
            let for_others = room.left() - room.left() / (count - position);
            let kept = room.less(for_others).start_of(&content);
            room = room.beside(&kept);
            if kept.len() < content.len() {
                note.complete = false;
                note.next_offset = Some(kept.len());
            }
            kept.clone_into(&mut note.content);
        }
        fits
    }
}
