//! Who a call comes from, and the Session interface's other methods.

use std::sync::Arc;

use consent::Connection;
use protocol::{Result, RuntimeStatus, ToolDefinition, parse_object};
use serde_json::{Value, json};

use super::serve::{Begun, assistant, serve};
use crate::assistants::{Caller, Identity};
use crate::audit::Record;
use crate::service::Service;
use crate::{status, tool};

pub async fn identify(
    service: &Arc<Service>,
    connection: Arc<Connection>,
    json: String,
) -> Result<String> {
    serve(service, connection.clone(), move |service, record| {
        record.entry.action = "identify".to_owned();
        record.entry.assistant = service
            .assistants
            .id_of(&connection)
            .map(|id| id.name)
            .unwrap_or_default();
        let identity: Identity = parse_object(&json)?;
        record.entry.subject.clone_from(&identity.assistant);
        service.assistants.identify(&connection, &identity)?;
        let principal = assistant(service, connection, record)?.principal;
        let vaults: Vec<String> = service
            .loaded()
            .hosts_of(&principal)
            .iter()
            .map(|host| host.name.clone())
            .collect();
        Ok(Begun::Done(
            json!({"assistant": principal.name(), "vaults": vaults}),
        ))
    })
    .await
}

pub async fn reload_settings(service: &Arc<Service>, connection: Arc<Connection>) -> Result<()> {
    let served = serve(service, connection.clone(), move |service, record| {
        record.entry.action = "reload_settings".to_owned();
        record.entry.assistant = service
            .assistants
            .id_of(&connection)
            .map(|id| id.name)
            .unwrap_or_default();
        service.reload_settings().map(|()| Begun::Done(Value::Null))
    });
    served.await.map(drop)
}

/// The user, whom a call on Control or Approvals must come from. A refusal is logged under the
/// assistant that tried.
pub fn user(service: &Service, connection: Arc<Connection>, record: &mut Record) -> Result<Caller> {
    if let Err(refusal) = service.assistants.check_user(&connection) {
        record.entry.assistant = service
            .assistants
            .id_of(&connection)
            .map(|id| id.name)
            .unwrap_or_default();
        return Err(refusal);
    }
    Ok(Caller::user(connection))
}

pub fn runtime_status(service: &Service, connection: Arc<Connection>) -> RuntimeStatus {
    let loaded = service.loaded();
    let status = caller(service, connection).and_then(|caller| {
        Ok(status::runtime_status(
            service,
            &loaded,
            &caller,
            loaded.host(&caller.principal, None)?,
        ))
    });
    status.unwrap_or_else(|error| status::refused_runtime_status(&loaded, error))
}

/// A caller that can do nothing has no tool.
pub fn tool_definition(service: &Service, connection: Arc<Connection>) -> ToolDefinition {
    let definition = |caller: Caller| {
        tool::tool_definition(service.catalog, &service.loaded(), &caller.principal)
    };
    caller(service, connection)
        .map(definition)
        .unwrap_or_default()
}

fn caller(service: &Service, connection: Arc<Connection>) -> Result<Caller> {
    let id = service.assistants.id_of(&connection)?;
    service.assistants.caller(connection, &id)
}
