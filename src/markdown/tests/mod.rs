mod parsing;
mod resolving;

use crate::values::VaultPath;

fn path(path: &str) -> VaultPath {
    VaultPath::parse(path).unwrap()
}
