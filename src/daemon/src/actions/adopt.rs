//! `adopt`: marks a folder that has notes in it as the vault.

use protocol::{Audience, Result, Status};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Admin, AdminContext};
use crate::marking;
use crate::status::status;

pub const ACTION: Action = Action::admin::<Adopt>("adopt", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct Adopt {}

impl Admin for Adopt {
    type Reply = Status;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        context.loaded.check_config()?;
        marking::adopt(context.service, &context.host)?;
        context.loaded.start();
        Ok(status(
            context.service,
            &context.loaded,
            &context.caller,
            &context.host,
        ))
    }
}
