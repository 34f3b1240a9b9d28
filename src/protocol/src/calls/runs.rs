//! The calls about runs, open requests and the versions of files.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, paged};
use crate::{
    Cancelled, Changed, DescribedChanges, Encoding, FilePath, Mode, ReadPage, RunBegun, RunChanges,
    RunEnded, RunKept, Runs, Undone, Versions, Written,
};

/// Groups the calls that carry the new run, and may narrow what they can change.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BeginRun {
    pub title: Option<String>,
    pub mode: Option<Mode>,
    #[serde(default)]
    pub path_scope: Vec<String>,
}

impl Call for BeginRun {
    const NAME: &str = "begin_run";
    type Reply = RunBegun;
}

/// Ends a run, with its requests and grants.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct EndRun {
    pub run: String,
}

impl Call for EndRun {
    const NAME: &str = "end_run";
    type Reply = RunEnded;
}

/// The files that a run has changed.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ListChanges {
    pub run: String,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl ListChanges {
    pub fn new(run: impl Into<String>) -> Self {
        Self {
            run: run.into(),
            offset: None,
            limit: None,
        }
    }
}

impl Call for ListChanges {
    const NAME: &str = "changes";
    type Reply = RunChanges;
}

paged!(ListChanges);

/// Takes back a run or, without a run, what the caller has just changed.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Undo {
    pub run: Option<String>,
    pub paths: Option<Vec<String>>,
    /// Takes back only the latest change.
    #[serde(default)]
    pub last: bool,
}

impl Call for Undo {
    const NAME: &str = "undo";
    type Reply = Changed<Undone>;
}

/// Takes back just these changes, by the numbers that the log gives them.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct UndoChanges {
    pub changes: Vec<i64>,
}

impl Call for UndoChanges {
    const NAME: &str = "undo_changes";
    type Reply = Changed<Undone>;
}

/// What these changes did. Those that the checkpoints no longer have are left out.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct DescribeChanges {
    pub changes: Vec<i64>,
    /// Leaves out the files with their diffs.
    #[serde(default)]
    pub brief: bool,
    /// Also describes each change by itself.
    #[serde(default)]
    pub each: bool,
}

impl Call for DescribeChanges {
    const NAME: &str = "describe_changes";
    type Reply = DescribedChanges;
}

/// Withdraws the caller's open requests. The envelope's run and request id say which.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Cancel {}

impl Call for Cancel {
    const NAME: &str = "cancel";
    type Reply = Cancelled;
}

/// Past runs with their diffs.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListRuns {
    /// Gives this run alone, with all its files.
    pub run: Option<String>,
    /// Lists only the runs whose id starts with this.
    pub id_prefix: Option<String>,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl Call for ListRuns {
    const NAME: &str = "runs";
    type Reply = Runs;
}

paged!(ListRuns);

/// Marks a run as reviewed.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Keep {
    pub run: String,
}

impl Call for Keep {
    const NAME: &str = "keep";
    type Reply = RunKept;
}

/// The versions of a file.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ListVersions {
    pub path: FilePath,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl ListVersions {
    pub fn new(path: impl Into<FilePath>) -> Self {
        Self {
            path: path.into(),
            offset: None,
            limit: None,
        }
    }
}

impl Call for ListVersions {
    const NAME: &str = "history";
    type Reply = Versions;
}

paged!(ListVersions);

/// One page of a version of a file.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ReadVersion {
    pub path: FilePath,
    /// A call without this field is a [`ListVersions`].
    #[serde(default)]
    pub revision: String,
    #[serde(default)]
    pub fill: bool,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
    #[serde(default)]
    pub encoding: Encoding,
}

impl ReadVersion {
    pub fn new(path: impl Into<FilePath>, revision: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            revision: revision.into(),
            fill: false,
            offset: None,
            limit: None,
            encoding: Encoding::default(),
        }
    }
}

impl Call for ReadVersion {
    const NAME: &str = "history";
    type Reply = ReadPage;
}

/// Puts an earlier version of a file back. What the file holds now goes into the checkpoints.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Revert {
    pub path: FilePath,
    /// The version to put back.
    pub revision: String,
}

impl Call for Revert {
    const NAME: &str = "revert";
    type Reply = Changed<Written>;
}
