//! `enroll`: allows one assistant one command id for `Authorize`.

use consent::subject_of;
use protocol::{Audience, DEFAULT_ASSISTANT, Effect, GrantEntry, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Action, Admin, AdminContext};
use crate::permissions;

pub const ACTION: Action = Action::admin::<Enroll>("enroll", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct Enroll {
    command: String,
    assistant: Option<String>,
}

impl Admin for Enroll {
    type Reply = GrantEntry;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let assistant = context
            .service
            .assistants
            .named(self.assistant.as_deref().unwrap_or(DEFAULT_ASSISTANT))?
            .id;
        permissions::enroll(
            context.service,
            subject_of(Effect::Command, &self.command)?,
            assistant,
        )
    }
}
