//! The vaults that Obsidian knows, from its own list. No vault is opened for this.

#![expect(
    clippy::disallowed_methods,
    reason = "it reads Obsidian's list of vaults"
)]

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use gtk::{gio, glib};
use protocol::text;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct KnownVault {
    pub path: String,
    /// When Obsidian last opened it, in milliseconds.
    #[serde(default)]
    ts: u64,
}

#[derive(Deserialize)]
struct List {
    vaults: BTreeMap<String, KnownVault>,
}

impl KnownVault {
    pub fn name(&self) -> String {
        let folder = Path::new(&self.path).file_name().unwrap_or_default();
        text::printable_line(&folder.to_string_lossy())
    }
}

/// The last used first. Those whose folder has gone are left out.
pub async fn known_vaults() -> Vec<KnownVault> {
    let home = glib::home_dir();
    let flatpak = home.join(".var/app/md.obsidian.Obsidian/config");
    let snap = home.join("snap/obsidian/current/.config");
    let folders = [glib::user_config_dir(), flatpak, snap];
    gio::spawn_blocking(move || listed_in(&folders))
        .await
        .unwrap_or_default()
}

fn listed_in(config_folders: &[PathBuf]) -> Vec<KnownVault> {
    let texts = config_folders
        .iter()
        .filter_map(|folder| std::fs::read_to_string(folder.join("obsidian/obsidian.json")).ok());
    let lists =
        texts.filter_map(|json| serde_json::from_str::<List>(text::without_bom(&json)).ok());
    let mut vaults: Vec<_> = lists.flat_map(|list| list.vaults.into_values()).collect();
    vaults.sort_by_key(|vault| Reverse(vault.ts));
    let mut seen = HashSet::new();
    vaults.retain(|vault| seen.insert(vault.path.clone()) && Path::new(&vault.path).is_dir());
    vaults
}
