//! Making a folder a vault.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;

use disk::Folder;
use protocol::{ChangedPart, Error, ErrorKind, Remedy, Result};
use vault::marker;

use crate::host::VaultHost;
use crate::service::Service;

/// Harmless on a folder that is marked. Otherwise `accept` gets the folder, if it exists, and gives
/// it back.
fn mark(
    service: &Service,
    host: &VaultHost,
    adopted: bool,
    accept: impl FnOnce(Option<Folder>) -> Result<Folder>,
) -> Result<()> {
    let writer = host.writer_in_turn()?;
    let _writing = writer.lock()?;
    let root = unless_uninitialized(host.source.open_root())?;
    if root
        .as_ref()
        .map(|root| unless_uninitialized(marker::read(root)))
        .transpose()?
        .flatten()
        .is_none()
    {
        disk::begin_change()?;
        host.source.mark(&accept(root)?, adopted)?;
        // Where the rules can't be read, the folder is marked all the same, and `status` tells what
        // is wrong.
        if let Ok(vault) = host.source.open() {
            vault.keep_own_memory()?;
        }
        service.changed(ChangedPart::Vault);
    }
    Ok(())
}

pub fn adopt(service: &Service, host: &VaultHost) -> Result<()> {
    let missing = || {
        ErrorKind::NotFound.because(format!(
            "there is no folder {} to adopt.",
            host.source.location().display()
        ))
    };
    mark(service, host, true, |root| {
        let root = root.ok_or_else(missing)?;
        host.source.check_is_whole_vault(&root)?;
        Ok(root)
    })
}

/// Marks an empty folder, or makes one. Only the user may do so where a vault has been.
pub fn initialize(service: &Service, host: &VaultHost, by_user: bool) -> Result<()> {
    let location = host.source.location();
    mark(service, host, false, |root| {
        let names = root.as_ref().map_or(Ok(Vec::new()), Folder::names);
        if names
            .map_err(|cause| Error::io("read the folder", cause))?
            .iter()
            .any(|name| !name.starts_with('.'))
        {
            return Err(ErrorKind::NotEmpty
                .because(format!("the folder has files in it. {}", Remedy::Adopt)));
        }
        if !by_user && service.hosting.known_vaults.held_a_vault(location) {
            return Err(ErrorKind::Forbidden.because(format!(
                "this path held a vault before, and may be an empty mount point. {}",
                Remedy::MountOrSetUp
            )));
        }
        if let Some(root) = root {
            return Ok(root);
        }
        let made = DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(location);
        made.map_err(|cause| Error::io("make the vault's folder", cause))?;
        // So that the new folder survives a power cut. Some of those above are not ours to open.
        location
            .ancestors()
            .skip(1)
            .for_each(|above| drop(Folder::open_root(above).and_then(|it| it.sync())));
        host.source.open_root()
    })
}

fn unless_uninitialized<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind == ErrorKind::NotInitialized => Ok(None),
        other => other.map(Some),
    }
}
