//! The calls for the settings and the operation log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Call, paged};
use crate::{CurrentSettings, Entries, LogEntry, VaultPath};

/// Checks, saves and applies keys of config.json.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Configure {
    pub settings: Map<String, Value>,
}

impl Call for Configure {
    const NAME: &str = "configure";
    type Reply = CurrentSettings;
}

/// The settings in force, and where the daemon keeps its files.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetSettings {}

impl Call for GetSettings {
    const NAME: &str = "settings";
    type Reply = CurrentSettings;
}

/// A page of the operation log.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadLog {
    pub since: Option<String>,
    pub assistant: Option<String>,
    /// A file, or a folder for all files in it.
    pub path: Option<VaultPath>,
    /// Only the calls that changed a vault, or tried to.
    #[serde(default)]
    pub changes: bool,
    /// One entry for each change, and for each read and `Authorize` of an assistant, with its final
    /// outcome.
    #[serde(default)]
    pub activity: bool,
    pub offset: Option<u64>,
    pub limit: Option<u64>,
    #[serde(default)]
    pub newest_first: bool,
}

impl Call for ReadLog {
    const NAME: &str = "log";
    type Reply = Entries<LogEntry>;
}

paged!(ReadLog);
