//! The calls that read files and folders.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, paged};
use crate::{
    AnyOutline, DailyNote, Encoding, Entries, EntryPath, FilePage, ListEntry, Period, TrashEntry,
    VaultPath,
};

/// The entries of one folder.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct List {
    #[serde(default)]
    pub path: VaultPath,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
    /// Also gives each file's revision.
    #[serde(default)]
    pub revisions: bool,
}

impl Call for List {
    const NAME: &str = "list";
    type Reply = Entries<ListEntry>;
}

paged!(List);

/// One page of a file of any size, or of a PDF's text.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Read {
    pub path: EntryPath,
    pub heading: Option<String>,
    pub block: Option<String>,
    /// A page of a PDF, from 1.
    pub page: Option<usize>,
    /// Asks for the largest page that fits a reply.
    #[serde(default)]
    pub fill: bool,
    pub offset: Option<u64>,
    pub revision: Option<String>,
    /// In bytes.
    pub limit: Option<u64>,
    #[serde(default)]
    pub encoding: Encoding,
}

impl Read {
    pub fn new(path: impl Into<EntryPath>) -> Self {
        Self {
            path: path.into(),
            heading: None,
            block: None,
            page: None,
            fill: false,
            offset: None,
            revision: None,
            limit: None,
            encoding: Encoding::default(),
        }
    }
}

impl Call for Read {
    const NAME: &str = "read";
    type Reply = FilePage;
}

/// The structure of a note, a canvas or a PDF.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct GetOutline {
    pub path: EntryPath,
    pub revision: Option<String>,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl GetOutline {
    pub fn new(path: impl Into<EntryPath>) -> Self {
        Self {
            path: path.into(),
            revision: None,
            offset: None,
            limit: None,
        }
    }
}

impl Call for GetOutline {
    const NAME: &str = "outline";
    type Reply = AnyOutline;
}

/// Where a period's note is or would be. [`super::AddToDaily`] adds text to that note.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct FindDaily {
    pub date: Option<String>,
    #[serde(default)]
    pub period: Period,
    /// Ignored with a warning, because there is no text to place.
    pub heading: Option<String>,
}

impl Call for FindDaily {
    const NAME: &str = "daily";
    type Reply = DailyNote;
}

/// The deleted files.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListTrash {
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl Call for ListTrash {
    const NAME: &str = "trash";
    type Reply = Entries<TrashEntry>;
}

paged!(ListTrash);
