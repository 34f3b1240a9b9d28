//! `verify`: proves that the vault can be written, read and cleaned up.

use protocol::{Audience, Result, Verified};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<Verify>("verify", Audience::Programs, "");

#[derive(Deserialize, JsonSchema)]
struct Verify {}

impl Admin for Verify {
    type Reply = Verified;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let writer = context.host.writer_in_turn()?;
        let _writing = writer.lock()?;
        context.host.source.open()?.verify()
    }
}
