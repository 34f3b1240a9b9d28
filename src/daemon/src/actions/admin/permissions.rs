//! Listing, making and taking back grants.

use consent::subject_of;
use protocol::calls::{Enroll, GrantEffect, ListGrants, ResetPermissions, Revoke};
use protocol::{Audience, DEFAULT_ASSISTANT, Effect, GrantEntry, Grants, Result, limits};

use crate::command::{Action, Admin, Admitted};
use crate::permissions;

pub const GRANTS: Action = Action::admin::<ListGrants>(Audience::User);

impl Admin for ListGrants {
    fn run(&self, admitted: &Admitted) -> Result<Grants> {
        Ok(permissions::list(admitted.service))
    }
}

pub const GRANT: Action = Action::admin::<GrantEffect>(Audience::User)
    .strict()
    .logging(&["effect", "assistant"]);

impl Admin for GrantEffect {
    fn run(&self, admitted: &Admitted) -> Result<GrantEntry> {
        let principal = admitted.service.assistants.named(&self.assistant)?;
        let vault = || {
            let host = admitted.loaded.host(&principal, admitted.named_vault())?;
            let vault = host.open_if_answering()?;
            Ok(host.key(&vault))
        };
        permissions::grant(admitted.service, principal.id.clone(), self.effect, vault)
    }
}

pub const REVOKE: Action = Action::admin::<Revoke>(Audience::User).logging(&["id"]);

impl Admin for Revoke {
    fn run(&self, admitted: &Admitted) -> Result<Grants> {
        permissions::revoke(admitted.service, &self.id)?;
        Ok(permissions::list(admitted.service))
    }
}

pub const ENROLL: Action = Action::admin::<Enroll>(Audience::User)
    .limiting(&[("command", limits::LABEL_BYTES)])
    .logging(&["command", "assistant"]);

impl Admin for Enroll {
    fn run(&self, admitted: &Admitted) -> Result<GrantEntry> {
        let name = self.assistant.as_deref().unwrap_or(DEFAULT_ASSISTANT);
        let assistant = admitted.service.assistants.named(name)?.id;
        let command = subject_of(Effect::Command, &self.command)?;
        permissions::enroll(admitted.service, command, assistant)
    }
}

pub const RESET_PERMISSIONS: Action = Action::admin::<ResetPermissions>(Audience::User);

impl Admin for ResetPermissions {
    fn run(&self, admitted: &Admitted) -> Result<Grants> {
        permissions::reset(admitted.service)?;
        Ok(permissions::list(admitted.service))
    }
}
