//! The calls that ask the index.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, paged};
use crate::{BaseTable, EntryPath, Findings, Links, Matches, Properties, Tags, Tasks, VaultPath};

/// The notes that match a query, or that changed of late.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Search {
    pub query: Option<String>,
    /// In place of `query`: gives the passages that best answer this question.
    pub question: Option<String>,
    pub path: Option<VaultPath>,
    pub since: Option<String>,
    pub sort: Option<String>,
    /// The properties to give with each match.
    #[serde(default)]
    pub fields: Vec<String>,
    /// The query has no operators.
    #[serde(default)]
    pub literal: bool,
    /// Each match also gives its matching lines.
    #[serde(default)]
    pub hits: bool,
    /// Also tells the length of the whole list.
    #[serde(default)]
    pub count: bool,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl Call for Search {
    const NAME: &str = "search";
    type Reply = Matches;
}

paged!(Search);

/// The passages that best answer a question.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct MemorySearch {
    pub query: String,
    #[serde(default)]
    pub path: VaultPath,
    /// Changes nothing, because a question has no operators.
    pub literal: Option<bool>,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl MemorySearch {
    pub fn new(query: impl Into<String>) -> Self {
        Self {
            query: query.into(),
            path: VaultPath::root(),
            literal: None,
            offset: None,
            limit: None,
        }
    }
}

impl Call for MemorySearch {
    const NAME: &str = "memory_search";
    type Reply = Matches;
}

paged!(MemorySearch);

/// The links in one file, or the links that lead to it.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ListLinks {
    pub path: EntryPath,
    #[serde(default)]
    pub direction: Direction,
    /// Also tells the length of the whole list.
    #[serde(default)]
    pub count: bool,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl ListLinks {
    pub fn new(path: impl Into<EntryPath>) -> Self {
        Self {
            path: path.into(),
            direction: Direction::default(),
            count: false,
            offset: None,
            limit: None,
        }
    }
}

impl Call for ListLinks {
    const NAME: &str = "links";
    type Reply = Links;
}

paged!(ListLinks);

/// The notes most like one note.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Related {
    pub path: EntryPath,
    /// Also tells the length of the whole list.
    #[serde(default)]
    pub count: bool,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl Related {
    pub fn new(path: impl Into<EntryPath>) -> Self {
        Self {
            path: path.into(),
            count: false,
            offset: None,
            limit: None,
        }
    }
}

impl Call for Related {
    const NAME: &str = "related";
    type Reply = Matches;
}

paged!(Related);

/// The tags in use, with their counts.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListTags {
    #[serde(default)]
    pub path: VaultPath,
    /// Also tells the length of the whole list.
    #[serde(default)]
    pub count: bool,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl Call for ListTags {
    const NAME: &str = "tags";
    type Reply = Tags;
}

paged!(ListTags);

/// The properties in use, with their types and counts.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListProperties {
    #[serde(default)]
    pub path: VaultPath,
    /// Gives this property's values in place of the properties.
    pub name: Option<String>,
    /// Also tells the length of the whole list.
    #[serde(default)]
    pub count: bool,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl Call for ListProperties {
    const NAME: &str = "properties";
    type Reply = Properties;
}

paged!(ListProperties);

/// The checkboxes in the notes, and the notes that are tasks.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListTasks {
    #[serde(default)]
    pub query: String,
    #[serde(default)]
    pub path: VaultPath,
    pub tag: Option<String>,
    pub done: Option<bool>,
    pub due: Option<String>,
    pub completed: Option<String>,
    pub sort: Option<String>,
    /// Also tells the length of the whole list.
    #[serde(default)]
    pub count: bool,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl Call for ListTasks {
    const NAME: &str = "tasks";
    type Reply = Tasks;
}

paged!(ListTasks);

/// One view of an Obsidian base, from a file or from the call itself.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct EvaluateBase {
    pub path: Option<EntryPath>,
    /// The base's YAML, in place of a path.
    pub content: Option<String>,
    pub view: Option<String>,
    /// The file that `this` stands for in formulas.
    pub this: Option<EntryPath>,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl Call for EvaluateBase {
    const NAME: &str = "base";
    type Reply = BaseTable;
}

paged!(EvaluateBase);

/// What is wrong in the vault.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    #[serde(default)]
    pub path: VaultPath,
    /// Also tells the length of the whole list.
    #[serde(default)]
    pub count: bool,
    /// Also finds the attachments that nothing links to.
    #[serde(default)]
    pub attachments: bool,
    /// Only this [`crate::FindingKind`]. It is text here, to keep the tool's schema short.
    pub kind: Option<String>,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl Call for Check {
    const NAME: &str = "check";
    type Reply = Findings;
}

paged!(Check);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    #[default]
    Out,
    In,
    Unlinked,
}
