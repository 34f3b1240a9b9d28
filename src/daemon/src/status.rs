//! `status` and `GetRuntimeStatus`. They never fail, and create nothing in the vault.

use consent::Principal;
use protocol::calls::{Call, Read};
use protocol::{
    ActionEffect, Addressee, Error, ErrorKind, Hint, IndexProgress, Notice, Result, Room,
    RuntimeStatus, Settings, Status, json_chars, limits,
};
use vault::{Vault, marker};

use crate::active_note::active_note;
use crate::assistants::Caller;
use crate::host::VaultHost;
use crate::service::Service;
use crate::settings::LoadedSettings;

const PERMISSIVE: &str = "These settings are permissive: the web and writing are both \
    auto-approved, so a page that the assistant reads can steer what it writes.";
const LARGE_CHECKPOINTS: &str = "The checkpoints for undo take over 1 GiB. Under a cap, the oldest \
    runs are dropped before their 30 days are over.";
const OVER_THE_CAP: &str = "The checkpoints for undo take more than obsidianCheckpointCapMiB \
    allows, since open runs and the run of each vault's latest change are always kept.";
const NO_CHANGES: &str = "every change is refused, since none could be undone";
const NO_ROOM: &str = "changes may be refused";
/// Kept free for the reply's other warnings and `replayed`.
const SPARE_CHARS: usize = 1_000;

pub fn runtime_status(
    service: &Service,
    loaded: &LoadedSettings,
    caller: &Caller,
    host: &VaultHost,
) -> RuntimeStatus {
    let mut status = status_and_progress(service, loaded, caller, host);
    let own = &caller.principal.id;
    let mut requests = service.broker.requests();
    if own.is_named() {
        requests.retain(|request| request.call.assistant == *own);
    }
    status.open_requests = requests.len();
    status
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
    status_and_progress(service, loaded, caller, host).obsidian
}

/// It leaves `open_requests` at 0.
fn status_and_progress(
    service: &Service,
    loaded: &LoadedSettings,
    caller: &Caller,
    host: &VaultHost,
) -> RuntimeStatus {
    let settings = loaded.settings();
    let principal = &caller.principal;
    let vault = host.open_if_answering();
    let mut index = None;
    if settings.enabled && vault.is_ok() {
        let share = caller.shares.in_vault(&host.name);
        index = Some(host.index().state(share.as_ref()));
    }
    let hosts = loaded.hosts_of(principal);
    let mut status = Status {
        enabled: settings.enabled,
        memory_enabled: principal.has_memory(settings),
        vault_path: host.source.location().display().to_string(),
        initialized: match &vault {
            Ok(_) => true,
            Err(error) => is_marked(service, host, error),
        },
        accessible: vault.is_ok(),
        mode: if principal.is_user() {
            settings.mode
        } else {
            principal.mode(settings)
        },
        index_ready: index.as_ref().is_some_and(|index| index.progress.ready),
        search_by: match &index {
            Some(index) => index.search_by.to_string(),
            None => "words".to_owned(),
        },
        today: today(),
        assistant: principal.name().to_owned(),
        vaults: hosts.iter().map(|host| host.name.clone()).collect(),
        stopped: stopped(service, principal),
        ..Status::default()
    };
    let may_read = settings.enabled
        && !settings.ask_for_reads
        && principal.has_action(Read::NAME, settings)
        && status.stopped.is_empty();
    if let Ok(vault) = &vault
        && (may_read || principal.is_user())
    {
        status.active_note = active_note(&vault.view(caller.shares.in_vault(&host.name)));
    }
    let mut problem = failure(loaded, &vault);
    status.error = problem.as_ref().map(|error| error.message.clone());

    let permissive = is_permissive(service, loaded, principal);
    let mut plain_warnings = Vec::new();
    if permissive {
        plain_warnings.push(PERMISSIVE.to_owned());
    }
    if let Ok(vault) = &vault {
        plain_warnings.extend(vault.view_beyond_profiles().warnings().iter().cloned());
    }
    plain_warnings.extend(daemons_warnings(service, loaded));
    let mut notices: Vec<Notice> = plain_warnings.into_iter().map(Notice::from).collect();
    notices.extend(checkpoint_warning(service, settings));

    let checkpoints = &service.hosting.checkpoints;
    let checkpoint_failure = match checkpoints.warnings() {
        Ok(of_damage) => {
            notices.extend(of_damage.into_iter().map(Notice::from));
            checkpoints.shortage().map(|error| (NO_ROOM, error))
        }
        Err(error) => Some((NO_CHANGES, error)),
    };
    if settings.enabled
        && problem.is_none()
        && let Some((effect, error)) = checkpoint_failure
    {
        status.error = Some(format!("{effect}: the daemon {}", error.message));
        problem = Some(error.at(effect));
    }

    if has_open_requests(service, principal) {
        notices.extend(service.unannounced());
    }
    if principal.is_user() {
        notices.extend(users_warnings(service, loaded, host));
        for mistake in vault.iter().flat_map(|vault| vault.mistake_warnings()) {
            notices.push(Notice::with_hint(mistake, Hint::Diagnose));
        }
    }
    let mut progress = IndexProgress::default();
    if let Some(index) = index {
        notices.extend(index.warnings.into_iter().map(Notice::from));
        notices.extend(index.model_warning);
        progress = index.progress;
    }

    let for_model = |notice: &Notice| notice.worded_for(Addressee::Model);
    let mut warnings = notices.iter().map(for_model).collect();
    let room = limits::REPLY_CHARS.saturating_sub(json_chars(&status) + SPARE_CHARS);
    Room::chars(room).keep_first(&mut warnings);
    status.warnings = warnings;
    if principal.is_user() {
        notices.truncate(status.warnings.len());
        status.notices = notices;
        status.problem = problem;
    }
    RuntimeStatus {
        obsidian: status,
        index: progress,
        permissive,
        ..empty_runtime_status()
    }
}

