//! `diagnose`: rules that hide nothing, and notes that are hidden by accident.

use protocol::{Audience, Mistakes, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<Diagnose>("diagnose", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct Diagnose {}

impl Admin for Diagnose {
    type Reply = Mistakes;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        Ok(Mistakes {
            mistakes: context.host.source.open()?.mistakes(),
        })
    }
}
