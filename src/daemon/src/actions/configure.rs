//! `configure`: validates, saves and applies keys of config.json.

use protocol::{Audience, CurrentSettings, Error, MAIN_VAULT, Result, Settings};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::command::{Action, Admin, AdminContext};

pub const ACTION: Action = Action::admin::<Configure>("configure", Audience::User, "");

#[derive(Deserialize, JsonSchema)]
struct Configure {
    settings: Map<String, Value>,
}

/// Stricter than loading: a mistyped name is never saved.
impl Admin for Configure {
    type Reply = CurrentSettings;

    fn run(&self, context: &AdminContext) -> Result<Self::Reply> {
        let service = context.service;
        let given = Settings::from_keys(&self.settings)?;
        if let Some(why) = given
            .unknown_names(|name| service.catalog.get(name).is_some())
            .first()
        {
            return Err(Error::invalid(format!("{why}.")));
        }
        if self.settings.contains_key("obsidianVaultPath") {
            context
                .loaded
                .check_apart(MAIN_VAULT, &service.hosting.places.vault(&given.vault_path))?;
        }
        service.update_config(|_| self.settings.clone())?;
        Ok(service.current_settings())
    }
}
