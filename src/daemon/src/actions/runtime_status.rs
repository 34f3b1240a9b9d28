//! `runtime_status`: what `GetRuntimeStatus` tells, for any vault and with no profile in the way.

use protocol::{Audience, Result, RuntimeStatus};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Admin, AdminContext};
use crate::status::runtime_status;

pub const ACTION: Action = Action::admin::<GetRuntimeStatus>("runtime_status", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct GetRuntimeStatus {}

impl Admin for GetRuntimeStatus {
    type Reply = RuntimeStatus;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        Ok(runtime_status(
            context.service,
            &context.loaded,
            &context.caller,
            &context.host,
        ))
    }
}
