//! `status` and `GetRuntimeStatus`. They never fail, and create nothing in the vault.

use consent::{Origin, Policy, Principal, VaultKey};
use protocol::{
    ActionEffect, Error, ErrorKind, IndexProgress, Remedy, RuntimeStatus, Settings, Status,
    json_chars, keep_within, limits,
};
use vault::marker;

use crate::assistants::Caller;
use crate::host::VaultHost;
use crate::service::Service;
use crate::settings::LoadedSettings;

const PERMISSIVE: &str = "These settings are permissive: the web and writing are both auto-approved, \
    so a page that the assistant reads can steer what it writes.";
const LARGE_CHECKPOINTS: &str = "The checkpoints for undo take over 1 GiB. Under a cap, the oldest runs are dropped \
    before their 30 days are over.";
const OVER_THE_CAP: &str = "The checkpoints for undo take more than obsidianCheckpointCapMiB allows, \
    since open runs and the run of each vault's latest change are always kept.";
const NO_CHANGES: &str = "every change is refused, since none could be undone: the daemon";
const NO_ROOM: &str = "changes may be refused: the daemon";
/// Kept free for the reply's other warnings and `replayed`.
const SPARE_CHARS: usize = 1_000;

pub fn runtime_status(
    service: &Service,
    loaded: &LoadedSettings,
    caller: &Caller,
    host: &VaultHost,
) -> RuntimeStatus {
    let (obsidian, index) = status_and_progress(service, loaded, caller, host);
    let id = &caller.principal.id;
    let open_requests = service
        .broker
        .requests()
        .iter()
        .filter(|it| !id.is_named() || it.call.assistant == *id)
        .count();
    RuntimeStatus {
        obsidian,
        index,
        open_requests,
        ..empty_runtime_status()
    }
}

/// For a caller that can do nothing.
pub fn refused_runtime_status(loaded: &LoadedSettings, error: Error) -> RuntimeStatus {
    let obsidian = Status {
        enabled: loaded.settings().enabled,
        today: today(),
        error: Some(error.message),
        ..Status::default()
    };
    RuntimeStatus {
        obsidian,
        ..empty_runtime_status()
    }
}

pub fn status(
    service: &Service,
    loaded: &LoadedSettings,
    caller: &Caller,
    host: &VaultHost,
) -> Status {
    status_and_progress(service, loaded, caller, host).0
}

fn status_and_progress(
    service: &Service,
    loaded: &LoadedSettings,
    caller: &Caller,
    host: &VaultHost,
) -> (Status, IndexProgress) {
    let settings = loaded.settings();
    let principal = &caller.principal;
    let vault = host.open_if_answering();
    let index = (settings.enabled && vault.is_ok()).then(|| {
        host.index()
            .state(caller.shares.in_vault(&host.name).as_ref())
    });
    let failure = vault
        .as_ref()
        .err()
        .filter(|error| settings.enabled || error.kind != ErrorKind::NotInitialized);
    let mut status = Status {
        enabled: settings.enabled,
        memory_enabled: principal.has_memory(settings),
        vault_path: host.source.location().display().to_string(),
        initialized: vault
            .as_ref()
            .err()
            .is_none_or(|error| is_marked(service, host, error)),
        accessible: vault.is_ok(),
        mode: if principal.is_user() {
            settings.mode
        } else {
            principal.mode(settings)
        },
        index_ready: index.as_ref().is_some_and(|index| index.progress.ready),
        search_by: index
            .as_ref()
            .map_or("words", |index| &index.search_by)
            .to_owned(),
        today: today(),
        assistant: principal.name().to_owned(),
        vaults: loaded
            .hosts_of(principal)
            .iter()
            .map(|host| host.name.clone())
            .collect(),
        warnings: Vec::new(),
        error: loaded
            .config
            .error
            .as_ref()
            .or(failure)
            .map(|error| error.message.clone()),
    };
    let mut warnings =
        Vec::from_iter(is_permissive(service, loaded, principal).then(|| PERMISSIVE.to_owned()));
    warnings.extend(
        vault
            .iter()
            .flat_map(|vault| vault.warnings())
            .chain(&loaded.config.warnings)
            .cloned(),
    );
    warnings.extend(settings.unknown_names(|name| service.catalog.get(name).is_some()));
    warnings.extend(
        service
            .grants
            .warning()
            .into_iter()
            .chain(service.auditor.warning()),
    );
    warnings.extend(checkpoint_warning(service, settings));
    match service.hosting.checkpoints.warnings() {
        Ok(of_damage) => warnings.extend(of_damage),
        Err(error) if settings.enabled => {
            _ = status
                .error
                .get_or_insert(format!("{NO_CHANGES} {}", error.message))
        }
        Err(_) => {}
    }
    if settings.enabled
        && let Some(error) = service.hosting.checkpoints.shortage()
    {
        status
            .error
            .get_or_insert(format!("{NO_ROOM} {}", error.message));
    }
    let concerns =
        |assistant: &consent::AssistantId| principal.is_user() || *assistant == principal.id;
    let is_waiting = || {
        service
            .broker
            .requests()
            .iter()
            .any(|request| concerns(&request.call.assistant))
    };
    warnings.extend(service.unannounced().filter(|_| is_waiting()));
    if principal.is_user() {
        warnings.extend(users_warnings(service, loaded, host));
        warnings.extend(vault.iter().flat_map(|vault| vault.mistake_warnings()));
    }
    warnings.extend(index.iter().flat_map(|index| &index.warnings).cloned());
    keep_within(
        &mut warnings,
        limits::REPLY_CHARS.saturating_sub(json_chars(&status) + SPARE_CHARS),
    );
    status.warnings = warnings;
    (
        status,
        index.map(|index| index.progress).unwrap_or_default(),
    )
}

