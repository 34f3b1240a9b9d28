//! Files that were meant as rule files, and have the wrong name or place.

use protocol::{Restriction, VaultPath};

use crate::inventory::Inventory;
use crate::rules::meant_rule_file;

/// The path of each misnamed rule file, and the name that it should have in the root.
pub fn misnamed_rule_files(inventory: &Inventory) -> Vec<(String, &'static str)> {
    let in_root = inventory
        .paths
        .iter()
        .filter(|(path, is_folder)| !is_folder && path.parent().is_root());
    let root = VaultPath::root();
    let dotted = inventory
        .dot_names
        .iter()
        .map(|(folder, name)| (folder, name.as_str()));
    let named = dotted.chain(in_root.map(|(path, _)| (&root, path.name())));
    let mut found: Vec<_> = named
        .filter_map(|(folder, name)| {
            let meant = meant_rule_file(name)
                .map(Restriction::file)
                .filter(|meant| !(folder.is_root() && name == *meant))?;
            Some((
                if folder.is_root() {
                    name.to_owned()
                } else {
                    format!("{folder}/{name}")
                },
                meant,
            ))
        })
        .collect();
    found.sort();
    found
}

/// Completes "it looks like a rule file, and …". A name without the dot is a note's, which an
/// assistant could write.
pub fn effect(path: &str) -> &'static str {
    let name = path.rsplit('/').next().unwrap_or(path);
    if name.starts_with('.') {
        "holds as one, though its name or place is wrong"
    } else {
        "is not read"
    }
}
