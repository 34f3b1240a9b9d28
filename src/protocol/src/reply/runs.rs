//! The replies of the calls about runs and open requests.

use serde::{Deserialize, Serialize};

use crate::{FileDiff, Summary, VaultPath};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunBegun {
    pub run: String,
    pub plan_folder: VaultPath,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunEnded {
    pub run: String,
    pub ended: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunKept {
    pub run: String,
    pub kept: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cancelled {
    /// How many requests were withdrawn.
    pub withdrawn: usize,
}

/// The reply of `confine`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Confined {
    pub assistant: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DescribedChanges {
    pub meaning: Summary,
    /// Whether all of them have been taken back.
    pub undone: bool,
    /// The files that they changed, but for the `unseen` ones.
    pub paths: Vec<VaultPath>,
    /// The files whose links were mended though the assistant can't see or change them.
    pub unseen: Vec<VaultPath>,
    pub files: Vec<FileDiff>,
    pub each: Vec<ChangeOutline>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ChangeOutline {
    pub change: i64,
    pub meaning: Summary,
    pub undone: bool,
}
