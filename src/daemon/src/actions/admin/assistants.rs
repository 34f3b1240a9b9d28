//! Making, listing, stopping and removing assistants.

use consent::Principal;
use itertools::Itertools;
use protocol::calls::{Confine, ListAssistants, RemoveAssistant, Resume, SetAssistant, Stop};
use protocol::{
    AssistantEntry, Assistants, Audience, ChangedPart, Confined, DEFAULT_ASSISTANT, Error, Hint,
    Profile, Result, Signal, Stopped, VaultShare, text,
};

use crate::assistants::{Shares, no_such_assistant};
use crate::command::{Action, Admin, Admitted};
use crate::stopping;
use crate::working_copy::Copies;

pub const ASSISTANTS: Action = Action::admin::<ListAssistants>(Audience::User);

impl Admin for ListAssistants {
    fn run(&self, admitted: &Admitted) -> Result<Assistants> {
        admitted.service.assistants.list()
    }
}

pub const STOP: Action = Action::admin::<Stop>(Audience::User)
    .strict()
    .logging(&["assistant"]);

impl Admin for Stop {
    fn run(&self, admitted: &Admitted) -> Result<Stopped> {
        stopping::stop(admitted.service, self.assistant.as_deref())
    }
}

pub const RESUME: Action = Action::admin::<Resume>(Audience::User)
    .strict()
    .logging(&["assistant"]);

impl Admin for Resume {
    fn run(&self, admitted: &Admitted) -> Result<Stopped> {
        stopping::resume(admitted.service, self.assistant.as_deref())
    }
}

pub const CONFINE: Action = Action::admin::<Confine>(Audience::User).logging(&["assistant"]);

impl Admin for Confine {
    fn run(&self, admitted: &Admitted) -> Result<Confined> {
        let assistants = &admitted.service.assistants;
        let name = self.assistant.as_deref().unwrap_or(DEFAULT_ASSISTANT);
        let id = assistants.named(name)?.id;
        assistants.sandboxes.confine(self.process, id.clone())?;
        Ok(Confined { assistant: id.name })
    }
}

pub const REMOVE_ASSISTANT: Action =
    Action::admin::<RemoveAssistant>(Audience::User).logging(&["name"]);

impl Admin for RemoveAssistant {
    fn run(&self, admitted: &Admitted) -> Result<Assistants> {
        let service = admitted.service;
        let name = &self.name;
        if name == DEFAULT_ASSISTANT {
            return Err(Error::invalid("default can't be removed.").hint(Hint::EmptyTheShare));
        }
        if !service.assistants.profiles.names()?.contains(name) {
            return Err(no_such_assistant(name));
        }
        // The copies go first, since nothing could reach them without the profile.
        Copies::in_folder(&service.hosting.places.state).remove_of_assistant(name)?;
        service.assistants.remove(name)?;
        service.broker.end_where(
            |run| run.assistant.name == *name,
            |request| request.call.assistant.name == *name,
        );
        // The profile is gone even if its grants can't be saved, so the clients are told first.
        let grants_removed = service.grants.remove(|grant| grant.assistant.name == *name);
        service.signal(Signal::ToolDefinitionChanged);
        service.changed(ChangedPart::Assistants);
        service.changed(ChangedPart::Grants);
        grants_removed?;
        service.assistants.list()
    }
}

pub const SET_ASSISTANT: Action = Action::admin::<SetAssistant>(Audience::User)
    .strict()
    .logging(&["name"]);

impl Admin for SetAssistant {
    fn run(&self, admitted: &Admitted) -> Result<AssistantEntry> {
        let service = admitted.service;
        check_names(self, admitted)?;
        service.assistants.profiles.update(&self.name, |old| {
            let profile = changed_profile(self, &old.profile, admitted.named_vault());
            let new = Principal {
                profile: profile.clone().into(),
                ..old.clone()
            };
            let shares = Shares::of(&new)?;
            keep_trash_hidden(admitted, old, &new, &shares);
            Ok(profile)
        })?;
        for host in admitted.loaded.hosts() {
            // The vault notes at once what the profile names, as that may be renamed before the
            // next call.
            if host.read_shares(&service.hosting.places) {
                let _ = host.open_if_answering();
            }
        }
        service.signal(Signal::ToolDefinitionChanged);
        service.changed(ChangedPart::Assistants);
        Ok(service.assistants.entry(self.name.clone()))
    }
}

fn changed_profile(call: &SetAssistant, old: &Profile, vault: Option<&str>) -> Profile {
    let mut profile = old.clone();

    let mut usual = old.usual_share();
    if let Some(vault) = vault {
        let mut share = old.share_in(vault);
        change_share(call, &mut share);
        profile.shares.insert(vault.to_owned(), share);
    } else {
        change_share(call, &mut usual);
        for share in profile.shares.values_mut() {
            change_share(call, share);
        }
    }
    profile.shares.retain(|_, share| *share != usual);
    profile.see = usual.see;
    profile.change = usual.change;

    if let Some(vaults) = &call.vaults {
        profile.vaults = match vaults {
            Some(vaults) => vaults.iter().unique().cloned().collect(),
            None => Profile::default().vaults,
        };
    }
    if let Some(mode) = call.mode {
        profile.mode = mode;
    }
    if let Some(memory) = call.memory {
        profile.memory = memory;
    }
    if let Some(actions) = &call.actions {
        profile.actions.clone_from(actions);
    }
    if let Some(memory_additions) = call.memory_additions {
        profile.memory_additions = memory_additions.unwrap_or_default();
    }
    if let Some(tools) = call.tools {
        profile.tools = tools.unwrap_or_default();
    }
    profile
}

fn change_share(call: &SetAssistant, share: &mut VaultShare) {
    if let Some(see) = &call.see {
        share.see.clone_from(see);
    }
    if let Some(change) = &call.change {
        share.change.clone_from(change);
    }
}

/// A change of `see` must not reveal what was deleted from a folder that has since been renamed.
fn keep_trash_hidden(admitted: &Admitted, old: &Principal, new: &Principal, new_shares: &Shares) {
    let Ok(old_shares) = Shares::of(old) else {
        return;
    };
    for host in admitted.loaded.hosts_of(new) {
        if old.profile.share_in(&host.name).see != new.profile.share_in(&host.name).see
            && let Some(before) = old_shares.in_vault(&host.name)
            && let Some(after) = new_shares.in_vault(&host.name)
            && let Ok(vault) = host.open_if_answering()
        {
            vault
                .view_beyond_profiles()
                .trash()
                .keep_hidden(&before, &after);
        }
    }
}

/// Refuses a vault or an action that doesn't exist for an assistant.
fn check_names(call: &SetAssistant, admitted: &Admitted) -> Result<()> {
    if let Some(Some(given)) = &call.vaults {
        let known = admitted.loaded.hosts().map(|host| &*host.name);
        check_known("vault", given, &known.collect_vec())?;
    }
    if let Some(Some(given)) = &call.actions {
        let known = admitted
            .service
            .catalog
            .all()
            .filter(|action| action.spec.audience != Audience::User)
            .map(|action| action.spec.name);
        check_known("action", given, &known.collect_vec())?;
    }
    Ok(())
}

fn check_known(kind: &str, given: &[String], known: &[&str]) -> Result<()> {
    let Some(unknown) = given.iter().find(|name| !known.contains(&name.as_str())) else {
        return Ok(());
    };
    Err(Error::invalid(format!(
        "there is no {kind} \"{}\" for an assistant. Use: {}.",
        text::shorten(unknown, 80),
        known.join(", ")
    )))
}
