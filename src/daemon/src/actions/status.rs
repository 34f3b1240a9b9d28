//! `status`: the switches, and whether the vault can be reached.

use protocol::{Audience, Result, Status};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Admin, AdminContext};
use crate::status::status;

pub const ACTION: Action = Action::admin::<GetStatus>("status", Audience::Models, "");

#[derive(Deserialize, JsonSchema)]
struct GetStatus {}

impl Admin for GetStatus {
    type Reply = Status;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        Ok(status(
            context.service,
            &context.loaded,
            &context.caller,
            &context.host,
        ))
    }
}
