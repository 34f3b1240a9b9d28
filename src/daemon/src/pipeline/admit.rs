//! Whether a call may be made at all, in which vault, and under which limits.

use std::sync::Arc;

use consent::{AssistantId, Grant, Origin, Policy, Principal, Run, Scope, VaultKey};
use protocol::{Audience, Error, ErrorKind, Hint, Mode, Result};

use super::call::Call;
use crate::assistants::Caller;
use crate::catalog::Spec;
use crate::command::Admitted;
use crate::host::VaultHost;
use crate::service::Service;
use crate::settings::LoadedSettings;

pub fn admit<'a>(service: &'a Service, call: &'a Call, caller: Caller) -> Result<Admitted<'a>> {
    let loaded = service.loaded();
    let spec = &call.spec;
    let principal = &caller.principal;
    check_not_stopped(service, spec, &principal.id)?;
    let is_for_the_user = spec.audience == Audience::User;
    if is_for_the_user && !principal.is_user() {
        let fact = format!("{} is for the user alone.", spec.name);
        return Err(ErrorKind::Forbidden.because(fact).hint(Hint::AskUserToDoIt));
    }
    if !is_for_the_user && !spec.works_while_off {
        loaded.check_enabled()?;
    }
    let run = match call.id.run() {
        Some(id) => Some(service.broker.act_in(id, &principal.id)?),
        None => None,
    };
    let host = host_of(service, &loaded, call, principal, run.as_ref())?;
    let mut scope = scope_of(run.as_ref(), principal, &loaded);
    if call.is_preview {
        // A preview is a read, which every mode allows.
        scope.mode = Mode::Agent;
    }
    let admitted = Admitted {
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
    admitted.check_open(spec)?;
    Ok(admitted)
}

/// Admits a call under the profile and the settings as they are now, which may be long after the
/// call came.
pub fn admit_anew<'a>(service: &'a Service, call: &'a Call) -> Result<Admitted<'a>> {
    admit(service, call, service.assistants.caller_of(&call.id)?)
}

/// A stopped assistant can still ask for the status, as it can while the tool is off.
pub fn check_not_stopped(service: &Service, spec: &Spec, assistant: &AssistantId) -> Result<()> {
    if spec.works_while_off {
        return Ok(());
    }
    service.assistants.stops.check(assistant)
}

/// Neither a mode nor a run limits the user.
pub fn scope_of(run: Option<&Run>, principal: &Principal, loaded: &LoadedSettings) -> Scope {
    if principal.is_user() {
        return Scope::default();
    }
    let of_run = run.map(|run| run.scope.clone()).unwrap_or_default();
    of_run.narrowed_to(principal.mode(loaded.settings()))
}

pub fn policy<'a>(admitted: &'a Admitted, vault: &'a VaultKey, grants: &'a [Grant]) -> Policy<'a> {
    Policy {
        settings: admitted.loaded.settings(),
        principal: &admitted.caller.principal,
        grants,
        origin: Origin {
            run: admitted.call.run(),
            connection: &admitted.call.connection.name,
            vault: Some(vault),
        },
    }
}

/// A call that names no vault goes to the vault of its run, or of the run that is its target.
fn host_of(
    service: &Service,
    loaded: &LoadedSettings,
    call: &Call,
    principal: &Principal,
    run: Option<&Run>,
) -> Result<Arc<VaultHost>> {
    let name = match (&call.vault, run, &call.target_run) {
        (Some(named), _, _) => Some(named.clone()),
        (None, Some(run), _) => Some(run.vault.clone()),
        (None, None, Some(target)) => vault_of_run(service, target, principal)
            .filter(|vault| loaded.host(principal, Some(vault)).is_ok()),
        (None, None, None) => None,
    };
    let host = loaded.host(principal, name.as_deref())?;
    if run.is_some_and(|run| run.vault != host.name) {
        return Err(Error::no_such_run());
    }
    Ok(host.clone())
}

/// The run may have ended. Another assistant's run is as if it didn't exist.
fn vault_of_run(service: &Service, id: &str, principal: &Principal) -> Option<String> {
    let (owner, vault) = match service.broker.open_run(id) {
        Some(open) => (open.assistant, open.vault),
        None => {
            let stored = service.hosting.checkpoints.run(id).ok()??;
            (stored.assistant, stored.vault_name)
        }
    };
    principal.id.reaches_run_of(&owner).then_some(vault)
}
