//! `remove_assistant`: removes a profile, with its runs, requests and grants.

use protocol::{Assistants, Audience, ChangedPart, DEFAULT_ASSISTANT, Error, Result, Signal};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::assistants::no_such_assistant;
use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<RemoveAssistant>("remove_assistant", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct RemoveAssistant {
    name: String,
}

impl Admin for RemoveAssistant {
    type Reply = Assistants;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let service = context.service;
        let name = &self.name;
        if name == DEFAULT_ASSISTANT {
            return Err(Error::invalid(
                "default can't be removed. To give it nothing, set its \"see\" to [].",
            ));
        }
        if !service.assistants.profiles.names()?.contains(name) {
            return Err(no_such_assistant(name));
        }
        service.assistants.remove(name)?;
        service.broker.end_where(
            |run| run.assistant.name == *name,
            |request| request.call.assistant.name == *name,
        );
        let dropped = service.grants.remove(|grant| grant.assistant.name == *name);
        service.signal(Signal::ToolDefinitionChanged);
        [ChangedPart::Assistants, ChangedPart::Grants]
            .into_iter()
            .for_each(|part| service.changed(part));
        dropped.and_then(|()| service.assistants.list())
    }
}
