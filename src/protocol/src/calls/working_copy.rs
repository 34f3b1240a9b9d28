//! The calls for an assistant's working copy.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Call;
use crate::{Changed, CopyClosed, CopyOpened, Submitted};

/// Makes an assistant's working copy, or brings it up to date.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct OpenCopy {
    pub assistant: String,
}

impl Call for OpenCopy {
    const NAME: &str = "open_copy";
    type Reply = CopyOpened;
}

/// Removes an assistant's working copy, unless it holds work that the vault lacks.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CloseCopy {
    pub assistant: String,
    /// Removes the copy with that work.
    #[serde(default)]
    pub discard: bool,
}

impl Call for CloseCopy {
    const NAME: &str = "close_copy";
    type Reply = CopyClosed;
}

/// Hands in all that differs in the caller's working copy, as one change.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Submit {
    /// Any text. Equal calls share one outcome, so this tells a new submission from an earlier one.
    pub nonce: Option<String>,
}

impl Call for Submit {
    const NAME: &str = "submit";
    type Reply = Changed<Submitted>;
}
