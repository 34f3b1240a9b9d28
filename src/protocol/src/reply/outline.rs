//! The replies of `outline`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Revision, VaultPath};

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
pub struct CanvasOutline {
    pub path: VaultPath,
    pub revision: Revision,
    /// Nodes and edges are paged as one list, nodes first.
    pub nodes: Vec<Map<String, Value>>,
    pub edges: Vec<Map<String, Value>>,
    pub next_offset: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PdfOutline {
    pub path: VaultPath,
    pub revision: Revision,
    /// Only a PDF has pages and annotations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<usize>,
    /// A PDF's bookmarks, or another document's headings.
    pub headings: Vec<PdfHeading>,
    /// They are paged side by side with the headings, from the same offset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<Vec<PdfAnnotation>>,
    pub next_offset: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PdfHeading {
    #[serde(flatten)]
    pub heading: OutlineHeading,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PdfAnnotation {
    pub page: usize,
    /// The highlighted words. Empty for a note that marks none.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

/// The file's kind decides which outline it has.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum AnyOutline {
    Note(Outline),
    Canvas(CanvasOutline),
    Pdf(PdfOutline),
}
