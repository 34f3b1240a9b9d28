//! What a change means: its intent and its size. Requests, notifications, runs and replies all say
//! it in the same words.

mod canvas;
mod wording;

use serde::{Deserialize, Serialize};

pub use self::canvas::{CanvasChange, CanvasItem};
use crate::VaultPath;

/// `Display` gives it in English, and [`Self::in_words`] in the user's language.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Summary {
    /// The most harmful comes first. For an undo, these are what it takes back.
    pub parts: Vec<SummaryPart>,
    /// The files that no part covers.
    pub other_files: usize,
    pub is_undo: bool,
    /// Lines, over all files.
    pub added: usize,
    pub removed: usize,
    /// The whole of a short change to one file, where the parts only count its lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Excerpt>,
    /// Whether the parts and the excerpt tell all that the change removes.
    pub tells_all_removed: bool,
}

/// One clause of a summary.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "does", rename_all = "snake_case")]
pub enum SummaryPart {
    Delete {
        files: FileSet,
    },
    Lines(LineChange),
    /// An edit that can't be counted in lines, such as that of an image.
    Edit {
        files: FileSet,
    },
    Canvas {
        path: VaultPath,
        changes: Vec<CanvasChange>,
        /// How many changes are left out.
        more: usize,
    },
    /// Both names are without `#`.
    RenameTag {
        from: String,
        to: String,
        files: FileSet,
    },
    /// The old and new names are in the same order.
    RenameProperties {
        from: Vec<String>,
        to: Vec<String>,
        files: FileSet,
    },
    /// A section of `from` becomes the new note `to`.
    Split {
        from: VaultPath,
        to: VaultPath,
        heading: Option<String>,
    },
    /// `from` goes into `to`, and is deleted.
    Merge {
        from: VaultPath,
        to: VaultPath,
    },
    Move {
        from: VaultPath,
        to: VaultPath,
    },
    MoveFolder {
        from: VaultPath,
        to: VaultPath,
        files: FileSet,
    },
    /// `folder` is set if they all go to the same.
    MoveSeveral {
        files: FileSet,
        folder: Option<VaultPath>,
    },
    RemoveFolders {
        first: VaultPath,
        count: usize,
    },
    Create {
        files: FileSet,
    },
    Restore {
        files: FileSet,
    },
    MakeFolders {
        first: VaultPath,
        count: usize,
    },
    UpdateLinks {
        files: FileSet,
    },
}

/// A summary names one file, and counts several.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileSet {
    One(VaultPath),
    Notes(usize),
    /// Not all of them are notes.
    Files(usize),
}

/// An edit of text, or several of a kind.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LineChange {
    pub files: FileSet,
    pub kind: LineChangeKind,
    pub added: usize,
    pub removed: usize,
    pub lines_before: usize,
    /// Set if it is short, and the same in all the files.
    pub quote: Option<Quote>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LineChangeKind {
    /// Less than half as much text comes as goes.
    Removes,
    Rewrites,
    Adds,
}

/// The whole of a short edit.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quote {
    Add(String),
    Remove(String),
    Change {
        old: String,
        new: String,
    },
    RenameHeading {
        old: String,
        new: String,
    },
    Tick(String),
    /// To another heading of its note. `done` is set if that ticks or reopens it.
    MoveTask {
        task: String,
        heading: String,
        done: Option<bool>,
    },
    RemoveTask {
        task: String,
        lines_below: usize,
    },
    /// A note that is a task is finished or reopened.
    TaskNote {
        done: bool,
    },
    /// These three tell an edit of several notes, and leave out the values that go.
    SetProperty {
        name: String,
        value: String,
    },
    RemoveProperty(String),
    ChangeProperties(Vec<String>),
}

/// Each side is on one line, and may be empty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub removes: String,
    pub adds: String,
}

impl Summary {
    /// The same with only names and counts, for a place that must hold no text of a note.
    pub fn without_note_text(mut self) -> Self {
        self.excerpt = None;
        self.tells_all_removed = self.removed == 0;
        for part in &mut self.parts {
            match part {
                SummaryPart::Lines(change) => change.quote = None,
                SummaryPart::Canvas { path, .. } => {
                    let files = FileSet::One(path.clone());
                    *part = SummaryPart::Edit { files };
                }
                SummaryPart::Split { heading, .. } => *heading = None,
                SummaryPart::RenameTag { files, .. }
                | SummaryPart::RenameProperties { files, .. } => {
                    let files = files.clone();
                    *part = SummaryPart::Edit { files };
                }
                _ => {}
            }
        }
        self
    }
}

impl Quote {
    /// Whether it names all the text that the edit takes away.
    pub fn tells_what_goes(&self) -> bool {
        matches!(
            self,
            Self::Add(_)
                | Self::Remove(_)
                | Self::Change { .. }
                | Self::RenameHeading { .. }
                | Self::Tick(_)
                | Self::MoveTask { .. }
        )
    }
}

impl SummaryPart {
    /// How many files and folders it covers.
    pub fn count(&self) -> usize {
        match self {
            Self::Canvas { .. } | Self::Move { .. } => 1,
            Self::Split { .. } | Self::Merge { .. } => 2,
            Self::RemoveFolders { count, .. } | Self::MakeFolders { count, .. } => *count,
            Self::Lines(LineChange { files, .. })
            | Self::Delete { files }
            | Self::Edit { files }
            | Self::RenameTag { files, .. }
            | Self::RenameProperties { files, .. }
            | Self::MoveFolder { files, .. }
            | Self::MoveSeveral { files, .. }
            | Self::Create { files }
            | Self::Restore { files }
            | Self::UpdateLinks { files } => files.count(),
        }
    }
}

impl FileSet {
    /// `None` if there is no path.
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a VaultPath>) -> Option<Self> {
        let paths: Vec<&VaultPath> = paths.into_iter().collect();
        match paths[..] {
            [] => None,
            [path] => Some(Self::One(path.clone())),
            _ if paths.iter().all(|path| path.is_markdown()) => Some(Self::Notes(paths.len())),
            _ => Some(Self::Files(paths.len())),
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::One(_) => 1,
            Self::Notes(count) | Self::Files(count) => *count,
        }
    }
}
