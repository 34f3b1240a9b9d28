//! Files that no rule hides, and that are invisible all the same for being links.

use std::collections::BTreeMap;
use std::path::Path;

use disk::{Folder, LinkKind};
use protocol::VaultPath;
use protocol::words::{count, first_few};

use crate::inventory::Inventory;
use crate::rules::Rules;

const PLACES_NAMED: usize = 5;
/// A symlink may lead to a whole disk.
const ENTRIES_COUNTED: usize = 20_000;

pub fn unintended<'a>(
    inventory: &'a Inventory,
    rules: &Rules,
    kind: LinkKind,
) -> Vec<&'a VaultPath> {
    let is_hidden = |path| {
        rules.hides_by_pattern(path, false)
            || (kind == LinkKind::Symbolic && rules.hides_by_pattern(path, true))
    };
    let links = inventory
        .links
        .iter()
        .filter(|(path, own)| *own == kind && !is_hidden(path));
    let mut paths: Vec<_> = links.map(|(path, _)| path).collect();
    paths.sort();
    paths
}

/// The files themselves, or if they are many the top folders with their counts.
pub fn places(paths: &[&VaultPath]) -> String {
    if paths.len() <= PLACES_NAMED {
        return listed(paths.iter().map(|path| format!("\"{path}\"")));
    }
    let mut counts: BTreeMap<Option<&str>, usize> = BTreeMap::new();
    for path in paths {
        *counts
            .entry(path.as_str().split_once('/').map(|(top, _)| top))
            .or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    listed(counts.into_iter().map(|(top, count)| match top {
        Some(top) => format!("{count} in \"{top}/\""),
        None => format!("{count} in the vault's root"),
    }))
}

/// The symlinks, a folder with the number of notes behind it. `location` is the vault's folder.
pub fn symlinks(paths: &[&VaultPath], location: &Path) -> String {
    listed(paths.iter().map(|path| {
        let Ok(folder) = Folder::open_root(&location.join(path.as_str())) else {
            return format!("\"{path}\"");
        };
        let behind = Inventory::take(&folder, ENTRIES_COUNTED);
        let notes = behind
            .paths
            .iter()
            .filter(|(path, is_folder)| !is_folder && path.is_markdown())
            .count();
        format!(
            "\"{path}/\" with {}{}",
            if behind.is_complete { "" } else { "at least " },
            count(notes, "note")
        )
    }))
}

fn listed(items: impl Iterator<Item = String>) -> String {
    first_few(items, PLACES_NAMED)
}
