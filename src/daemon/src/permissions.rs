//! The permission centre: what answers leave behind, and listing and taking back all that is
//! granted.

use std::collections::BTreeSet;

use consent::{AssistantId, Grant, Need, Reach, Request};
use jiff::Timestamp;
use protocol::{
    ChangedPart, DEFAULT_ASSISTANT, Decision, Effect, ErrorKind, GrantEntry, Grantable, Grants,
    MAIN_VAULT, Profile, Result, Settings, random_token,
};
use serde_json::{Map, Value, json};
use strum::IntoEnumIterator;

use crate::service::{Service, Work};

const FROM_SETTINGS: &str = "settings";
const MEMORY_ADDITIONS: &str = "memory-additions";

/// Grants what a decision reaches beyond its own request.
pub fn remember(service: &Service, request: &Request<Work>, decision: Decision) -> Result<()> {
    let Request {
        id, call, details, ..
    } = request;
    let reach = match (decision, call.run()) {
        (Decision::Run, Some(run)) => Reach::Run(run.to_owned()),
        (Decision::Session, _) => Reach::Session(call.connection.name.clone()),
        (Decision::Here, _) => Reach::Here,
        (Decision::Folder, _) => Reach::Folder,
        (Decision::Always, _) => Reach::Always,
        (Decision::Once | Decision::Deny | Decision::Run, _) => return Ok(()),
    };
    let folder = request.folder_offer().filter(|_| reach == Reach::Folder);
    let subject = |need: &Need| match &folder {
        Some(folder) => Some(format!("{}/", folder.path)),
        None => need
            .subject
            .clone()
            .filter(|_| reach == Reach::Here || need.effect.grantable() != Grantable::Wholly),
    };
    let grant = |(effect, subject)| {
        Ok(Grant {
            reach: reach.clone(),
            only_adds: folder.as_ref().is_some_and(|folder| folder.only_adds),
            vault: details.vault.clone(),
            origin: format!(
                "request {id} ({}) of {}",
                details.action,
                call.connection.program()
            ),
            ..new_grant(effect, subject, call.assistant.clone())?
        })
    };
    let granted: BTreeSet<_> = details
        .needs
        .iter()
        .map(|need| (need.effect, subject(need)))
        .collect();
    let grants: Vec<Grant> = granted.into_iter().map(grant).collect::<Result<_>>()?;
    let switches: Vec<Effect> = grants
        .iter()
        .filter(|it| it.is_provenance())
        .map(|grant| grant.effect)
        .collect();
    service.grants.add(grants)?;
    if !switches.is_empty() {
        service.update_config(|settings| switched_on(settings, &switches))?;
    }
    // Its run or connection may have ended just now.
    service.end_grants(|own| {
        own.reach == reach && decision == Decision::Session && call.connection.is_gone()
    });
    service.end_grants_of_ended_runs();
    service.changed(ChangedPart::Grants);
    Ok(())
}

/// All that spares an assistant a question, whether an answer, the settings or a profile made it.
pub fn list(service: &Service) -> Grants {
    let loaded = service.loaded();
    let stored = service.grants.all();
    let settings = loaded.settings();
    let switch = |id: String, effect: String, subject: Option<String>| {
        let answer = stored
            .iter()
            .find(|grant| grant.is_provenance() && grant.effect.to_string() == effect);
        let is_in_vault = effect.parse().map_or(true, Effect::is_in_vault);
        GrantEntry {
            origin: answer
                .map_or(FROM_SETTINGS, |grant| &grant.origin)
                .to_owned(),
            granted_at: answer.map_or(loaded.config.saved_at, |grant| grant.granted_at),
            assistant: DEFAULT_ASSISTANT.to_owned(),
            vault: is_in_vault.then(|| MAIN_VAULT.to_owned()),
            scope: Decision::Always,
            only_adds: id.starts_with(MEMORY_ADDITIONS),
            id,
            effect,
            subject,
        }
    };
    let additions = |id| switch(id, Effect::Memory.to_string(), Some("additions".to_owned()));
    let effects = Effect::iter()
        .filter(|effect| effect.can_be_auto_approved() && settings.auto_approves(*effect));
    let mut grants: Vec<_> = effects
        .map(|it| switch(format!("effect:{it}"), it.to_string(), None))
        .collect();
    let actions = service
        .catalog
        .all()
        .map(|action| action.spec.name)
        .filter(|action| settings.allows(action));
    grants.extend(actions.map(|it| {
        switch(
            format!("action:{it}"),
            "action".to_owned(),
            Some(it.to_owned()),
        )
    }));
    grants.extend(
        settings
            .allow_memory_additions
            .then(|| additions(MEMORY_ADDITIONS.to_owned())),
    );
    let profiles = service
        .assistants
        .list()
        .into_iter()
        .flat_map(|list| list.assistants);
    for name in profiles
        .filter(|it| it.profile.memory_additions)
        .map(|it| it.name)
    {
        grants.push(GrantEntry {
            vault: None,
            assistant: name.clone(),
            ..additions(format!("{MEMORY_ADDITIONS}:{name}"))
        });
    }
    grants.extend(
        stored
            .iter()
            .filter(|grant| !grant.is_provenance())
            .cloned()
            .map(entry),
    );
    Grants { grants }
}

