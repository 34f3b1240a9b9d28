//! The calls that set vaults up and tell how they are.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Call;
use crate::{RuntimeStatus, Status, VaultEntry, Vaults, Verified};

/// The switches, and whether the vault can be reached.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetStatus {}

impl Call for GetStatus {
    const NAME: &str = "status";
    type Reply = Status;
}

/// What the method `GetRuntimeStatus` tells, for any vault and with no profile in the way.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct GetRuntimeStatus {}

impl Call for GetRuntimeStatus {
    const NAME: &str = "runtime_status";
    type Reply = RuntimeStatus;
}

/// Marks an empty or new folder as the vault.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Initialize {}

impl Call for Initialize {
    const NAME: &str = "initialize";
    type Reply = Status;
}

/// Marks a folder that has notes in it as the vault.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Adopt {}

impl Call for Adopt {
    const NAME: &str = "adopt";
    type Reply = Status;
}

/// Proves that the vault can be written, read and cleaned up.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Verify {}

impl Call for Verify {
    const NAME: &str = "verify";
    type Reply = Verified;
}

/// Serves another vault beside `main`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct AddVault {
    pub name: String,
    /// Absolute, or from `~`.
    pub path: String,
    /// Marks a folder that has notes in it.
    #[serde(default)]
    pub adopt: bool,
}

impl AddVault {
    pub fn new(name: impl Into<String>, path: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            path: path.into(),
            adopt: false,
        }
    }
}

impl Call for AddVault {
    const NAME: &str = "add_vault";
    type Reply = VaultEntry;
}

/// Every vault, and whether it can be reached.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListVaults {}

impl Call for ListVaults {
    const NAME: &str = "vaults";
    type Reply = Vaults;
}

/// Forgets a vault with its grants and its cache. It touches no file in the vault.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RemoveVault {
    pub name: String,
}

impl Call for RemoveVault {
    const NAME: &str = "remove_vault";
    type Reply = Vaults;
}
