//! `add_vault`: serves another vault beside `main`.

use std::path::{Component, Path, PathBuf};

use consent::check_name;
use protocol::{Audience, Error, ErrorKind, Result, VaultEntry, limits, text};
use schemars::JsonSchema;
use serde::Deserialize;
use storage::make_private_folder;

use crate::command::{Action, Admin, AdminContext};
use crate::marking;
use crate::named_vaults::NamedVault;
use crate::settings::LoadedSettings;

pub const ACTION: Action = Action::admin::<AddVault>("add_vault", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct AddVault {
    name: String,
    /// Absolute, or from `~`.
    path: String,
    /// Marks a folder that has notes in it.
    #[serde(default)]
    adopt: bool,
}

impl Admin for AddVault {
    type Reply = VaultEntry;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let service = context.service;
        let name = &self.name;
        check_name(name, "a vault")?;
        let is_plain = |path: &PathBuf| {
            path.is_absolute() && !path.components().any(|part| part == Component::ParentDir)
        };
        let path = service
            .hosting
            .places
            .expand(&self.path)
            .filter(|path| is_plain(path) && !self.path.contains('\0'));
        let path = path.ok_or_else(|| {
            Error::invalid("\"path\" must start with / or ~/, and have no .. in it.")
        })?;
        // Marking may hang on the new vault's disk, so the settings are locked only afterwards.
        service.check_vaults_can_be_read()?;
        self.check_fits(&service.loaded(), &path)?;
        make_private_folder(&service.hosting.lock_folder(name))
            .map_err(|cause| Error::io("make the vault's lock", cause))?;
        let host = service.hosting.host(name, &path);
        if self.adopt {
            marking::adopt(service, &host)
        } else {
            marking::initialize(service, &host, true)
        }?;
        host.source.open()?;
        disk::begin_change()?;
        service.update_vaults(|loaded, vaults| {
            self.check_fits(loaded, &path)?;
            vaults.push(NamedVault {
                name: name.clone(),
                path: path.clone(),
            });
            Ok(())
        })?;
        Ok(host.entry())
    }
}

impl AddVault {
    fn check_fits(&self, loaded: &LoadedSettings, path: &Path) -> Result<()> {
        if let Some(twin) = loaded
            .hosts()
            .find(|other| text::fold_name(&other.name) == text::fold_name(&self.name))
        {
            return Err(ErrorKind::Exists.because(format!(
                "there is a vault \"{}\". Choose another name.",
                twin.name
            )));
        }
        let named = loaded.hosts().skip(1).count();
        if named >= limits::VAULTS {
            return Err(
                ErrorKind::TooLarge.because(format!("there are {named} vaults. Remove one."))
            );
        }
        loaded.check_apart(&self.name, path)
    }
}
