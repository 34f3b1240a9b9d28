//! The reply of `base`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::VaultPath;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BaseTable {
    /// The base's file, where the call spelled it otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<VaultPath>,
    #[serde(flatten)]
    pub table: Table,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    pub views: Vec<String>,
    pub view: String,
    pub columns: Vec<String>,
    pub rows: Vec<TableRow>,
    pub total: usize,
    pub summaries: Map<String, Value>,
    pub next_offset: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TableRow {
    pub path: VaultPath,
    pub values: Vec<Value>,
    /// `None` in a view without groups, and where the grouped property is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<Value>,
    /// Some value was cut, and ends in an ellipsis.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}
