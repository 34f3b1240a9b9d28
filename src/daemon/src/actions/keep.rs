//! `keep`: marks a run as reviewed.

use protocol::{Audience, ChangedPart, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<Keep>("keep", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct Keep {
    run: String,
}

#[derive(Serialize)]
struct Kept {
    run: String,
    kept: bool,
}

impl Admin for Keep {
    type Reply = Kept;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let checkpoints = &context.service.hosting.checkpoints;
        let run = checkpoints
            .run(&self.run)?
            .ok_or_else(Error::no_such_run)?
            .id;
        checkpoints.keep(&run)?;
        context.service.changed(ChangedPart::Vault);
        Ok(Kept { run, kept: true })
    }
}
