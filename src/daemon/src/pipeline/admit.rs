//! Whether a call may be made at all, in which vault, and under which limits.

use std::sync::Arc;

use consent::{CallId, Grant, Origin, Policy, Run, Scope, VaultKey};
use jiff::ZonedDateTime;
use protocol::{Audience, Error, ErrorKind, Result, VaultPath};

use crate::assistants::Caller;
use crate::catalog::Spec;
use crate::command::{
    AdminContext, AnyAdmin, AnyPlanner, AnyReader, Command, Context, with_near_names,
};
use crate::host::VaultHost;
use crate::reply_size::ReplySize;
use crate::service::Service;
use crate::settings::LoadedSettings;

/// A call to `ObsidianAction` or `ControlAction`.
pub struct Call {
    pub id: CallId,
    pub spec: Spec,
    /// What is wrong with the arguments is told only to a call that could otherwise go ahead.
    pub command: Result<Command>,
    pub vault: Option<String>,
    /// The run that it names as its target.
    pub target_run: Option<String>,
    pub path: Option<VaultPath>,
    /// Of fields that it ignores.
    pub warning: Option<String>,
    pub reply_size: Option<ReplySize>,
    pub at: ZonedDateTime,
    /// The size of its JSON.
    pub bytes: usize,
}

impl Call {
    pub fn reader(&self) -> Result<&dyn AnyReader> {
        if let Ok(Command::Read(reader)) = &self.command {
            Ok(&**reader)
        } else {
            Err(self.refusal())
        }
    }

    pub fn planner(&self) -> Result<&dyn AnyPlanner> {
        if let Ok(Command::Change(planner)) = &self.command {
            Ok(&**planner)
        } else {
            Err(self.refusal())
        }
    }

    pub fn admin(&self) -> Result<&dyn AnyAdmin> {
        if let Ok(Command::Admin(admin)) = &self.command {
            Ok(&**admin)
        } else {
            Err(self.refusal())
        }
    }

    fn refusal(&self) -> Error {
        let of_another_kind =
            || Error::invalid(format!("{} can't be used in this way.", self.spec.name));
        self.command
            .as_ref()
            .err()
            .cloned()
            .unwrap_or_else(of_another_kind)
    }
}

pub fn admit<'a>(service: &'a Service, call: &'a Call, caller: Caller) -> Result<AdminContext<'a>> {
    let loaded = service.loaded();
    let Spec { name, audience, .. } = call.spec;
    let principal = &caller.principal;
    if audience == Audience::User && !principal.is_user() {
        return Err(ErrorKind::Forbidden
            .because(format!("{name} is for the user alone. Ask them to do it.")));
    }
    if name != "status" && audience != Audience::User {
        loaded.check_enabled()?;
    }
    let run = call
        .id
        .run()
        .map(|id| service.broker.act_in(id, &principal.id))
        .transpose()?;
    let host = host_of(service, &loaded, call, &caller, run.as_ref())?;
    let scope = if principal.is_user() {
        Scope::default()
    } else {
        scope_of(run.as_ref(), &caller, &loaded)
    };
    let admitted = AdminContext {
        service,
        loaded,
        caller,
        host,
        is_vault_named: call.vault.is_some(),
        run,
        scope,
        call: &call.id,
        now: &call.at,
    };
    admitted.check_open(&call.spec).map(|()| admitted)
}

/// Under the profile and settings as they are now, after the user has answered.
pub fn admit_again<'a>(service: &'a Service, call: &'a Call) -> Result<AdminContext<'a>> {
    admit(
        service,
        call,
        service
            .assistants
            .caller(call.id.connection.clone(), &call.id.assistant)?,
    )
}

pub fn scope_of(run: Option<&Run>, caller: &Caller, loaded: &LoadedSettings) -> Scope {
    run.map(|run| run.scope.clone())
        .unwrap_or_default()
        .narrowed_to(caller.principal.mode(loaded.settings()))
}

/// A call that names no vault goes to that of its run.
fn host_of(
    service: &Service,
    loaded: &LoadedSettings,
    call: &Call,
    caller: &Caller,
    run: Option<&Run>,
) -> Result<Arc<VaultHost>> {
    let principal = &caller.principal;
    let of_target = || {
        let id = call.target_run.as_deref()?;
        let open = service
            .broker
            .open_run(id)
            .map(|run| (run.assistant, run.vault));
        let stored = || {
            service
                .hosting
                .checkpoints
                .run(id)
                .ok()?
                .map(|run| (run.assistant, run.vault_name))
        };
        let (owner, vault) = open.or_else(stored)?;
        (principal.id.reaches_run_of(&owner) && loaded.host(principal, Some(&vault)).is_ok())
            .then_some(vault)
    };
    let name = call
        .vault
        .clone()
        .or_else(|| run.map(|run| run.vault.clone()))
        .or_else(of_target);
    let host = loaded.host(principal, name.as_deref())?;
    match run.filter(|run| run.vault != host.name) {
        Some(_) => Err(Error::no_such_run()),
        None => Ok(host.clone()),
    }
}

pub fn policy<'a>(
    admitted: &'a AdminContext,
    vault: &'a VaultKey,
    grants: &'a [Grant],
) -> Policy<'a> {
    let origin = Origin {
        run: admitted.call.run(),
        connection: &admitted.call.connection.name,
        vault: Some(vault),
    };
    Policy {
        settings: admitted.loaded.settings(),
        principal: &admitted.caller.principal,
        grants,
        origin,
    }
}

/// A call fails before it asks, so its error must not be a way to read without consent.
pub fn as_told(error: Error, context: &Context) -> Error {
    if context.reads_freely() {
        with_near_names(error, context)
    } else {
        error.without_excerpts()
    }
}
