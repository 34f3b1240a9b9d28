//! The replies of the calls that read files and folders.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Revision, VaultPath};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListEntry {
    pub name: String,
    pub path: VaultPath,
    #[serde(rename = "type")]
    pub kind: EntryKind,
    pub bytes: u64,
    /// Null for a folder, whose time would tell of the invisible files in it.
    pub modified: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<Revision>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    File,
    Folder,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TrashEntry {
    pub trash_id: String,
    pub path: VaultPath,
    pub deleted_at: Timestamp,
    pub bytes: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadPage {
    pub path: VaultPath,
    pub content: String,
    pub encoding: Encoding,
    pub offset: u64,
    pub next_offset: Option<u64>,
    /// Nothing follows this page.
    pub complete: bool,
    /// The size of the whole file.
    pub bytes: u64,
    pub revision: Revision,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    #[default]
    Utf8,
    Base64,
}

/// The reply of `read`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FilePage {
    #[serde(flatten)]
    pub page: ReadPage,
    /// Set where the content is the text of a PDF or of another document.
    #[serde(flatten)]
    pub pdf: Option<PdfPlace>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PdfPlace {
    /// Always true: the content is not the file's own bytes.
    pub extracted: bool,
    /// Only a PDF has pages.
    pub pages: Option<usize>,
    /// The page on which the content starts.
    pub page: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DailyNote {
    pub path: VaultPath,
    pub exists: bool,
}
