//! `view_as`: what a reading call would give an assistant. It is the user's look, so it asks nothing and is logged as theirs.

use protocol::{Audience, Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::arguments::Arguments;
use crate::command::{Action, Admin, AdminContext, Command, Context};

pub const ACTION: Action = Action::admin::<ViewAs>("view_as", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct ViewAs {
    assistant: String,
    call: Map<String, Value>,
}

impl Admin for ViewAs {
    type Reply = Value;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let AdminContext {
            service,
            is_vault_named,
            call,
            now,
            ..
        } = *context;
        let arguments = Arguments::new(service.catalog, self.call.clone())?;
        let audience = arguments.action.spec.audience;
        let warning = arguments.warning();
        let vault_name = arguments
            .vault
            .clone()
            .or_else(|| is_vault_named.then(|| context.host.name.clone()));
        let reader = match super::parse(arguments)? {
            Command::Read(reader) if audience != Audience::User => reader,
            _ => {
                return Err(Error::invalid(
                    "\"call\" must be one with which an assistant reads the vault.",
                ));
            }
        };
        let loaded = context.loaded.clone();
        let id = service.assistants.named(&self.assistant)?.id;
        loaded.check_enabled()?;
        let caller = service
            .assistants
            .caller(context.caller.connection.clone(), &id)?;
        let host = loaded
            .host(&caller.principal, vault_name.as_deref())?
            .clone();
        let vault = host.open_for_reading()?;
        let scope = context.scope.clone();
        let assistant = AdminContext {
            service,
            loaded,
            caller,
            host,
            is_vault_named,
            run: None,
            scope,
            call,
            now,
        };
        let reading = Context::new(&assistant, &vault);
        reading.warn(warning);
        context.deadline().bound(|| reader.reply(&reading))
    }
}
