//! `set_assistant`: makes a profile, or changes the keys that are given. `null` puts a default back.
//! With `vault`, the keys `see` and `change` are set for that vault alone.

use consent::Principal;
use itertools::Itertools;
use protocol::{
    AssistantEntry, Audience, ChangedPart, Error, Mode, Profile, Result, Signal, VaultShare, text,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_with::rust::double_option;

use crate::assistants::Shares;
use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action =
    Action::admin::<SetAssistant>("set_assistant", Audience::User, "").strict();

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct SetAssistant {
    name: String,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<Vec<String>>")]
    see: Option<Option<Vec<String>>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<Vec<String>>")]
    change: Option<Option<Vec<String>>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<Vec<String>>")]
    vaults: Option<Option<Vec<String>>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<Mode>")]
    mode: Option<Option<Mode>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<bool>")]
    memory: Option<Option<bool>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<Vec<String>>")]
    actions: Option<Option<Vec<String>>>,
    #[serde(default, with = "double_option")]
    #[schemars(with = "Option<bool>")]
    memory_additions: Option<Option<bool>>,
}

impl Admin for SetAssistant {
    type Reply = AssistantEntry;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let service = context.service;
        self.check_names(context)?;
        let vault = context.is_vault_named.then_some(context.host.name.as_str());
        service.assistants.profiles.update(&self.name, |old| {
            let new = Principal {
                profile: self.applied_to(&old.profile, vault).into(),
                ..old.clone()
            };
            let shares = Shares::of(&new)?;
            keep_trash_hidden(context, old, &new, &shares);
            Ok(Profile::clone(&new.profile))
        })?;
        for host in context.loaded.hosts() {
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

/// A change of `see` must not reveal what was deleted from a folder that has since been renamed.
fn keep_trash_hidden(
    context: &AdminContext,
    old: &Principal,
    new: &Principal,
    new_shares: &Shares,
) {
    let Ok(old_shares) = Shares::of(old) else {
        return;
    };
    for host in context.loaded.hosts_of(new) {
        if old.profile.share_in(&host.name).see != new.profile.share_in(&host.name).see
            && let Some(before) = old_shares.in_vault(&host.name)
            && let Some(after) = new_shares.in_vault(&host.name)
            && let Ok(vault) = host.open_if_answering()
        {
            vault.trash().keep_hidden(&before, &after);
        }
    }
}

impl SetAssistant {
    fn applied_to_share(&self, old: VaultShare) -> VaultShare {
        VaultShare {
            see: self.see.clone().unwrap_or(old.see),
            change: self.change.clone().unwrap_or(old.change),
        }
    }

    fn applied_to(&self, old: &Profile, vault: Option<&str>) -> Profile {
        let mut usual = old.usual_share();
        let mut shares = old.shares.clone();
        if let Some(vault) = vault {
            shares.insert(vault.to_owned(), self.applied_to_share(old.share_in(vault)));
        } else {
            usual = self.applied_to_share(usual);
            for share in shares.values_mut() {
                *share = self.applied_to_share(share.clone());
            }
        }
        shares.retain(|_, share| *share != usual);

        let old = old.clone();
        let vaults = self
            .vaults
            .clone()
            .map(|given| given.unwrap_or(Profile::default().vaults));
        Profile {
            see: usual.see,
            change: usual.change,
            shares,
            vaults: vaults.map_or(old.vaults, |given| given.into_iter().unique().collect()),
            mode: self.mode.unwrap_or(old.mode),
            memory: self.memory.unwrap_or(old.memory),
            actions: self.actions.clone().unwrap_or(old.actions),
            memory_additions: self
                .memory_additions
                .map_or(old.memory_additions, Option::unwrap_or_default),
        }
    }

    fn check_names(&self, context: &AdminContext) -> Result<()> {
        let vaults = context.loaded.hosts().map(|host| &*host.name).collect_vec();
        let actions = context
            .service
            .catalog
            .all()
            .filter(|action| action.spec.audience != Audience::User);
        for (kind, given, known) in [
            ("vault", &self.vaults, vaults),
            (
                "action",
                &self.actions,
                actions.map(|it| it.spec.name).collect(),
            ),
        ] {
            if let Some(name) = given
                .iter()
                .flatten()
                .flatten()
                .find(|name| !known.contains(&name.as_str()))
            {
                let name = text::shorten(name, 80);
                return Err(Error::invalid(format!(
                    "there is no {kind} \"{name}\" for an assistant. Use: {}.",
                    known.join(", ")
                )));
            }
        }
        Ok(())
    }
}
