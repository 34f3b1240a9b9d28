//! Copying the deleted files that a plan had no room for into the checkpoints, a few at a time.

use std::io::{self, Read};

use bytes::Bytes;
use protocol::{Error, Result, Revision, VaultPath, limits};

use crate::checkpoints::Checkpoints;
use crate::plan::{Contents, Step};
use crate::view::Vault;

const BYTES_AT_ONCE: usize = 16 << 20;

/// The steps in `applied` have just been carried out, so their files are in the trash. The contents
/// in `saved` are in the checkpoints already.
pub fn copy_deleted_files(
    vault: &Vault,
    applied: &[Step],
    saved: &Contents,
    checkpoints: &Checkpoints,
) -> Result<()> {
    let mut copies = Contents::new();
    let mut bytes = 0;
    for step in applied {
        let Step::Trash {
            from,
            id,
            recorded,
            revision,
            ..
        } = step
        else {
            continue;
        };
        if saved.contains_key(revision) {
            continue;
        }
        let content = read_from_trash(vault, id, recorded);
        let Some(content) =
            content.map_err(|cause| Error::io(format!("copy \"{from}\" for undo"), cause))?
        else {
            continue;
        };
        if Revision::of(&content) != *revision {
            return Err(Error::stale(from));
        }
        bytes += content.len();
        copies.insert(*revision, content);
        if bytes >= BYTES_AT_ONCE {
            checkpoints.add_contents(&std::mem::take(&mut copies))?;
            bytes = 0;
        }
    }
    if copies.is_empty() {
        Ok(())
    } else {
        checkpoints.add_contents(&copies)
    }
}

/// `None` for a file that is too large to get a copy.
fn read_from_trash(vault: &Vault, id: &str, recorded: &VaultPath) -> io::Result<Option<Bytes>> {
    let (file, stamp) = vault.trash().slot(id)?.file(recorded.name())?;
    if stamp.bytes > limits::DELETED_COPY_BYTES {
        return Ok(None);
    }
    let mut content = Vec::with_capacity(stamp.bytes as usize);
    file.take(limits::DELETED_COPY_BYTES)
        .read_to_end(&mut content)?;
    Ok(Some(content.into()))
}
