//! The template that Templater starts a new note from.

use protocol::VaultPath;
use protocol::text::fold_name;
use regress::Regex;
use serde_json::Value;

use crate::obsidian_settings::{entries, given, tidy_path};

pub fn template_for(templater: &Value, note: &VaultPath) -> Option<String> {
    // Newer versions keep this switch outside the vault, and have a mode in place of the two below.
    if templater["trigger_on_file_creation"] == false {
        return None;
    }
    match templater["trigger_on_file_creation_mode"].as_str() {
        Some("folder") => by_folder(templater, note),
        Some("regex") => by_regex(templater, note),
        None if templater["enable_folder_templates"] != false => by_folder(templater, note),
        None if templater["enable_file_templates"] == true => by_regex(templater, note),
        _ => None,
    }
}

/// The deepest folder wins.
fn by_folder(templater: &Value, note: &VaultPath) -> Option<String> {
    let rules = entries(&templater["folder_templates"]);
    for folder in note.parent().lineage().chain([VaultPath::root()]) {
        let is_for_folder = |rule: &Value| {
            let own = given(&rule["folder"]);
            own.is_some_and(|own| fold_name(&tidy_path(&own)) == folder.folded())
        };
        if let Some(rule) = rules.iter().find(|rule| is_for_folder(rule))
            && let Some(template) = given(&rule["template"])
        {
            return Some(template);
        }
    }
    None
}

fn by_regex(templater: &Value, note: &VaultPath) -> Option<String> {
    let matches = |rule: &&Value| {
        let regex = rule["regex"]
            .as_str()
            .and_then(|pattern| Regex::new(pattern).ok());
        regex.is_some_and(|regex| regex.find(note.as_str()).is_some())
    };
    let rules = entries(&templater["file_templates"]);
    let rule = rules.into_iter().find(matches)?;
    given(&rule["template"])
}
