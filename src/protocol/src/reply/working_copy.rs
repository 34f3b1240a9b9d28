//! The replies about an assistant's working copy.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CopyOpened {
    pub vault: String,
    /// The folder that the assistant gets.
    pub folder: String,
    /// Whoever lets an assistant work in the copy holds an `flock` on this file meanwhile.
    pub lock_file: String,
    /// If not, the same call goes on from here.
    pub complete: bool,
    /// How many files hold earlier work that the vault lacks.
    pub unapplied: usize,
    /// The folder with the assistant's work on what has become hidden.
    pub aside: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CopyClosed {
    /// The copy stays, since it holds work that the vault lacks.
    pub differs: bool,
    /// There was a copy to discard.
    pub discarded: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Submitted {
    /// How many files and folders were changed. Those that the user has skipped don't count.
    pub changed: usize,
    pub left_out: Vec<LeftOut>,
}

/// An entry of a working copy that can't be handed in.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LeftOut {
    pub path: String,
    /// A sentence.
    pub reason: String,
}
