//! `set_assistant`: makes a profile, or changes the keys that are given. `null` puts a default back.

use consent::Principal;
use itertools::Itertools;
use protocol::{AssistantEntry, Audience, ChangedPart, Error, Mode, Profile, Result, Signal, text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_with::rust::double_option;
use vault::Share;

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<SetAssistant>("set_assistant", Audience::User, "").strict();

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
        service.assistants.profiles.update(&self.name, |old| {
            let new = Principal { profile: self.applied_to(Profile::clone(&old.profile)).into(), ..old.clone() };
            if let (Ok(Some(before)), Some(after)) = (Share::of(old), Share::of(&new)?)
                && old.profile.see != new.profile.see
            {
                let vaults = context.loaded.hosts_of(&new).into_iter().filter_map(|host| host.source.open().ok());
                vaults.for_each(|vault| vault.trash().keep_hidden(&before, &after));
            }
            Ok(Profile::clone(&new.profile))
        })?;
        service.signal(Signal::ToolDefinitionChanged);
        service.changed(ChangedPart::Assistants);
        Ok(service.assistants.entry(self.name.clone()))
    }
}

impl SetAssistant {
    fn applied_to(&self, old: Profile) -> Profile {
        let vaults = self.vaults.clone().map(|given| given.unwrap_or(Profile::default().vaults));
        Profile {
            see: self.see.clone().unwrap_or(old.see),
            change: self.change.clone().unwrap_or(old.change),
            vaults: vaults.map_or(old.vaults, |given| given.into_iter().unique().collect()),
            mode: self.mode.unwrap_or(old.mode),
            memory: self.memory.unwrap_or(old.memory),
            actions: self.actions.clone().unwrap_or(old.actions),
            memory_additions: self.memory_additions.map_or(old.memory_additions, Option::unwrap_or_default),
        }
    }

    fn check_names(&self, context: &AdminContext) -> Result<()> {
        let vaults = context.loaded.hosts().map(|host| &*host.name).collect_vec();
        let actions = context.service.catalog.all().filter(|action| action.spec.audience != Audience::User);
        for (kind, given, known) in
            [("vault", &self.vaults, vaults), ("action", &self.actions, actions.map(|it| it.spec.name).collect())]
        {
            if let Some(name) = given.iter().flatten().flatten().find(|name| !known.contains(&name.as_str())) {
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
