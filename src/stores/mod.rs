//! What the daemon keeps outside the vault. `docs/formats.md` describes each file.

mod known_vaults;
mod versioned;

pub use known_vaults::KnownVaults;

/// Makes the folder, or closes one that another program made, to everyone but the user.
pub fn make_private_folder(folder: &std::path::Path) -> std::io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    std::fs::set_permissions(folder, std::fs::Permissions::from_mode(0o700))
}
