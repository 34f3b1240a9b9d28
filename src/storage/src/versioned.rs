//! A JSON file in the state folder that says which version of its format it holds.

use std::io;
use std::path::Path;

use disk::save_private;
use protocol::text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Turns one version's content into the next's.
pub type Migration = fn(Value) -> Value;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// The default if there is no file. `Unsupported` if a later release wrote it.
pub fn load<T: DeserializeOwned + Default>(path: &Path) -> io::Result<T> {
    load_migrated(path, &[])
}

/// Like [`load`], for a format that has had one more version than `migrations`.
pub fn load_migrated<T: DeserializeOwned + Default>(
    path: &Path,
    migrations: &[Migration],
) -> io::Result<T> {
    let text = match std::fs::read_to_string(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(T::default()),
        read => read?,
    };
    let damaged = |cause: serde_json::Error| {
        io::Error::new(
            io::ErrorKind::InvalidData,
            format!("it is damaged: {cause}"),
        )
    };
    let file: Versioned<Value> = serde_json::from_str(text::without_bom(&text)).map_err(damaged)?;
    let due = (file.version as usize)
        .checked_sub(1)
        .and_then(|done| migrations.get(done..))
        .ok_or_else(newer)?;
    serde_json::from_value(
        due.iter()
            .fold(file.content, |content, migrate| migrate(content)),
    )
    .map_err(damaged)
}

pub fn save(path: &Path, content: &impl Serialize) -> io::Result<()> {
    save_as(1, path, content)
}

/// Never overwrites a later version.
pub fn save_as(version: u32, path: &Path, content: &impl Serialize) -> io::Result<()> {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    if serde_json::from_str(text::without_bom(&text))
        .is_ok_and(|old: Versioned<Value>| old.version > version)
    {
        return Err(newer());
    }
    path.parent()
        .map_or(Ok(()), crate::places::make_private_folder)?;
    save_private(
        path,
        &serde_json::to_vec_pretty(&Versioned { version, content })?,
    )
}

fn newer() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "a newer Jarvis Vault wrote it")
}
