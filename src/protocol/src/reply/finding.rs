//! The replies of the calls that ask the index.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use strum::VariantNames;

use crate::text::shorten;
use crate::{Error, Hint, Result, Revision, VaultPath};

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
    /// With `hits`, the matching lines.
    pub hits: Option<Vec<Hit>>,
    /// How many more lines match than the reply had room for.
    #[serde(rename = "moreHits")]
    pub more_hits: Option<usize>,
}

/// A line that matches. A long line is cut to the part around the match.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Hit {
    pub text: String,
    /// Where `text` starts.
    pub offset: u64,
    /// Of a PDF, from 1.
    pub page: Option<u32>,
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
            hits: None,
            more_hits: None,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Properties {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub properties: Option<Vec<PropertyCount>>,
    /// With `name`, this list comes in place of `properties`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<ValueCount>>,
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

/// A value, or an item of a list, and how many notes have it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ValueCount {
    pub value: Value,
    pub count: usize,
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
    /// The text of its line. A caller that may neither read nor search gets none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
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

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub path: VaultPath,
    pub detail: String,
    /// What a broken link names and doesn't find.
    pub target: Option<String>,
    /// The files or headings that it may have meant.
    pub near: Option<Vec<String>>,
    /// Where broken links are grouped by target: how many there are, and their first files.
    pub count: Option<usize>,
    pub sources: Option<Vec<VaultPath>>,
}

impl Finding {
    pub fn new(kind: FindingKind, path: &VaultPath, detail: impl Into<String>) -> Self {
        Self {
            kind,
            path: path.clone(),
            detail: detail.into(),
            target: None,
            near: None,
            count: None,
            sources: None,
        }
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum FindingKind {
    BrokenLink,
    Orphan,
    Empty,
    Duplicate,
    UnlinkedAttachment,
    SyncConflict,
    NameTwin,
    Unreadable,
    NotUtf8,
    BadFrontmatter,
    NoText,
    TooLarge,
}

impl FindingKind {
    pub fn named(name: &str) -> Result<Self> {
        let plain = name.trim().replace([' ', '-'], "_");
        let singular = plain.strip_suffix(['s', 'S']).unwrap_or(&plain);
        singular.parse().map_err(|_| {
            let why = format!("\"{}\" is no kind of finding.", shorten(name, 80));
            let choices = Self::VARIANTS.join(", ");
            Error::invalid(why).hint(Hint::UseOneOf { choices })
        })
    }
}
