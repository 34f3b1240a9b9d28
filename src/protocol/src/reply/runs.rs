//! The replies of the calls about runs and open requests.

use serde::{Deserialize, Serialize};

use crate::VaultPath;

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
