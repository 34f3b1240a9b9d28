//! `initialize`: marks an empty or new folder as the vault.

use protocol::{Audience, Result, Status};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Admin, AdminContext};
use crate::marking;
use crate::status::status;

pub const ACTION: Action = Action::admin::<Initialize>("initialize", Audience::Programs, "");

#[derive(Deserialize, JsonSchema)]
struct Initialize {}

impl Admin for Initialize {
    type Reply = Status;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        marking::initialize(
            context.service,
            &context.host,
            context.caller.principal.is_user(),
        )?;
        context.loaded.start();
        Ok(status(
            context.service,
            &context.loaded,
            &context.caller,
            &context.host,
        ))
    }
}
