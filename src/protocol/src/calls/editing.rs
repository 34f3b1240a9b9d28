//! The calls that change the text of notes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Call;
use crate::{
    Appended, Changed, DailyAdded, Encoding, EntryPath, FilePath, Period, TagRenamed, TaskSet,
    VaultPath, Written,
};

/// A whole file, new or in place of the file that is there.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Write {
    pub path: FilePath,
    pub content: Option<String>,
    pub revision: Option<String>,
    #[serde(default)]
    pub encoding: Encoding,
    pub template: Option<String>,
    /// Properties for a note that is made from a template.
    #[serde(default)]
    pub set: Map<String, Value>,
}

impl Write {
    pub fn new(path: impl Into<FilePath>) -> Self {
        Self {
            path: path.into(),
            content: None,
            revision: None,
            encoding: Encoding::default(),
            template: None,
            set: Map::new(),
        }
    }
}

impl Call for Write {
    const NAME: &str = "write";
    type Reply = Changed<Written>;
}

/// Adds text to a note, or a card to a canvas.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Append {
    pub path: FilePath,
    pub content: String,
    pub heading: Option<String>,
    pub create: Option<bool>,
}

impl Append {
    pub fn new(path: impl Into<FilePath>, content: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            content: content.into(),
            heading: None,
            create: None,
        }
    }
}

impl Call for Append {
    const NAME: &str = "append";
    type Reply = Changed<Appended>;
}

/// Adds text to a period's note, and makes the note if it is missing.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct AddToDaily {
    pub date: Option<String>,
    #[serde(default)]
    pub period: Period,
    /// A call without this field is a [`super::FindDaily`].
    #[serde(default)]
    pub content: String,
    pub heading: Option<String>,
}

impl Call for AddToDaily {
    const NAME: &str = "daily";
    type Reply = Changed<DailyAdded>;
}

/// Replaces text, sections or blocks.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct EditNote {
    pub path: EntryPath,
    pub revision: Option<String>,
    pub edits: Vec<Edit>,
}

impl EditNote {
    pub fn new(path: impl Into<EntryPath>, edits: Vec<Edit>) -> Self {
        Self {
            path: path.into(),
            revision: None,
            edits,
        }
    }
}

impl Call for EditNote {
    const NAME: &str = "edit";
    type Reply = Changed<Written>;
}

/// One replacement. Exactly one of `find`, `heading` and `block` names its target.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub find: Option<String>,
    pub heading: Option<String>,
    pub block: Option<String>,
    pub replace: String,
    pub all: Option<bool>,
}

/// Changes a note's frontmatter.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SetProperties {
    pub path: EntryPath,
    pub revision: Option<String>,
    #[serde(default)]
    pub set: Map<String, Value>,
    /// Items for list properties, which keep those that they have. It is done last.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub add: Map<String, Value>,
    #[serde(default)]
    pub remove: Vec<String>,
    /// Each old name with its new name. It is done before `set` and `remove`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub rename: Map<String, Value>,
}

impl SetProperties {
    pub fn new(path: impl Into<EntryPath>) -> Self {
        Self {
            path: path.into(),
            revision: None,
            set: Map::new(),
            add: Map::new(),
            remove: Vec::new(),
            rename: Map::new(),
        }
    }

    pub fn names_no_property(&self) -> bool {
        let maps = [&self.set, &self.add, &self.rename];
        maps.iter().all(|map| map.is_empty()) && self.remove.is_empty()
    }
}

impl Call for SetProperties {
    const NAME: &str = "set_properties";
    type Reply = Changed<Written>;
}

/// Finishes, reopens, postpones, moves or removes the task that a few words name.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SetTask {
    pub find: String,
    #[serde(default)]
    pub path: VaultPath,
    pub done: Option<bool>,
    /// A day, or `none` to remove the date.
    pub due: Option<String>,
    /// Moves the task, with its subtasks, under this heading of its note.
    pub heading: Option<String>,
    #[serde(default)]
    pub drop: bool,
}

impl SetTask {
    pub fn new(find: impl Into<String>) -> Self {
        Self {
            find: find.into(),
            path: VaultPath::root(),
            done: None,
            due: None,
            heading: None,
            drop: false,
        }
    }
}

impl Call for SetTask {
    const NAME: &str = "set_task";
    type Reply = Changed<TaskSet>;
}

/// Renames a tag, and the tags nested in it, in all visible files.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RenameTag {
    pub tag: String,
    pub to: String,
}

impl Call for RenameTag {
    const NAME: &str = "rename_tag";
    type Reply = Changed<TagRenamed>;
}

/// Renames a heading, and mends the links to it.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RenameHeading {
    pub path: EntryPath,
    pub revision: Option<String>,
    pub heading: String,
    pub to: String,
}

impl RenameHeading {
    pub fn new(
        path: impl Into<EntryPath>,
        heading: impl Into<String>,
        to: impl Into<String>,
    ) -> Self {
        Self {
            path: path.into(),
            revision: None,
            heading: heading.into(),
            to: to.into(),
        }
    }
}

impl Call for RenameHeading {
    const NAME: &str = "rename_heading";
    type Reply = Changed<Written>;
}