pub fn revoke(service: &Service, id: &str) -> Result<()> {
    if !list(service).grants.iter().any(|grant| grant.id == id) {
        return Err(ErrorKind::NotFound.because("there is no such grant. Use grants to list them."));
    }
    let without = |names: &[String], unwanted: &str, is_known: &dyn Fn(&str) -> bool| -> Value {
        names
            .iter()
            .filter(|name| *name != unwanted && is_known(name))
            .cloned()
            .collect()
    };
    let revoked = match id.split_once(':') {
        Some(("effect", name)) => service.update_config(|settings| {
            let others = without(&settings.auto_approve_effects, name, &|it| {
                it.parse::<Effect>().is_ok()
            });
            keys([("obsidianAutoApproveEffects", others)])
        }),
        Some((MEMORY_ADDITIONS, name)) => service
            .assistants
            .profiles
            .update(name, |old| {
                Ok(without_additions(Profile::clone(&old.profile)))
            })
            .map(drop),
        Some((_, name)) => service.update_config(|settings| {
            let others = without(&settings.allowed_actions, name, &|it| {
                service.catalog.get(it).is_some()
            });
            keys([("obsidianAllowedActions", others)])
        }),
        None if id == MEMORY_ADDITIONS => {
            service.update_config(|_| keys([("obsidianAllowMemoryAdditions", json!(false))]))
        }
        None => service.grants.remove(|grant| grant.id == id),
    };
    taken_back(service);
    revoked
}

pub fn enroll(service: &Service, command: String, assistant: AssistantId) -> Result<GrantEntry> {
    let grant = new_grant(Effect::Command, Some(command), assistant)?;
    service.grants.add(vec![grant.clone()])?;
    service.changed(ChangedPart::Grants);
    Ok(entry(grant))
}

/// Clears all that it can, even if one of the files can't be saved.
pub fn reset(service: &Service) -> Result<()> {
    let removed = service.grants.remove(|_| true);
    let switched_off = service.update_config(|_| {
        keys([
            ("obsidianAutoApprove", json!(false)),
            ("obsidianAutoApproveEffects", json!([])),
            ("obsidianAllowedActions", json!([])),
            ("obsidianAllowMemoryAdditions", json!(false)),
        ])
    });
    let narrowed = service.assistants.update_each(without_additions);
    taken_back(service);
    removed.and(switched_off).and(narrowed)
}

fn taken_back(service: &Service) {
    service.broker.forget_permissions();
    service.changed(ChangedPart::Grants);
}

fn without_additions(profile: Profile) -> Profile {
    Profile {
        memory_additions: false,
        ..profile
    }
}

/// Turning the master switch on must wake nothing that lay dormant behind it.
fn switched_on(settings: &Settings, effects: &[Effect]) -> Map<String, Value> {
    let on: Vec<Effect> = Effect::iter()
        .filter(|it| effects.contains(it) || settings.auto_approves(*it))
        .collect();
    let mut changes = keys([
        ("obsidianAutoApprove", json!(true)),
        ("obsidianAutoApproveEffects", json!(on)),
    ]);
    if !settings.auto_approve {
        changes.extend(keys([("obsidianAllowedActions", json!([]))]));
    }
    changes
}

fn keys<const N: usize>(pairs: [(&str, Value); N]) -> Map<String, Value> {
    pairs
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

fn new_grant(effect: Effect, subject: Option<String>, assistant: AssistantId) -> Result<Grant> {
    let id = random_token(4)?;
    let origin = FROM_SETTINGS.to_owned();
    let granted_at = Timestamp::now();
    Ok(Grant {
        id,
        effect,
        subject,
        reach: Reach::Always,
        only_adds: false,
        assistant,
        vault: None,
        origin,
        granted_at,
        note: None,
    })
}

fn entry(
    Grant {
        id,
        effect,
        subject,
        reach,
        only_adds,
        assistant,
        vault,
        origin,
        granted_at,
        ..
    }: Grant,
) -> GrantEntry {
    let effect = effect.to_string();
    let scope = reach.decision();
    let vault = vault.map(|vault| vault.name);
    GrantEntry {
        id,
        effect,
        subject,
        scope,
        only_adds,
        assistant: assistant.name,
        vault,
        origin,
        granted_at,
    }
}
