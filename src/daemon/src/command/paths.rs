//! Paths as arguments. A plain [`VaultPath`] may be the root; these may not.

use std::ops::Deref;

use protocol::{Error, ErrorKind, Result, VaultPath};
use schemars::JsonSchema;
use serde::Deserialize;

/// A file or a folder.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct EntryPath {
    path: VaultPath,
    has_trailing_slash: bool,
}

/// A file that may be new, and so can't end in a slash.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct FilePath(VaultPath);

impl EntryPath {
    pub fn as_file(&self) -> Result<&VaultPath> {
        if self.has_trailing_slash {
            return Err(ErrorKind::InvalidPath.because(format!(
                "\"{}/\" names a folder. Add a file name.",
                self.path
            )));
        }
        Ok(&self.path)
    }
}

impl TryFrom<String> for EntryPath {
    type Error = Error;

    fn try_from(spelled: String) -> Result<Self> {
        let path = VaultPath::parse(&spelled)?;
        if path.is_root() {
            return Err(
                ErrorKind::InvalidPath.because("the path is empty. Give one like notes/idea.md.")
            );
        }
        Ok(Self {
            path,
            has_trailing_slash: spelled.ends_with('/'),
        })
    }
}

impl TryFrom<String> for FilePath {
    type Error = Error;

    fn try_from(spelled: String) -> Result<Self> {
        EntryPath::try_from(spelled)?.as_file().cloned().map(Self)
    }
}

impl Deref for EntryPath {
    type Target = VaultPath;

    fn deref(&self) -> &VaultPath {
        &self.path
    }
}

impl Deref for FilePath {
    type Target = VaultPath;

    fn deref(&self) -> &VaultPath {
        &self.0
    }
}
