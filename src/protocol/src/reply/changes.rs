//! The replies of the calls that change a vault.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::tasks::TaskRow;
use crate::{Revision, VaultPath};

/// The reply of any change: what the action did, and what the pipeline adds for every action.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Changed<Done> {
    #[serde(flatten)]
    pub done: Done,
    /// How many other files were rewritten to follow the change.
    pub updated: Option<usize>,
    /// The files that had to stay as they are, and the files that the user left out.
    pub skipped: Option<Vec<VaultPath>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The lists of this reply were cut to fit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    /// The length of those lists together, before they were cut.
    pub total: Option<usize>,
    /// The user edited the change, or left files out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub amended: bool,
    /// The run that holds the change. The results inside a batch have none.
    pub run: Option<String>,
}

/// A file that has new content.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Written {
    pub path: VaultPath,
    pub revision: Revision,
    pub bytes: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Appended {
    #[serde(flatten)]
    pub written: Written,
    pub created: bool,
    /// The heading that the text went under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DailyAdded {
    #[serde(flatten)]
    pub appended: Appended,
    /// Always true, as in [`crate::DailyNote`].
    pub exists: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TaskSet {
    #[serde(flatten)]
    pub written: Written,
    /// The task as it is now. A caller that may not read gets none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<TaskRow>,
}

/// All that `rename_tag` tells is in [`Changed`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TagRenamed {}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FolderMade {
    pub path: VaultPath,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Moved {
    pub path: VaultPath,
    /// A folder has no revision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<Revision>,
    /// How many visible notes linked to what was moved.
    pub referrers: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Deleted {
    pub path: VaultPath,
    /// Null for a folder.
    pub trash_id: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Restored {
    pub path: VaultPath,
    pub revision: Revision,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Undone {
    pub restored: Vec<VaultPath>,
    /// The files that have changed since, and stay as they are.
    pub conflicts: Vec<VaultPath>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RuleSet {
    pub path: VaultPath,
    /// False if the rule was as asked already.
    pub changed: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BatchResults<Reply = Changed<Map<String, Value>>> {
    /// The reply of each action, in the order of the actions.
    pub results: Vec<Reply>,
}

/// The warnings of any reply, with those of a batch's results.
pub fn warnings_in(reply: &Value) -> Vec<String> {
    let results = reply["results"].as_array().into_iter().flatten();
    std::iter::once(reply)
        .chain(results)
        .filter_map(|reply| reply["warnings"].as_array())
        .flatten()
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect()
}
