//! Who a call comes from, and the Session interface's other methods.

use std::sync::Arc;

use consent::Connection;
use protocol::{Result, RuntimeStatus, ToolDefinition, parse_object};
use serde_json::{Value, json};

use super::once::Begun;
use super::serve::serve;
use crate::assistants::{Caller, Identity};
use crate::audit::Record;
use crate::service::Service;
use crate::{status, tool};

/// The assistant that a call on the Session interface comes from.
pub fn assistant(
    service: &Service,
    connection: Arc<Connection>,
    record: &mut Record,
) -> Result<Caller> {
    record.entry.assistant = name_for_log(service, &connection);
    let caller = service.assistants.caller_on(connection)?;
    let last_seen = &service.assistants.last_seen;
    last_seen.set(caller.principal.name(), record.entry.time);
    Ok(caller)
}

/// The user, whom a call on Control or Approvals must come from. A refusal is logged under the
/// assistant that tried.
pub fn user(service: &Service, connection: Arc<Connection>, record: &mut Record) -> Result<Caller> {
    if let Err(refusal) = service.assistants.check_user(&connection) {
        record.entry.assistant = name_for_log(service, &connection);
        return Err(refusal);
    }
    Ok(Caller::user(connection))
}

pub async fn identify(
    service: &Arc<Service>,
    connection: Arc<Connection>,
    json: String,
) -> Result<String> {
    serve(service, connection.clone(), move |service, record| {
        record.entry.action = "identify".to_owned();
        record.entry.assistant = name_for_log(service, &connection);
        let identity: Identity = parse_object(&json)?;
        record.entry.subject.clone_from(&identity.assistant);
        service.assistants.identify(&connection, &identity)?;
        let principal = assistant(service, connection, record)?.principal;
        let loaded = service.loaded();
        let hosts = loaded.hosts_of(&principal);
        let vaults: Vec<&str> = hosts.iter().map(|host| host.name.as_str()).collect();
        let reply = json!({"assistant": principal.name(), "vaults": vaults});
        Ok(Begun::Done(reply))
    })
    .await
}

pub async fn reload_settings(service: &Arc<Service>, connection: Arc<Connection>) -> Result<()> {
    let served = serve(service, connection.clone(), move |service, record| {
        record.entry.action = "reload_settings".to_owned();
        record.entry.assistant = name_for_log(service, &connection);
        service.reload_settings()?;
        Ok(Begun::Done(Value::Null))
    });
    served.await.map(drop)
}

pub fn runtime_status(service: &Service, connection: Arc<Connection>) -> RuntimeStatus {
    let loaded = service.loaded();
    let status = service.assistants.caller_on(connection).and_then(|caller| {
        let host = loaded.host(&caller.principal, None)?;
        Ok(status::runtime_status(service, &loaded, &caller, host))
    });
    status.unwrap_or_else(|error| status::refused_runtime_status(&loaded, error))
}

/// A caller that can do nothing has no tool.
pub fn tool_definition(service: &Service, connection: Arc<Connection>) -> ToolDefinition {
    match service.assistants.caller_on(connection) {
        Ok(caller) => tool::tool_definition(service.catalog, &service.loaded(), &caller.principal),
        Err(_) => ToolDefinition::default(),
    }
}

/// Empty if it can't be told whose connection this is.
fn name_for_log(service: &Service, connection: &Connection) -> String {
    match service.assistants.id_of(connection) {
        Ok(assistant) => assistant.name,
        Err(_) => String::new(),
    }
}
