//! `ObsidianAction` and `ControlAction`: parsing a call once, and sending it down its road.

use std::sync::Arc;

use consent::Connection;
use protocol::{ActionEffect, Audience, CallKind, Result, read_object};
use serde_json::Value;

use super::admit::{admit, check_not_stopped};
use super::call::Call;
use super::change::change;
use super::once::{Begun, Gives, Progress, once};
use super::read::{read_or_ask, read_when_collected};
use super::serve::serve;
use super::session::{assistant, user};
use super::tasks::choose_run;
use crate::arguments::Arguments;
use crate::assistants::Caller;
use crate::audit::Record;
use crate::command::add_warnings;
use crate::service::Service;
use crate::simple;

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
        // The arguments are read before a caller is refused, so that the log says what it tried.
        let caller = match interface {
            Interface::Session => assistant(service, connection, record),
            Interface::Control => user(service, connection, record),
        };
        let bytes = json.len();
        let arguments = read_arguments(service, json, record);
        let caller = caller?;
        if arguments.is_err() {
            // A stopped assistant is told so, and not how to mend its call.
            service.assistants.stops.check(&caller.principal.id)?;
        }
        let mut arguments = arguments?;
        record.is_spoken |= simple::take_as_simple_undo(&mut arguments, &caller.principal);
        record.track(&caller.recent);
        record.entry.vault = vault_meant(service, &caller, &arguments);
        check_not_stopped(service, &arguments.action.spec, &caller.principal.id)?;

        let run = choose_run(service, &caller, &mut arguments, record)?;
        let call = Arc::new(Call::parse(
            arguments,
            &caller,
            run,
            record.entry.time,
            bytes,
        ));
        if call.spec.targets_request_id {
            // The request id names another call, so this call is no repeat of that one.
            return administer(service, &call, caller, record).map(Begun::Done);
        }
        match record.entry.kind {
            CallKind::Change => {
                if record.is_spoken {
                    // A user who says "undo" again wants one more change taken back.
                    let may_repeat = call.spec.effect != ActionEffect::Undoes;
                    service.broker.begin_job(&call.id, may_repeat);
                }
                service.broker.note_work(&call.id);
                once(service, call.waits_for(Gives::Reply), record, |record| {
                    change(service, &call, None, record)
                })
            }
            CallKind::Read => {
                service.broker.note_work(&call.id);
                let gives = read_when_collected(call.clone());
                once(service, call.waits_for(gives), record, |record| {
                    read_or_ask(service, &call, caller, record)
                })
            }
            CallKind::Outside | CallKind::Other => {
                once(service, call.waits_for(Gives::Reply), record, |record| {
                    administer(service, &call, caller, record).map(Progress::Done)
                })
            }
        }
    })
    .await
}

/// The record learns as much as can be read, also of arguments that are refused.
fn read_arguments(service: &Service, json: String, record: &mut Record) -> Result<Arguments> {
    record.entry.action = "unknown".to_owned();
    record.entry.bytes = json.len() as u64;
    let object = read_object(&json)?;
    drop(json);
    let name = object.get("action").and_then(Value::as_str);
    if let Some(action) = name.and_then(|name| service.catalog.get(name)) {
        record.entry.action = action.spec.name.to_owned();
        record.is_spoken = action.spec.audience == Audience::Simple;
    }
    let arguments = Arguments::new(service.catalog, object)?;
    record.describe(&arguments);
    Ok(arguments)
}

/// For the log of a call that is not admitted. It is empty if the caller has no such vault.
fn vault_meant(service: &Service, caller: &Caller, arguments: &Arguments) -> String {
    let loaded = service.loaded();
    match loaded.host(&caller.principal, arguments.vault.as_deref()) {
        Ok(host) => host.name.clone(),
        Err(_) => String::new(),
    }
}

/// Runs an action that acts on the daemon itself. Such an action never asks.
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
    let is_user = admitted.caller.principal.is_user();
    record.entry.decision = if is_user { "user" } else { "default" }.to_owned();
    Ok(reply)
}
