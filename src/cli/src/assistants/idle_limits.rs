//! Limits of a profile that do nothing as they are, as after a typo.

use protocol::calls::{Call, ListFolders};
use protocol::text::fold_name;
use protocol::{Profile, VaultPath};

use crate::Context;
use crate::output::warn;

/// The profile is saved all the same, since a folder may be yet to come.
pub async fn warn_of_idle_limits(context: &Context, profile: &Profile) {
    let mut named = Vec::new();
    let mut found = Vec::new();
    for vault in &profile.vaults {
        let share = profile.share_in(vault);
        for pattern in share.see.iter().chain(&share.change).flatten() {
            let Some(folder) = folder_named_by(pattern) else {
                continue;
            };
            if may_have_folder(context, vault, &folder).await {
                found.push(folder);
            } else if !named.contains(&folder) {
                named.push(folder);
            }
        }
    }
    for folder in named.iter().filter(|folder| !found.contains(folder)) {
        warn(format!(
            "there is no folder \"{folder}\", or it is hidden. Check its spelling."
        ));
    }

    if profile.memory_additions
        && let Ok(status) = context.runtime_status().await
        && !status.obsidian.memory_enabled
    {
        warn("memory is off. `jarvis-vault config memory-enabled on` turns it on.");
    }
}

/// `None` for a pattern that may match anything else.
fn folder_named_by(pattern: &str) -> Option<VaultPath> {
    let anchored = pattern.trim_start_matches('!').strip_prefix('/')?;
    let path = anchored.strip_suffix('/')?;
    if path.contains(['*', '?', '[', '\\']) {
        return None;
    }
    VaultPath::parse(path).ok()
}

/// A pattern matches in any letter case. A vault that can't be listed may have any folder.
async fn may_have_folder(context: &Context, vault: &str, folder: &VaultPath) -> bool {
    let mut path = VaultPath::root();
    for name in folder.parts().map(fold_name) {
        let call = ListFolders {
            path,
            ..ListFolders::default()
        };
        let Ok(folders) = context.list(call.in_vault(vault.to_owned()), None).await else {
            return true;
        };
        let mut paths = folders.entries.into_iter().map(|entry| entry.path);
        match paths.find(|path| fold_name(path.name()) == name) {
            Some(inner) => path = inner,
            None => return false,
        }
    }
    true
}
