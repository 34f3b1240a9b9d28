//! The replies of the calls that ask the index.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Revision, VaultPath};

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
