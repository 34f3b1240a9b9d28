mod dates;
mod editing;
mod generated;
mod parsing;
mod properties;
mod relinking;
mod resolving;

use crate::values::VaultPath;

fn path(path: &str) -> VaultPath {
    VaultPath::parse(path).unwrap()
}
