//! Codex's permission profile of ours: what the user's settings allowed before, less the guarded
//! folders.
//!
//! Codex has one default profile and no deny list beside it, so ours has to take that one's place.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use toml_edit::Item;

use crate::guarded::real_path;
use crate::{Objection, SERVER, toml_file};

type Result<T> = std::result::Result<T, Objection>;

const PROFILES: &str = "permissions";
const DEFAULT: &str = "default_permissions";
const READ_ONLY: &str = ":read-only";
const WORKSPACE: &str = ":workspace";
const FULL_ACCESS: &str = ":danger-full-access";
const NOTICE: &str =
    "\n# Written by Jarvis Vault, which replaces this profile. Yours can extend it.\n";

/// `former_default` is the profile that ours has taken the place of, and is kept up to date.
pub fn set(
    text: &str,
    folders: &BTreeSet<String>,
    former_default: &mut Option<String>,
) -> Result<String> {
    let mut document = toml_file::parse(text)?;
    let before = toml_file::to_json(document.as_item());
    let is_in_force = default_includes_ours(&before);
    if is_in_force {
        *former_default = former_default.take().or_else(|| users_base(&before));
    } else {
        *former_default = before[DEFAULT].as_str().map(str::to_owned);
        toml_file::set_text(&mut document, DEFAULT, SERVER);
    }
    let mut profile = base(&before, former_default.as_deref(), folders);
    for folder in folders {
        // A key with these is a glob, which would miss the folder. Above a table, it is a plain
        // path.
        let is_like_glob = folder.contains(['*', '?', '[', ']', '{', '}', '\\']);
        profile["filesystem"][folder] = if is_like_glob {
            json!({".": "deny"})
        } else {
            json!("deny")
        };
    }
    if is_in_force && before[PROFILES][SERVER] == profile {
        return Ok(text.to_owned());
    }
    let mut table = toml_file::to_table(&profile);
    table.decor_mut().set_prefix(NOTICE);
    toml_file::table_like(&mut document, PROFILES)?.insert(SERVER, Item::Table(table));
    Ok(toml_file::with_line_ends_of(text, &document))
}

pub fn remove(text: &str, former_default: Option<String>) -> Result<String> {
    let mut document = toml_file::parse(text)?;
    let before = toml_file::to_json(document.as_item());
    if before[PROFILES][SERVER].is_null() && before[DEFAULT] != SERVER {
        return Ok(text.to_owned());
    }
    let former_default = former_default.or_else(|| users_base(&before));
    if before[DEFAULT] == SERVER {
        match &former_default {
            Some(former) => toml_file::set_text(&mut document, DEFAULT, former),
            None => {
                document.remove(DEFAULT);
            }
        }
    }
    let profiles = toml_file::table_like(&mut document, PROFILES)?;
    // Codex doesn't start if a profile extends one that is missing.
    if profiles
        .iter()
        .any(|(_, profile)| toml_file::to_json(profile)["extends"] == SERVER)
    {
        let without_denials = base(&before, former_default.as_deref(), &BTreeSet::new());
        profiles.insert(SERVER, Item::Table(toml_file::to_table(&without_denials)));
    } else {
        profiles.remove(SERVER);
    }
    Ok(toml_file::with_line_ends_of(text, &document))
}

pub fn is_there(text: &str) -> Result<bool> {
    let settings = toml_file::to_json(toml_file::parse(text)?.as_item());
    let folders = settings[PROFILES][SERVER]["filesystem"].as_object();
    Ok(folders.is_some_and(|folders| {
        folders
            .values()
            .any(|access| access == "deny" || access["."] == "deny")
    }))
}

/// Whether our profile only reads because the user has made no choice. Codex alone would write in a
/// trusted project.
pub fn narrows(text: &str, former_default: Option<&str>) -> Result<bool> {
    let settings = toml_file::to_json(toml_file::parse(text)?.as_item());
    Ok(
        settings[DEFAULT] == SERVER
            && former_default.is_none()
            && sandbox_mode(&settings).is_none(),
    )
}

/// The user's own profile that ours extends. It tells the former default where our record is lost.
fn users_base(settings: &Value) -> Option<String> {
    let base = settings[PROFILES][SERVER]["extends"].as_str()?;
    let is_built_in = base.starts_with(':');
    if is_built_in {
        None
    } else {
        Some(base.to_owned())
    }
}

fn default_includes_ours(settings: &Value) -> bool {
    let profiles = &settings[PROFILES];
    let ancestry = std::iter::successors(settings[DEFAULT].as_str(), |name| {
        profiles[*name]["extends"].as_str()
    });
    // Profiles may extend each other in a circle.
    let most = profiles.as_object().map_or(0, |all| all.len()) + 1;
    ancestry.take(most).any(|name| name == SERVER)
}

/// A profile that allows no more than the user's settings do without ours.
fn base(settings: &Value, former_default: Option<&str>, denied: &BTreeSet<String>) -> Value {
    match (former_default, sandbox_mode(settings)) {
        // This profile can't be extended.
        (Some(FULL_ACCESS), _) | (None, Some("danger-full-access")) => {
            json!({"filesystem": {":root": "write"}, "network": {"enabled": true}})
        }
        (Some(former), _) => json!({"extends": former}),
        (None, Some("workspace-write")) => workspace(&settings["sandbox_workspace_write"], denied),
        (None, _) => json!({"extends": READ_ONLY}),
    }
}

fn sandbox_mode(settings: &Value) -> Option<&str> {
    let chosen = settings["profile"]
        .as_str()
        .and_then(|name| settings["profiles"][name]["sandbox_mode"].as_str());
    chosen.or(settings["sandbox_mode"].as_str())
}

/// A profile doesn't heed the `options` of the older sandbox settings, so they are said again in
/// its terms.
fn workspace(options: &Value, denied: &BTreeSet<String>) -> Value {
    let mut profile = json!({"extends": WORKSPACE});
    if options["network_access"] == true {
        profile["network"]["enabled"] = json!(true);
    }
    for (option, place) in [
        ("exclude_slash_tmp", ":slash_tmp"),
        ("exclude_tmpdir_env_var", ":tmpdir"),
    ] {
        if options[option] == true {
            profile["filesystem"][place] = json!("read");
        }
    }
    for root in options["writable_roots"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
    {
        // The longer path would win over the denial.
        if !denied
            .iter()
            .any(|folder| real_path(Path::new(root)).starts_with(folder))
        {
            profile["workspace_roots"][root] = json!(true);
        }
    }
    profile
}
