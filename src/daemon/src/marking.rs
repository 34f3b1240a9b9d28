//! Making a folder a vault.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use disk::Folder;
use protocol::{ChangedPart, Error, ErrorKind, Hint, Result};
use vault::marker;

use crate::host::VaultHost;
use crate::service::Service;

/// Does nothing to a folder that is marked. Otherwise `accept` gets the folder if it exists, and
/// gives the folder to mark or refuses.
fn mark(
    service: &Service,
    host: &VaultHost,
    adopted: bool,
    accept: impl FnOnce(Option<Folder>) -> Result<Folder>,
) -> Result<()> {
    let writer = host.writer_in_turn()?;
    let _writing = writer.lock()?;
    let root = unless_uninitialized(host.source.open_root())?;
    if let Some(root) = &root
        && unless_uninitialized(marker::read(root))?.is_some()
    {
        return Ok(());
    }
    disk::begin_change()?;
    host.source.mark(&accept(root)?, adopted)?;
    // If the rules can't be read, the folder is marked all the same, and `status` tells what is
    // wrong.
    if let Ok(vault) = host.source.open() {
        vault.keep_own_memory()?;
    }
    service.changed(ChangedPart::Vault);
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
        if let Some(root) = &root
            && has_visible_files(root)?
        {
            let error = ErrorKind::NotEmpty.because("the folder has files in it.");
            return Err(error.hint(Hint::Adopt));
        }
        if !by_user && service.hosting.known_vaults.held_a_vault(location) {
            let why = "this path held a vault before, and may be an empty mount point.";
            return Err(ErrorKind::Forbidden.because(why).hint(Hint::MountOrSetUp));
        }
        if let Some(root) = root {
            return Ok(root);
        }
        make_folder(location)?;
        host.source.open_root()
    })
}

fn has_visible_files(folder: &Folder) -> Result<bool> {
    let names = folder
        .names()
        .map_err(|cause| Error::io("read the folder", cause))?;
    Ok(names.iter().any(|name| !name.starts_with('.')))
}

fn make_folder(location: &Path) -> Result<()> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(location)
        .map_err(|cause| Error::io("make the vault's folder", cause))?;
    // The folders above are synced so that the new folder survives a power cut. Some of them are
    // not ours to open.
    for above in location.ancestors().skip(1) {
        if let Ok(folder) = Folder::open_root(above) {
            let _ = folder.sync();
        }
    }
    Ok(())
}

fn unless_uninitialized<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind == ErrorKind::NotInitialized => Ok(None),
        other => other.map(Some),
    }
}
