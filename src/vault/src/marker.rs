//! The file that marks a folder as the vault, and gives it an id.

use std::io;

use disk::{Access, Folder};
use protocol::{Error, ErrorKind, Fact, Hint, Result, is_token, random_token, text, to_json};
use serde::{Deserialize, Serialize};

const FILE: &str = ".jarvis-vault.json";
const STAGED: &str = ".jarvis-vault.json.jarvis-tmp";
const VERSION: u32 = 1;
const ID_BYTES: usize = 16;

#[derive(Serialize, Deserialize)]
struct Marker {
    version: u32,
    #[serde(default)]
    id: String,
    /// The folder was the user's own vault before. The first release didn't record this.
    adopted: Option<bool>,
}

/// The id, which a copy of the vault has too. `NotInitialized` if the marker is missing or damaged.
pub fn read(root: &Folder) -> Result<String> {
    let damaged = || {
        ErrorKind::NotInitialized
            .of(Fact::MarkerDamaged)
            .hint(Hint::Adopt)
    };
    let text = match root.text(FILE, 64 * 1024) {
        Ok(Some(text)) => text,
        Ok(None) => {
            let error = ErrorKind::NotInitialized.of(Fact::Unmarked);
            return Err(error.hint(Hint::SetUp));
        }
        Err(cause) if cause.raw_os_error().is_none() => return Err(damaged()),
        Err(cause) => return Err(Error::io("read the vault's marker", cause)),
    };
    match serde_json::from_str(text::without_bom(&text)) {
        Ok(Marker {
            version: VERSION,
            id,
            ..
        }) if is_token(&id, ID_BYTES) => Ok(id),
        Ok(Marker { version, .. }) if version > VERSION => Err(Error::io(
            "read the vault's marker",
            "a newer Jarvis Vault wrote it",
        )),
        _ => Err(damaged()),
    }
}

/// `None` where the marker doesn't tell.
pub fn is_adopted(root: &Folder) -> Option<bool> {
    serde_json::from_str::<Marker>(text::without_bom(&root.text(FILE, 64 * 1024).ok()??))
        .ok()?
        .adopted
}

/// Without an `id` it draws a new one.
pub(crate) fn write(root: &Folder, id: Option<String>, adopted: bool) -> Result<String> {
    let id = id.map_or_else(|| random_token(ID_BYTES), Ok)?;
    let marker = Marker {
        version: VERSION,
        id,
        adopted: Some(adopted),
    };
    let save = || -> io::Result<()> {
        let _ = root.remove_file(STAGED);
        root.create_file(
            STAGED,
            format!("{}\n", to_json(&marker)).as_bytes(),
            Access::Inherited,
        )?;
        root.rename_over(STAGED, FILE)
            .inspect_err(|_| drop(root.remove_file(STAGED)))?;
        root.sync()
    };
    save().map_err(|cause| Error::io("write the vault's marker", cause))?;
    Ok(marker.id)
}
