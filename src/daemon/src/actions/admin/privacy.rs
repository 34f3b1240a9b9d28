//! The user's look at what is kept from assistants.

use protocol::calls::{Diagnose, ListFolders, ListRules, ViewAs};
use protocol::{Audience, Entries, Error, FolderEntry, Mistakes, Page, Restricted, Result};
use serde_json::Value;
use vault::{Entry, Share, literal_pattern};

use crate::actions;
use crate::arguments::Arguments;
use crate::command::{Action, Admin, Admitted, Command, Context};

pub const RULES: Action = Action::admin::<ListRules>(Audience::User);

impl Admin for ListRules {
    fn run(&self, admitted: &Admitted) -> Result<Entries<Restricted>> {
        let page = Page::new(self.offset, self.limit)?;
        let vault = admitted.host.source.open()?;
        Ok(page.cut(vault.restricted()).into())
    }
}

pub const DIAGNOSE: Action = Action::admin::<Diagnose>(Audience::User);

impl Admin for Diagnose {
    fn run(&self, admitted: &Admitted) -> Result<Mistakes> {
        let mistakes = admitted.host.source.open()?.mistakes();
        Ok(Mistakes { mistakes })
    }
}

/// It is no reader, because it must work while the tool is off: the user chooses what to hide
/// first.
pub const FOLDERS: Action = Action::admin::<ListFolders>(Audience::User).logging(&["assistant"]);

impl Admin for ListFolders {
    fn run(&self, admitted: &Admitted) -> Result<Entries<FolderEntry>> {
        let principal = match &self.assistant {
            Some(name) => admitted.service.assistants.named(name)?,
            None => consent::Principal::default(),
        };
        let share = Share::of(&principal, Some(&admitted.host.name))?;
        let share = share.as_ref();
        let vault = admitted.host.source.open()?;
        let describe = |folder: Entry| {
            let path = folder.path;
            let has_folders = vault
                .view_beyond_profiles()
                .list(&path)
                .is_ok_and(|mut inside| inside.any(|entry| entry.is_folder()));
            Some(FolderEntry {
                pattern: literal_pattern(&path, true),
                has_folders,
                sees: share.is_none_or(|share| share.shows(&path, true)),
                changes: share.is_none_or(|share| share.lets_change(&path, true)),
                path,
            })
        };
        let folders = vault
            .view_beyond_profiles()
            .list(&self.path)?
            .filter(Entry::is_folder);
        let page = Page::new(self.offset, self.limit)?;
        Ok(page.cut_with(folders, describe).into())
    }
}

pub const VIEW_AS: Action = Action::admin::<ViewAs>(Audience::User).logging(&["assistant"]);

impl Admin for ViewAs {
    fn run(&self, admitted: &Admitted) -> Result<Value> {
        let arguments = Arguments::new(admitted.service.catalog, self.call.clone())?;
        let audience = arguments.action.spec.audience;
        let warning = arguments.warning();
        let inner_vault = arguments.vault.clone();
        let reader = match actions::parse(arguments)? {
            Command::Read(reader) if audience != Audience::User => reader,
            _ => {
                return Err(Error::invalid(
                    "\"call\" must be one with which an assistant reads the vault.",
                ));
            }
        };

        let vault_name = inner_vault.as_deref().or(admitted.named_vault());
        let assistant = as_assistant(admitted, &self.assistant, vault_name)?;
        let vault = assistant.host.open_for_reading()?;
        let context = Context::new(&assistant, &vault);
        context.warn(warning);
        admitted.deadline().bound(|| reader.reply(&context))
    }
}

/// The user's call, as if the assistant had made it.
fn as_assistant<'a>(
    user: &Admitted<'a>,
    name: &str,
    vault_name: Option<&str>,
) -> Result<Admitted<'a>> {
    let assistants = &user.service.assistants;
    let id = assistants.named(name)?.id;
    user.loaded.check_enabled()?;
    let caller = assistants.caller(user.caller.connection.clone(), &id)?;
    let host = user.loaded.host(&caller.principal, vault_name)?.clone();
    Ok(Admitted {
        caller,
        host,
        run: None,
        loaded: user.loaded.clone(),
        scope: user.scope.clone(),
        ..*user
    })
}
