//! Making grants, listing them and taking them back.

use consent::{
    AssistantId, Grant, Reach, Request, Source, VaultKey, keys_that_grant, keys_that_revoke_all,
};
use protocol::{
    ChangedPart, Decision, Effect, Error, ErrorKind, GrantEntry, Grants, Hint, Profile, Result,
};

use crate::service::{Service, Work};

/// Grants what a decision reaches beyond its own request, and gives those grants.
pub fn remember(
    service: &Service,
    request: &Request<Work>,
    decision: Decision,
) -> Result<Vec<Grant>> {
    let grants = request.grants_for(decision)?;
    if grants.is_empty() {
        return Ok(grants);
    }
    add(service, grants.clone())?;
    // The request's run or connection may have ended just now.
    service.end_grants_of_ended_runs();
    let connection = &request.call.connection;
    if connection.is_gone() {
        let session = Reach::Session(connection.name.clone());
        service.end_grants(|grant| grant.reach == session);
    }
    Ok(grants)
}

/// Allows an assistant a whole effect until it is revoked, as the answer `always` does. `vault` is
/// called for an effect inside a vault.
pub fn grant(
    service: &Service,
    assistant: AssistantId,
    effect: Effect,
    vault: impl FnOnce() -> Result<VaultKey>,
) -> Result<GrantEntry> {
    if effect == Effect::Memory {
        set_memory_additions(service, &assistant.name, true)?;
        return listed(service, |grant| {
            grant.source == Source::Profile && grant.assistant == assistant
        });
    }
    if !effect.can_be_auto_approved() {
        let fact = format!("the effect {effect} can't be granted as a whole.");
        return Err(Error::invalid(fact));
    }
    let mut new = Grant::always(effect, assistant)?;
    if effect.is_in_vault() {
        new.vault = Some(vault()?);
    }
    add(service, vec![new.clone()])?;
    listed(service, |grant| match new.switch_in_settings() {
        Some(_) => grant.source == Source::Settings && grant.allows == new.allows,
        None => grant.id == new.id,
    })
}

pub fn enroll(service: &Service, command: String, assistant: AssistantId) -> Result<GrantEntry> {
    let grant = Grant {
        subject: Some(command),
        ..Grant::always(Effect::Command, assistant)?
    };
    add(service, vec![grant.clone()])?;
    Ok(grant.entry())
}

/// All that spares an assistant a question.
pub fn list(service: &Service) -> Grants {
    Grants {
        grants: in_force(service).iter().map(Grant::entry).collect(),
    }
}

pub fn revoke(service: &Service, id: &str) -> Result<()> {
    let grant = find(service, |grant| grant.id == id)?;
    let revoked = match grant.source {
        Source::Store => service.grants.remove(|grant| grant.id == id),
        Source::Settings => {
            service.update_config(|settings| service.grants.keys_that_revoke(&grant, settings))
        }
        Source::Profile => set_memory_additions(service, &grant.assistant.name, false),
    };
    after_revoking(service);
    revoked
}

/// Revokes all that it can, even if one of the files can't be saved.
pub fn reset(service: &Service) -> Result<()> {
    let in_store = service.grants.remove(|_| true);
    let in_settings = service.update_config(|_| keys_that_revoke_all());
    let in_profiles = service.assistants.update_each(|profile| Profile {
        memory_additions: false,
        ..profile
    });
    after_revoking(service);
    in_store.and(in_settings).and(in_profiles)
}

fn add(service: &Service, grants: Vec<Grant>) -> Result<()> {
    let switches: Vec<Effect> = grants
        .iter()
        .filter_map(Grant::switch_in_settings)
        .collect();
    service.grants.add(grants)?;
    if !switches.is_empty() {
        service.update_config(|settings| keys_that_grant(&switches, settings))?;
    }
    service.changed(ChangedPart::Grants);
    Ok(())
}

fn set_memory_additions(service: &Service, assistant: &str, is_allowed: bool) -> Result<()> {
    service.assistants.profiles.update(assistant, |old| {
        Ok(Profile {
            memory_additions: is_allowed,
            ..Profile::clone(&old.profile)
        })
    })?;
    service.changed(ChangedPart::Assistants);
    service.changed(ChangedPart::Grants);
    Ok(())
}

fn after_revoking(service: &Service) {
    service.broker.forget_permissions();
    service.changed(ChangedPart::Grants);
}

fn in_force(service: &Service) -> Vec<Grant> {
    let principals = service.assistants.profiles.all_readable();
    service
        .grants
        .in_force(&service.loaded().config, &principals)
}

fn find(service: &Service, is_wanted: impl Fn(&Grant) -> bool) -> Result<Grant> {
    let found = in_force(service).into_iter().find(is_wanted);
    found.ok_or_else(|| {
        let fact = "there is no such grant.";
        ErrorKind::NotFound.because(fact).hint(Hint::ListGrants)
    })
}

fn listed(service: &Service, is_wanted: impl Fn(&Grant) -> bool) -> Result<GrantEntry> {
    Ok(find(service, is_wanted)?.entry())
}
