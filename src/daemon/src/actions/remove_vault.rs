//! `remove_vault`: forgets a vault, its grants and its cache, and takes it out of the profiles. It touches no file in it.

use protocol::{Audience, ChangedPart, Error, MAIN_VAULT, Result, Signal, Vaults};
use schemars::JsonSchema;
use search::erase_cache;
use serde::Deserialize;

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<RemoveVault>("remove_vault", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct RemoveVault {
    name: String,
}

impl Admin for RemoveVault {
    type Reply = Vaults;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let service = context.service;
        let name = &self.name;
        if name == MAIN_VAULT {
            return Err(Error::invalid(
                "main can't be removed. Change obsidianVaultPath, or turn the tool off.",
            ));
        }
        let host = context.loaded.host(&context.caller.principal, Some(name))?;
        // First, so that after a failure no later vault of this name inherits anything.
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
        [ChangedPart::Assistants, ChangedPart::Grants]
            .into_iter()
            .for_each(|part| service.changed(part));
        let cache = &service.hosting.places.cache;
        let ids = service.hosting.known_vaults.ids_at(host.source.location());
        for id in &ids {
            service.given.forget_vault(id);
        }
        let erased = erase_cache(host.started_index(), cache, &ids);
        erased.map_err(|cause| {
            Error::io(
                format!("delete the removed vault's index in {}", cache.display()),
                cause,
            )
        })?;
        Ok(Vaults {
            vaults: service.loaded().hosts().map(|host| host.entry()).collect(),
        })
    }
}
