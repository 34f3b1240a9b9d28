//! The calls for what is kept from assistants.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Call, Envelope, paged};
use crate::{Changed, Entries, FolderEntry, Mistakes, Restricted, RuleSet, VaultPath};

/// What is hidden or protected, and why.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListRules {
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl Call for ListRules {
    const NAME: &str = "rules";
    type Reply = Entries<Restricted>;
}

paged!(ListRules);

/// Hides or protects a file or folder from every assistant, or stops doing so.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SetRule {
    pub path: VaultPath,
    pub hidden: Option<bool>,
    pub protected: Option<bool>,
}

impl SetRule {
    pub fn new(path: VaultPath) -> Self {
        Self {
            path,
            hidden: None,
            protected: None,
        }
    }
}

impl Call for SetRule {
    const NAME: &str = "set_rule";
    type Reply = Changed<RuleSet>;
}

/// The folders in one folder, with what an assistant may do in each.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListFolders {
    #[serde(default)]
    pub path: VaultPath,
    pub assistant: Option<String>,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
}

impl Call for ListFolders {
    const NAME: &str = "folders";
    type Reply = Entries<FolderEntry>;
}

paged!(ListFolders);

/// Rules that hide nothing, and notes that are hidden by accident.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Diagnose {}

impl Call for Diagnose {
    const NAME: &str = "diagnose";
    type Reply = Mistakes;
}

/// What a reading call would give an assistant. It asks nothing, and is logged as the user's call.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ViewAs<Inner = Map<String, Value>> {
    pub assistant: String,
    pub call: Inner,
}

/// As the daemon takes it, with any call inside.
impl Call for ViewAs {
    const NAME: &str = "view_as";
    type Reply = Value;
}

impl<C: Call> Call for ViewAs<Envelope<C>> {
    const NAME: &'static str = <ViewAs as Call>::NAME;
    type Reply = C::Reply;
}
