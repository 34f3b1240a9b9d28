//! The calls for assistants' profiles.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::rust::double_option;

use super::Call;
use crate::{AssistantEntry, Assistants, Confined, Mode, Stopped, ToolSet};

/// Makes a profile, or changes the keys that are given. `Some(None)`, which is `null` on the wire,
/// puts a default back. If the call names a vault, `see` and `change` are set for that vault alone.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetAssistant {
    pub name: String,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<Vec<String>>")]
    pub see: Option<Option<Vec<String>>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<Vec<String>>")]
    pub change: Option<Option<Vec<String>>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<Vec<String>>")]
    pub vaults: Option<Option<Vec<String>>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<Mode>")]
    pub mode: Option<Option<Mode>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<bool>")]
    pub memory: Option<Option<bool>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<Vec<String>>")]
    pub actions: Option<Option<Vec<String>>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<bool>")]
    pub memory_additions: Option<Option<bool>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<ToolSet>")]
    pub tools: Option<Option<ToolSet>>,
}

impl SetAssistant {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            see: None,
            change: None,
            vaults: None,
            mode: None,
            memory: None,
            actions: None,
            memory_additions: None,
            tools: None,
        }
    }
}

impl Call for SetAssistant {
    const NAME: &str = "set_assistant";
    type Reply = AssistantEntry;
}

/// Every profile, with the time of its last call.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListAssistants {}

impl Call for ListAssistants {
    const NAME: &str = "assistants";
    type Reply = Assistants;
}

/// Removes a profile, with its runs, requests and grants.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RemoveAssistant {
    pub name: String,
}

impl Call for RemoveAssistant {
    const NAME: &str = "remove_assistant";
    type Reply = Assistants;
}

/// Binds every connection of one process, a sandbox's proxy, to an assistant.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Confine {
    pub process: u32,
    pub assistant: Option<String>,
}

impl Confine {
    pub fn new(process: u32) -> Self {
        Self {
            process,
            assistant: None,
        }
    }
}

impl Call for Confine {
    const NAME: &str = "confine";
    type Reply = Confined;
}

/// Denies an assistant's open requests, ends its runs, and refuses its calls until [`Resume`].
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Stop {
    /// `None` stops all assistants, also those that are added later.
    pub assistant: Option<String>,
}

impl Call for Stop {
    const NAME: &str = "stop";
    type Reply = Stopped;
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Resume {
    /// `None` resumes all assistants.
    pub assistant: Option<String>,
}

impl Call for Resume {
    const NAME: &str = "resume";
    type Reply = Stopped;
}
