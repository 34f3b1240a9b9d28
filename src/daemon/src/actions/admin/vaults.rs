//! Setting vaults up, and telling how they are.

use std::path::{Component, Path, PathBuf};

use consent::check_name;
use protocol::calls::{
    AddVault, Adopt, GetRuntimeStatus, GetStatus, Initialize, ListVaults, RemoveVault, Verify,
};
use protocol::{
    Audience, ChangedPart, Error, ErrorKind, Hint, MAIN_VAULT, Result, RuntimeStatus, Signal,
    Status, VaultEntry, Vaults, Verified, limits, text,
};
use search::erase_cache;
use storage::make_private_folder;

use crate::command::{Action, Admin, Admitted};
use crate::host::VaultHost;
use crate::marking;
use crate::named_vaults::NamedVault;
use crate::service::Service;
use crate::settings::LoadedSettings;
use crate::status::{runtime_status, status};
use crate::working_copy::Copies;

pub const STATUS: Action = Action::admin::<GetStatus>(Audience::Models).working_while_off();

impl Admin for GetStatus {
    fn run(&self, admitted: &Admitted) -> Result<Status> {
        Ok(status_of(admitted))
    }
}

fn status_of(admitted: &Admitted) -> Status {
    status(
        admitted.service,
        &admitted.loaded,
        &admitted.caller,
        &admitted.host,
    )
}

pub const RUNTIME_STATUS: Action = Action::admin::<GetRuntimeStatus>(Audience::User);

impl Admin for GetRuntimeStatus {
    fn run(&self, admitted: &Admitted) -> Result<RuntimeStatus> {
        Ok(runtime_status(
            admitted.service,
            &admitted.loaded,
            &admitted.caller,
            &admitted.host,
        ))
    }
}

pub const INITIALIZE: Action = Action::admin::<Initialize>(Audience::Programs);

impl Admin for Initialize {
    fn run(&self, admitted: &Admitted) -> Result<Status> {
        let is_user = admitted.caller.principal.is_user();
        marking::initialize(admitted.service, &admitted.host, is_user)?;
        admitted.loaded.start();
        Ok(status_of(admitted))
    }
}

pub const ADOPT: Action = Action::admin::<Adopt>(Audience::User);

impl Admin for Adopt {
    fn run(&self, admitted: &Admitted) -> Result<Status> {
        admitted.loaded.check_config()?;
        marking::adopt(admitted.service, &admitted.host)?;
        admitted.loaded.start();
        Ok(status_of(admitted))
    }
}

pub const VERIFY: Action = Action::admin::<Verify>(Audience::Programs);

impl Admin for Verify {
    fn run(&self, admitted: &Admitted) -> Result<Verified> {
        let writer = admitted.host.writer_in_turn()?;
        let _writing = writer.lock()?;
        admitted.host.source.open()?.verify()
    }
}

pub const VAULTS: Action = Action::admin::<ListVaults>(Audience::User);

impl Admin for ListVaults {
    fn run(&self, admitted: &Admitted) -> Result<Vaults> {
        Ok(all_vaults(&admitted.loaded))
    }
}

fn all_vaults(loaded: &LoadedSettings) -> Vaults {
    Vaults {
        vaults: loaded.hosts().map(|host| host.entry()).collect(),
    }
}

pub const ADD_VAULT: Action = Action::admin::<AddVault>(Audience::User).logging(&["name"]);

impl Admin for AddVault {
    fn run(&self, admitted: &Admitted) -> Result<VaultEntry> {
        let service = admitted.service;
        let name = &self.name;
        check_name(name, "a vault")?;
        let path = absolute_path(service, &self.path)?;
        service.check_vaults_can_be_read()?;
        check_can_be_added(&service.loaded(), name, &path)?;

        // Marking may hang on the new vault's disk, so the settings are locked only afterwards.
        make_private_folder(&service.hosting.lock_folder(name))
            .map_err(|cause| Error::io("make the vault's lock", cause))?;
        let host = service.hosting.host(name, &path);
        if self.adopt {
            marking::adopt(service, &host)?;
        } else {
            marking::initialize(service, &host, true)?;
        }
        host.source.open()?;

        disk::begin_change()?;
        service.update_vaults(|loaded, vaults| {
            check_can_be_added(loaded, name, &path)?;
            vaults.push(NamedVault {
                name: name.clone(),
                path: path.clone(),
            });
            Ok(())
        })?;
        Ok(host.entry())
    }
}

fn absolute_path(service: &Service, spelled: &str) -> Result<PathBuf> {
    if let Some(path) = service.hosting.places.expand(spelled)
        && path.is_absolute()
        && !path.components().any(|part| part == Component::ParentDir)
        && !spelled.contains('\0')
    {
        return Ok(path);
    }
    Err(Error::invalid(
        "\"path\" must start with / or ~/, and have no .. in it.",
    ))
}

fn check_can_be_added(loaded: &LoadedSettings, name: &str, path: &Path) -> Result<()> {
    let folded = text::fold_name(name);
    let twin = loaded
        .hosts()
        .find(|other| text::fold_name(&other.name) == folded);
    if let Some(twin) = twin {
        let why = format!("there is a vault \"{}\".", twin.name);
        return Err(ErrorKind::Exists.because(why).hint(Hint::ChooseAnotherName));
    }
    // The first host is `main`, which doesn't count.
    let named = loaded.hosts().skip(1).count();
    if named >= limits::VAULTS {
        return Err(ErrorKind::TooLarge
            .because(format!("there are {named} vaults."))
            .hint(Hint::RemoveOne));
    }
    loaded.check_apart(name, path)
}

pub const REMOVE_VAULT: Action = Action::admin::<RemoveVault>(Audience::User).logging(&["name"]);

impl Admin for RemoveVault {
    fn run(&self, admitted: &Admitted) -> Result<Vaults> {
        let service = admitted.service;
        let name = &self.name;
        if name == MAIN_VAULT {
            return Err(Error::invalid("main can't be removed.").hint(Hint::ChangeMainVault));
        }
        let host = admitted
            .loaded
            .host(&admitted.caller.principal, Some(name))?;

        // Grants and shares go first, so that after a failure no later vault of this name inherits
        // them.
        service.grants.remove(|grant| {
            grant
                .vault
                .as_ref()
                .is_some_and(|vault| vault.name == *name)
        })?;
        service.assistants.update_each(|mut profile| {
            profile.vaults.retain(|vault| vault != name);
            profile.shares.remove(name);
            profile
        })?;
        service.update_vaults(|_, vaults| {
            vaults.retain(|vault| vault.name != *name);
            Ok(())
        })?;
        service.signal(Signal::ToolDefinitionChanged);
        service.changed(ChangedPart::Assistants);
        service.changed(ChangedPart::Grants);

        forget_contents(service, host)?;
        Ok(all_vaults(&service.loaded()))
    }
}

/// Deletes what the daemon has kept of a removed vault's notes.
fn forget_contents(service: &Service, host: &VaultHost) -> Result<()> {
    let ids = service.hosting.known_vaults.ids_at(host.source.location());
    for id in &ids {
        service.given.forget_vault(id);
        Copies::in_folder(&service.hosting.places.state).remove_of_vault(id)?;
    }
    let cache = &service.hosting.places.cache;
    erase_cache(host.started_index(), cache, &ids).map_err(|cause| {
        let attempt = format!("delete the removed vault's index in {}", cache.display());
        Error::io(attempt, cause)
    })
}
