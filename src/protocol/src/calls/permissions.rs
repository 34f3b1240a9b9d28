//! The calls for grants.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Call;
use crate::{Effect, EndedTokens, GrantEntry, Grants, IssuedToken};

/// All that spares an assistant a question.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListGrants {}

impl Call for ListGrants {
    const NAME: &str = "grants";
    type Reply = Grants;
}

/// Allows one assistant a whole effect until that is revoked, as the answer `always` does. The
/// effect `memory` allows only new notes and appends, in all of the assistant's vaults.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct GrantEffect {
    pub assistant: String,
    #[schemars(with = "String")]
    pub effect: Effect,
}

impl Call for GrantEffect {
    const NAME: &str = "grant";
    type Reply = GrantEntry;
}

/// Takes one grant back at once.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Revoke {
    pub id: String,
}

impl Call for Revoke {
    const NAME: &str = "revoke";
    type Reply = Grants;
}

/// Allows one assistant one command id for `Authorize`.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Enroll {
    pub command: String,
    pub assistant: Option<String>,
}

impl Enroll {
    pub fn new(command: impl Into<String>) -> Self {
        Self {
            command: command.into(),
            assistant: None,
        }
    }
}

impl Call for Enroll {
    const NAME: &str = "enroll";
    type Reply = GrantEntry;
}

/// Takes back every grant of every assistant.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ResetPermissions {}

impl Call for ResetPermissions {
    const NAME: &str = "reset_permissions";
    type Reply = Grants;
}

/// Makes a token for HTTP, and ends the assistant's earlier token.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct NewToken {
    pub name: String,
}

impl Call for NewToken {
    const NAME: &str = "new_token";
    type Reply = IssuedToken;
}

/// Ends one assistant's token or, without a name, all tokens.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct EndToken {
    pub name: Option<String>,
}

impl Call for EndToken {
    const NAME: &str = "end_token";
    type Reply = EndedTokens;
}
