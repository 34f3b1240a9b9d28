//! `remove_vault`: forgets a vault and its grants, and takes it out of the profiles. It touches no file in it.

use protocol::{Audience, ChangedPart, Error, MAIN_VAULT, Result, Signal, Vaults};
use schemars::JsonSchema;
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
        let (service, name) = (context.service, &self.name);
        if name == MAIN_VAULT {
            return Err(Error::invalid("main can't be removed. Change obsidianVaultPath, or turn the tool off."));
        }
        context.loaded.host(&context.caller.principal, Some(name))?;
        // First, so that after a failure no later vault of this name inherits anything.
        service.grants.remove(|grant| grant.vault.as_ref().is_some_and(|vault| vault.name == *name))?;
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
        [ChangedPart::Assistants, ChangedPart::Grants].into_iter().for_each(|part| service.changed(part));
        Ok(Vaults { vaults: service.loaded().hosts().map(|host| host.entry()).collect() })
    }
}
