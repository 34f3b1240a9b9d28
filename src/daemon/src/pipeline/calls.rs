//! `ObsidianAction` and `ControlAction`: parsing a call once, and sending it down its road.

use std::sync::Arc;

use consent::{CallId, Connection};
use jiff::tz::TimeZone;
use protocol::{ActionEffect, Result, VaultPath, read_object};
use serde_json::{Value, json};

use super::admit::{Call, admit};
use super::serve::{Begun, Progress, Yields, assistant, once, serve};
use super::session::user;
use super::{change, read};
use crate::actions;
use crate::arguments::Arguments;
use crate::assistants::Caller;
use crate::audit::Record;
use crate::command::add_warnings;
use crate::reply_size::ReplySize;
use crate::service::Service;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interface {
    /// The connection's assistant calls.
    Session,
    /// The user calls.
    Control,
}

pub async fn act(
    service: &Arc<Service>,
    connection: Arc<Connection>,
    interface: Interface,
    json: String,
) -> Result<String> {
    serve(service, connection.clone(), move |service, record| {
        let caller = match interface {
            Interface::Session => assistant(service, connection, record),
            Interface::Control => user(service, connection, record),
        };
        let bytes = json.len();
        let arguments = read_arguments(service, json, record);
        let caller = caller?;
        let arguments = arguments?;
        record.track(&caller.recent);
        let wait_ms = arguments.wait_ms;
        let changes_vault = arguments.changes_vault();
        let call = Arc::new(parse(arguments, &caller, record, bytes));
        let named_host = service
            .loaded()
            .host(&caller.principal, call.vault.as_deref())
            .map(|host| host.name.clone());
        record.entry.vault = named_host.unwrap_or_default();
        // Its request id names the call to withdraw.
        if call.spec.name == "cancel" {
            return administer(service, &call, caller, record).map(Begun::Done);
        }
        let is_read = !changes_vault && call.spec.effect != ActionEffect::Administers;
        let yields = if is_read {
            read::when_collected(call.clone())
        } else {
            Yields::Reply
        };
        once(
            service,
            (&call.id, wait_ms),
            yields,
            record,
            |record| match (changes_vault, is_read) {
                (true, _) => change::change_or_ask(service, &call, caller, record),
                (_, true) => read::read_or_ask(service, &call, caller, record),
                _ => administer(service, &call, caller, record).map(Progress::Done),
            },
        )
    })
    .await
}

fn read_arguments(service: &Service, json: String, record: &mut Record) -> Result<Arguments> {
    (record.entry.action, record.entry.bytes) = ("unknown".to_owned(), json.len() as u64);
    let object = read_object(&json)?;
    drop(json);
    if let Some(action) = object
        .get("action")
        .and_then(Value::as_str)
        .and_then(|name| service.catalog.get(name))
    {
        record.entry.action = action.spec.name.to_owned();
    }
    Arguments::new(service.catalog, object).inspect(|arguments| record.describe(arguments))
}

fn parse(arguments: Arguments, caller: &Caller, record: &Record, bytes: usize) -> Call {
    let Arguments {
        action,
        fields,
        foreign,
        run,
        vault,
        request_id,
        ..
    } = &arguments;
    let connection = caller.connection.clone();
    let assistant = caller.principal.id.clone();
    let text = |field: &str| fields.get(field).and_then(Value::as_str);
    let whole = json!([action.spec.name, vault, fields, foreign]);
    let offset = fields
        .get("offset")
        .and_then(Value::as_u64)
        .unwrap_or_default();
    let most_bytes = arguments.reply_bytes.filter(|bytes| *bytes > 0);
    Call {
        id: CallId::new(
            connection,
            assistant,
            (run.as_deref(), request_id.as_deref()),
            whole,
        ),
        spec: action.spec,
        vault: vault.clone(),
        target_run: text("run").map(str::to_owned),
        path: text("path")
            .and_then(|path| VaultPath::parse(path).ok())
            .filter(|path| !path.is_root()),
        warning: arguments.warning(),
        reply_size: most_bytes.map(|most_bytes| ReplySize { most_bytes, offset }),
        at: record.entry.time.to_zoned_datetime(TimeZone::system()),
        bytes,
        command: actions::parse(arguments),
    }
}

fn administer(
    service: &Service,
    call: &Call,
    caller: Caller,
    record: &mut Record,
) -> Result<Value> {
    let admitted = admit(service, call, caller)?;
    record.entry.vault.clone_from(&admitted.host.name);
    let mut reply = call.admin()?.reply(&admitted)?;
    add_warnings(&mut reply, Vec::from_iter(call.warning.clone()));
    record.entry.decision = if admitted.caller.principal.is_user() {
        "user"
    } else {
        "default"
    }
    .to_owned();
    Ok(reply)
}
