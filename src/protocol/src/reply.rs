//! The replies of the assistant's actions.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Mode;
use crate::{Revision, VaultPath};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub enabled: bool,
    pub memory_enabled: bool,
    pub vault_path: String,
    pub initialized: bool,
    pub accessible: bool,
    pub mode: Mode,
    pub index_ready: bool,
    /// `words`, or `words and meaning` while a model works.
    pub search_by: String,
    /// The local date, which a model doesn't know.
    pub today: String,
    pub assistant: String,
    /// The names that the caller may use.
    pub vaults: Vec<String>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RuntimeStatus {
    pub obsidian: Status,
    pub version: String,
    pub index: IndexProgress,
    pub open_requests: usize,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IndexProgress {
    pub ready: bool,
    /// Notes indexed, of `total`.
    pub done: usize,
    pub total: usize,
    /// Notes embedded, of `total`. Null without a working model.
    pub embedded: Option<usize>,
    /// PDFs indexed, or given up on, of `pdfs`.
    #[serde(default)]
    pub pdfs_done: usize,
    #[serde(default)]
    pub pdfs: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entries<T> {
    pub entries: Vec<T>,
    pub next_offset: Option<usize>,
}

impl<T> From<(Vec<T>, Option<usize>)> for Entries<T> {
    fn from((entries, next_offset): (Vec<T>, Option<usize>)) -> Self {
        Self {
            entries,
            next_offset,
        }
    }
}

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

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Matches {
    pub matches: Vec<Match>,
    pub next_offset: Option<usize>,
    /// With `count`, the length of the whole list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Match {
    pub path: VaultPath,
    /// With `offset`, only where there is a query.
    pub snippet: Option<String>,
    pub offset: Option<u64>,
    /// Of a PDF, from 1.
    pub page: Option<u32>,
    /// A large attachment has none.
    pub revision: Option<Revision>,
    pub score: Option<f64>,
    pub modified: Timestamp,
    /// Those of `fields` that the note has.
    pub properties: Option<Map<String, Value>>,
}

impl Match {
    pub fn new(path: VaultPath, modified: Timestamp) -> Self {
        Self {
            path,
            snippet: None,
            offset: None,
            page: None,
            revision: None,
            score: None,
            modified,
            properties: None,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Properties {
    pub properties: Vec<PropertyCount>,
    pub next_offset: Option<usize>,
    /// With `count`, the length of the whole list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PropertyCount {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub count: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Outline {
    pub path: VaultPath,
    pub revision: Revision,
    pub properties: Map<String, Value>,
    pub tags: Vec<String>,
    pub headings: Vec<OutlineHeading>,
    pub blocks: Vec<String>,
    pub next_offset: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warnings: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub truncated: Option<bool>,
    /// How many properties, tags and blocks there were, together, before they were cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OutlineHeading {
    pub level: u8,
    pub text: String,
    pub offset: usize,
    pub bytes: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Links {
    pub links: Vec<LinkEntry>,
    pub next_offset: Option<usize>,
    /// With `count`, the length of the whole list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LinkEntry {
    pub source: VaultPath,
    pub target: Option<VaultPath>,
    pub text: String,
    pub offset: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tags {
    pub tags: Vec<TagCount>,
    pub next_offset: Option<usize>,
    /// With `count`, the length of the whole list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TagCount {
    pub tag: String,
    pub count: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub findings: Vec<Finding>,
    pub next_offset: Option<usize>,
    /// With `count`, the length of the whole list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Finding {
    pub kind: String,
    pub path: VaultPath,
    pub detail: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Verified {
    pub ok: bool,
    pub checks: Vec<Check>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    pub name: String,
    pub ok: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunBegun {
    pub run: String,
    pub plan_folder: VaultPath,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    #[default]
    Utf8,
    Base64,
}
