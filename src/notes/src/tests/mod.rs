mod blocks;
mod dates;
mod editing;
mod generated;
mod parsing;
mod properties;
mod relinking;
mod renaming;
mod resolving;
mod tasks;

use protocol::VaultPath;

fn edit(text: &str, edits: &[(crate::Target, &str)]) -> protocol::Result<crate::Edited> {
    crate::edit(&path("note.md"), text, edits)
}

fn path(path: &str) -> VaultPath {
    VaultPath::parse(path).unwrap()
}
