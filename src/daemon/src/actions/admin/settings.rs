//! Reading and changing config.json.

use protocol::calls::{Configure, GetSettings};
use protocol::{Audience, CurrentSettings, Error, MAIN_VAULT, Result, Settings};

use crate::command::{Action, Admin, Admitted};

pub const SETTINGS: Action = Action::admin::<GetSettings>(Audience::User);

impl Admin for GetSettings {
    fn run(&self, admitted: &Admitted) -> Result<CurrentSettings> {
        Ok(admitted.service.current_settings())
    }
}

pub const CONFIGURE: Action = Action::admin::<Configure>(Audience::User).logging(&["settings"]);

impl Admin for Configure {
    fn run(&self, admitted: &Admitted) -> Result<CurrentSettings> {
        let service = admitted.service;
        let given = Settings::from_keys(&self.settings)?;
        // Loading only warns of a mistyped name. Here, such a name is never saved.
        let unknown = given.unknown_names(|name| service.catalog.get(name).is_some());
        if let Some(why) = unknown.first() {
            return Err(Error::invalid(format!("{why}.")));
        }
        if self.settings.contains_key("obsidianVaultPath") {
            let path = service.hosting.places.vault(&given.vault_path);
            admitted.loaded.check_apart(MAIN_VAULT, &path)?;
        }
        service.update_config(|_| self.settings.clone())?;
        Ok(service.current_settings())
    }
}
