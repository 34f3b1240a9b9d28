//! The settings of Obsidian and its plugins, as the `notes` crate asks for them.

use std::cell::RefCell;
use std::collections::HashMap;

use notes::{PropertyTypes, SettingsPlaces, TaskPlugins};
use protocol::text::without_bom;
use protocol::{Result, VaultPath};
use serde_json::{Map, Value};

use crate::command::Context;

/// Null for a file that isn't there. It reads each file once.
pub fn reader<'a>(context: &'a Context) -> impl Fn(&str) -> Result<Value> + 'a {
    let files = RefCell::new(HashMap::<String, Result<Value>>::new());
    move |name| {
        let read = || Ok(context.view.obsidian_settings(name)?.unwrap_or_default());
        files
            .borrow_mut()
            .entry(name.to_owned())
            .or_insert_with(read)
            .clone()
    }
}

/// The templates and folders that the settings name. Some may be hidden from the caller.
pub fn settings_places(context: &Context) -> SettingsPlaces {
    SettingsPlaces::read(&reader(context))
}

/// Such as `de_DE.UTF-8`, from the variables that Obsidian takes the system's language from.
pub fn system_locale() -> String {
    let mut values = ["LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .flat_map(std::env::var);
    values.find(|value| !value.is_empty()).unwrap_or_default()
}

/// `set`, with each value in the type that its property has in the vault, or else in `note`.
pub fn in_vaults_types(
    context: &Context,
    set: &Map<String, Value>,
    note: &str,
) -> Result<Map<String, Value>> {
    property_types(context).conform(set, note, context.now.date())
}

/// Refuses a note's whole `new` text if a property that it changes can't have its type.
pub fn check_property_types(
    context: &Context,
    path: &VaultPath,
    old: &[u8],
    new: &str,
) -> Result<()> {
    if !path.is_markdown() || !without_bom(new).trim_start().starts_with("---") {
        return Ok(());
    }
    property_types(context).check_written(&String::from_utf8_lossy(old), new, context.now.date())
}

pub fn property_types(context: &Context) -> PropertyTypes {
    match context.view.obsidian_settings("types.json") {
        Ok(types) => types.unwrap_or_default(),
        Err(_) => {
            let warning = "Obsidian's types.json can't be read, so only the note's own values gave \
                the types.";
            context.warn([warning.to_owned()]);
            PropertyTypes::default()
        }
    }
}

pub fn task_plugins(context: &Context) -> TaskPlugins {
    let plugins = TaskPlugins::read(&reader(context), context.now.date());
    context.warn(plugins.warnings.clone());
    plugins
}
