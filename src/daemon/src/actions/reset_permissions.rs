//! `reset_permissions`: takes back every grant of every assistant.

use protocol::{Audience, Grants, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Admin, AdminContext};
use crate::permissions;

pub const ACTION: Action =
    Action::admin::<ResetPermissions>("reset_permissions", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct ResetPermissions {}

impl Admin for ResetPermissions {
    type Reply = Grants;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        permissions::reset(context.service).map(|()| permissions::list(context.service))
    }
}
