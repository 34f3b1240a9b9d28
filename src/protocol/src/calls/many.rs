//! The forms of a call that take many notes, or many items, at once.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Append, Call, Change, Read};
use crate::{
    Appended, Changed, EntryPath, FilePath, ManyChanged, NotesRead, Previewed, VaultPath, to_json,
};

/// The notes that `search` finds.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Selection {
    pub query: String,
    /// A folder.
    #[serde(default)]
    pub path: VaultPath,
}

/// The change `C`, made to each note of a selection.
#[derive(Debug, Clone, Serialize)]
#[serde(bound = "")]
pub struct ByQuery<C> {
    #[serde(flatten)]
    notes: Selection,
    #[serde(flatten)]
    fields: Map<String, Value>,
    #[serde(skip)]
    change: PhantomData<C>,
}

impl<C: Change> ByQuery<C> {
    /// The selection takes the place of the change's own `path`.
    pub fn new(notes: Selection, change: &C) -> Self {
        let mut fields = Map::new();
        if let Value::Object(own) = to_json(change) {
            fields = own;
        }
        fields.shift_remove("path");
        Self {
            notes,
            fields,
            change: PhantomData,
        }
    }
}

impl<C: Call> Call for ByQuery<C> {
    const NAME: &str = C::NAME;
    type Reply = Changed<ManyChanged>;
}

/// Tells what the change `C` would do, and changes nothing.
#[derive(Debug, Clone, Serialize)]
pub struct Preview<C> {
    #[serde(flatten)]
    change: C,
    preview: bool,
}

impl<C: Change> Preview<C> {
    pub fn of(change: C) -> Self {
        Self {
            change,
            preview: true,
        }
    }
}

impl<C: Call> Call for Preview<C> {
    const NAME: &str = C::NAME;
    type Reply = Previewed;
}

/// The start of each of several files, within one reply.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ReadNotes {
    pub paths: Vec<EntryPath>,
    /// One more file, which comes first.
    pub path: Option<EntryPath>,
    /// The most bytes of each file.
    pub limit: Option<u64>,
}

impl Call for ReadNotes {
    const NAME: &str = Read::NAME;
    type Reply = NotesRead;
}

/// Adds items to a note's list, with that list's marker.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct AppendItems {
    pub path: FilePath,
    pub items: Vec<String>,
    pub heading: Option<String>,
    pub create: Option<bool>,
}

impl Call for AppendItems {
    const NAME: &str = Append::NAME;
    type Reply = Changed<Appended>;
}
