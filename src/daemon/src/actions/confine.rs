//! `confine`: binds every connection of one process, a sandbox's proxy, to an assistant.

use protocol::{Audience, DEFAULT_ASSISTANT, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<Confine>("confine", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct Confine {
    process: u32,
    assistant: Option<String>,
}

#[derive(Serialize)]
struct Confined {
    assistant: String,
}

impl Admin for Confine {
    type Reply = Confined;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let assistants = &context.service.assistants;
        let assistant = assistants
            .named(self.assistant.as_deref().unwrap_or(DEFAULT_ASSISTANT))?
            .id;
        assistants
            .sandboxes
            .confine(self.process, assistant.clone())?;
        Ok(Confined {
            assistant: assistant.name,
        })
    }
}
