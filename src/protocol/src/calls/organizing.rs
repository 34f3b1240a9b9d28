//! The calls that make, move and remove files and folders, and the call that holds other changes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Call;
use crate::{BatchResults, Changed, Deleted, EntryPath, FolderMade, Moved, Restored};

/// Makes a folder, unless it is there.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct MakeFolder {
    pub path: EntryPath,
}

impl Call for MakeFolder {
    const NAME: &str = "mkdir";
    type Reply = Changed<FolderMade>;
}

/// Moves a file or a folder, splits a note, or merges two.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Move {
    pub path: EntryPath,
    pub destination: EntryPath,
    pub revision: Option<String>,
    /// Moves only this section, to a new note.
    pub heading: Option<String>,
    /// `destination` is a note that takes this note in.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub merge: bool,
    /// True unless it is given.
    pub update_links: Option<bool>,
}

impl Move {
    pub fn new(path: impl Into<EntryPath>, destination: impl Into<EntryPath>) -> Self {
        Self {
            path: path.into(),
            destination: destination.into(),
            revision: None,
            heading: None,
            merge: false,
            update_links: None,
        }
    }
}

impl Call for Move {
    const NAME: &str = "move";
    type Reply = Changed<Moved>;
}

/// Puts a file in the trash, or removes an empty folder.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Delete {
    pub path: EntryPath,
    pub revision: Option<String>,
}

impl Delete {
    pub fn new(path: impl Into<EntryPath>) -> Self {
        Self {
            path: path.into(),
            revision: None,
        }
    }
}

impl Call for Delete {
    const NAME: &str = "delete";
    type Reply = Changed<Deleted>;
}

/// Takes a file out of the trash.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Restore {
    pub trash_id: String,
    pub destination: Option<EntryPath>,
}

impl Restore {
    pub fn new(trash_id: impl Into<String>) -> Self {
        Self {
            trash_id: trash_id.into(),
            destination: None,
        }
    }
}

impl Call for Restore {
    const NAME: &str = "restore";
    type Reply = Changed<Restored>;
}

/// Several changes with one approval and one undo, all or nothing.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Batch {
    /// Each is a whole call, as [`super::Envelope::to_object`] gives it.
    pub actions: Vec<Map<String, Value>>,
}

impl Call for Batch {
    const NAME: &str = "batch";
    type Reply = Changed<BatchResults>;
}