/// Of a vault that could not be opened. What was last known stands in while its disk is silent.
fn is_marked(service: &Service, host: &VaultHost, error: &Error) -> bool {
    if error.kind == ErrorKind::Busy {
        return service
            .hosting
            .known_vaults
            .held_a_vault(host.source.location());
    }
    host.source
        .open_root()
        .and_then(|root| marker::read(&root))
        .is_ok()
}

/// It gives no size, by which an assistant could follow the changes of others.
fn checkpoint_warning(service: &Service, settings: &Settings) -> Option<String> {
    let cap = settings.checkpoint_cap();
    (service.hosting.checkpoints.bytes() > cap.unwrap_or(limits::QUIET_CHECKPOINT_BYTES)).then(
        || {
            if cap.is_some() {
                OVER_THE_CAP.to_owned()
            } else {
                format!("{LARGE_CHECKPOINTS} {}", Remedy::CapCheckpoints)
            }
        },
    )
}

/// They would tell an assistant of what it can't reach.
fn users_warnings(service: &Service, loaded: &LoadedSettings, host: &VaultHost) -> Vec<String> {
    let errors = [
        loaded.vaults_error.clone(),
        loaded.check_apart(&host.name, host.source.location()).err(),
    ];
    let profiles = service
        .assistants
        .list()
        .into_iter()
        .flat_map(|list| list.assistants)
        .filter_map(|it| it.error);
    errors
        .into_iter()
        .flatten()
        .map(|error| error.message)
        .chain(profiles)
        .collect()
}

/// The user is told of `default`, which alone the settings serve.
fn is_permissive(service: &Service, loaded: &LoadedSettings, principal: &Principal) -> bool {
    let default = principal
        .is_user()
        .then(|| service.assistants.named(protocol::DEFAULT_ASSISTANT).ok())
        .flatten();
    let principal = default.as_ref().unwrap_or(principal);
    let settings = loaded.settings();
    let main = VaultKey {
        name: loaded.main.name.clone(),
        identity: String::new(),
    };
    let policy = Policy {
        settings,
        principal,
        grants: &[],
        origin: Origin {
            run: None,
            connection: "",
            vault: Some(&main),
        },
    };
    let writes = |effect| {
        matches!(
            effect,
            ActionEffect::EditsNote | ActionEffect::Changes | ActionEffect::ReadsOrChanges
        )
    };
    let actions = service
        .catalog
        .all()
        .map(|it| it.spec)
        .filter(|it| writes(it.effect) && it.is_open_to(principal, settings));
    !principal.is_user() && policy.is_permissive(actions.map(|spec| spec.name))
}

fn empty_runtime_status() -> RuntimeStatus {
    RuntimeStatus {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        ..RuntimeStatus::default()
    }
}

fn today() -> String {
    jiff::ZonedDateTime::now().date().to_string()
}
