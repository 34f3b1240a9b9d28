//! The settings in force, and the vaults that they name.

use std::path::Path;
use std::sync::Arc;

use consent::Principal;
use protocol::{Error, ErrorKind, Fact, Hint, MAIN_VAULT, Result, Settings, text};
use storage::Config;

use crate::host::{Hosting, VaultHost};
use crate::named_vaults::{NamedVault, overlap};

/// A call holds on to one of these, so that it sees one set of settings throughout.
pub struct LoadedSettings {
    pub config: Config,
    pub main: Arc<VaultHost>,
    named: Vec<Arc<VaultHost>>,
    /// Why the list of vaults can't be read.
    pub vaults_error: Option<Error>,
}

impl LoadedSettings {
    /// A vault keeps its host from `before`, and so its index, while its folder and the main switch
    /// stay the same.
    pub fn new(
        config: Config,
        named: Result<Vec<NamedVault>>,
        before: Option<&Self>,
        hosting: &Hosting,
    ) -> Self {
        let settings = &config.settings;
        let vaults_error = named.as_ref().err().cloned();
        let mut old_hosts = Vec::new();
        if let Some(before) = before
            && before.settings().enabled == settings.enabled
        {
            old_hosts.extend(before.hosts());
        }
        let host = |name: &str, location: &Path| {
            let kept = old_hosts
                .iter()
                .find(|old| old.name == name && old.source.location() == location);
            let host = match kept {
                Some(kept) => Arc::clone(kept),
                None => Arc::new(hosting.host(name, location)),
            };
            host.apply(settings, &hosting.places);
            host
        };
        let main = host(MAIN_VAULT, &hosting.places.vault(&settings.vault_path));
        let named = named
            .iter()
            .flatten()
            .map(|vault| host(&vault.name, &vault.path))
            .collect();
        Self {
            config,
            main,
            named,
            vaults_error,
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.config.settings
    }

    /// `main` first.
    pub fn hosts(&self) -> impl Iterator<Item = &Arc<VaultHost>> {
        std::iter::once(&self.main).chain(&self.named)
    }

    /// The vaults that the principal can reach. The first is used when a call names none.
    pub fn hosts_of(&self, principal: &Principal) -> Vec<&Arc<VaultHost>> {
        let named = |name: &String| self.hosts().find(|host| host.name == *name);
        if principal.is_user() {
            self.hosts().collect()
        } else {
            principal.profile.vaults.iter().filter_map(named).collect()
        }
    }

    /// A vault out of reach is refused in the same words as one that doesn't exist.
    pub fn host(&self, principal: &Principal, name: Option<&str>) -> Result<&Arc<VaultHost>> {
        let hosts = self.hosts_of(principal);
        let wanted = name.or(principal.profile.vaults.first().map(String::as_str));
        if let Some(host) = hosts.iter().find(|host| Some(&*host.name) == wanted) {
            return Ok(host);
        }
        let wanted = text::shorten(wanted.unwrap_or(MAIN_VAULT), 80);
        let names: Vec<&str> = hosts.iter().map(|host| &*host.name).collect();
        let hint = if names.is_empty() {
            Hint::AskForVault
        } else {
            let choices = names.join(", ");
            Hint::UseOneOf { choices }
        };
        let error = ErrorKind::NotFound.because(format!("there is no vault \"{wanted}\"."));
        Err(error.hint(hint))
    }

    /// Another vault's rules and profiles would not bind the notes that both hold.
    pub fn check_apart(&self, name: &str, location: &Path) -> Result<()> {
        match self
            .hosts()
            .find(|host| host.name != name && overlap(host.source.location(), location))
        {
            None => Ok(()),
            Some(other) => Err(Error::invalid(format!(
                "{} is inside or around the vault \"{}\", or is that vault.",
                location.display(),
                other.name
            ))
            .hint(Hint::ChooseAnotherFolder)),
        }
    }

    pub fn start(&self) {
        if let Some(error) = &self.config.error {
            tracing::warn!("{}", error.message);
        }
        if self.settings().enabled {
            for host in self.hosts() {
                host.start();
            }
        }
    }

    pub fn check_config(&self) -> Result<()> {
        match &self.config.error {
            Some(error) => Err(error.clone().with_kind(ErrorKind::Disabled)),
            None => Ok(()),
        }
    }

    pub fn check_enabled(&self) -> Result<()> {
        self.check_config()?;
        if self.settings().enabled {
            return Ok(());
        }
        Err(ErrorKind::Disabled.of(Fact::ToolOff).hint(Hint::SetUp))
    }
}