/// While the tool is off, a vault that isn't set up is no failure.
fn failure(loaded: &LoadedSettings, vault: &Result<Vault>) -> Option<Error> {
    if let Some(error) = &loaded.config.error {
        return Some(error.clone());
    }
    let error = vault.as_ref().err()?;
    if error.kind == ErrorKind::NotInitialized && !loaded.settings().enabled {
        return None;
    }
    Some(error.clone())
}

/// An assistant learns of no other assistant.
fn stopped(service: &Service, principal: &Principal) -> Vec<String> {
    if principal.is_user() {
        service.assistants.stopped()
    } else if service.assistants.stops.is_stopped(principal.name()) {
        vec![principal.name().to_owned()]
    } else {
        Vec::new()
    }
}

/// All open requests concern the user.
fn has_open_requests(service: &Service, principal: &Principal) -> bool {
    let requests = service.broker.requests();
    requests
        .iter()
        .any(|request| principal.is_user() || request.call.assistant == principal.id)
}

fn daemons_warnings(service: &Service, loaded: &LoadedSettings) -> Vec<String> {
    let settings = loaded.settings();
    let mut warnings = loaded.config.warnings.clone();
    warnings.extend(settings.unknown_names(|name| service.catalog.get(name).is_some()));
    warnings.extend(service.grants.warning());
    warnings.extend(service.auditor.warning());
    warnings
}

/// For a vault that could not be opened. What was last known stands in while its disk is silent.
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

/// The warning gives no size, by which an assistant could follow the changes of others.
fn checkpoint_warning(service: &Service, settings: &Settings) -> Option<Notice> {
    let bytes = service.hosting.checkpoints.bytes();
    match settings.checkpoint_cap() {
        Some(cap) if bytes > cap => Some(OVER_THE_CAP.to_owned().into()),
        None if bytes > limits::QUIET_CHECKPOINT_BYTES => {
            Some(Notice::with_hint(LARGE_CHECKPOINTS, Hint::CapCheckpoints))
        }
        _ => None,
    }
}

/// These warnings would tell an assistant of what it can't reach.
fn users_warnings(service: &Service, loaded: &LoadedSettings, host: &VaultHost) -> Vec<Notice> {
    let mut notices = Vec::new();
    if let Some(error) = &loaded.vaults_error {
        notices.push(Notice::from(error));
    }
    if let Err(error) = loaded.check_apart(&host.name, host.source.location()) {
        notices.push(Notice::from(&error));
    }
    if let Ok(list) = service.assistants.list() {
        let errors = list.assistants.into_iter().filter_map(|entry| entry.error);
        notices.extend(errors.map(Notice::from));
    }
    notices
}

/// An assistant is told of itself, and the user of any assistant.
fn is_permissive(service: &Service, loaded: &LoadedSettings, principal: &Principal) -> bool {
    let settings = loaded.settings();
    let assistants = if principal.is_user() {
        service.assistants.profiles.all_readable()
    } else {
        vec![principal.clone()]
    };
    let grants = service.grants.in_force(&loaded.config, &assistants);
    assistants.iter().any(|assistant| {
        let mut changing_actions = Vec::new();
        for action in service.catalog.all() {
            if can_change(action.spec.effect) && action.spec.is_open_to(assistant, settings) {
                changing_actions.push(action.spec.name);
            }
        }
        consent::is_permissive(assistant, settings, &grants, &changing_actions)
    })
}

fn can_change(effect: ActionEffect) -> bool {
    matches!(
        effect,
        ActionEffect::EditsNote | ActionEffect::Changes | ActionEffect::ReadsOrChanges
    )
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
