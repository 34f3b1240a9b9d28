//! Paths as arguments. A plain [`VaultPath`] may be the root; these may not.

use std::ops::Deref;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, Hint, Result, VaultPath};

/// A file or a folder.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct EntryPath {
    path: VaultPath,
    has_trailing_slash: bool,
}

/// A file that may be new, and so can't end in a slash.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct FilePath(VaultPath);

impl EntryPath {
    pub fn as_file(&self) -> Result<&VaultPath> {
        if self.has_trailing_slash {
            return Err(ErrorKind::InvalidPath
                .because(format!("\"{}/\" names a folder.", self.path))
                .hint(Hint::AddFileName));
        }
        Ok(&self.path)
    }
}

impl FromStr for EntryPath {
    type Err = Error;

    fn from_str(spelled: &str) -> Result<Self> {
        let path = VaultPath::parse(spelled)?;
        if path.is_root() {
            return Err(ErrorKind::InvalidPath
                .because("the path is empty.")
                .hint(Hint::GiveAPath));
        }
        Ok(Self {
            path,
            has_trailing_slash: spelled.ends_with('/'),
        })
    }
}

impl FromStr for FilePath {
    type Err = Error;

    fn from_str(spelled: &str) -> Result<Self> {
        let entry: EntryPath = spelled.parse()?;
        Ok(Self(entry.as_file()?.clone()))
    }
}

impl TryFrom<String> for EntryPath {
    type Error = Error;

    fn try_from(spelled: String) -> Result<Self> {
        spelled.parse()
    }
}

impl TryFrom<String> for FilePath {
    type Error = Error;

    fn try_from(spelled: String) -> Result<Self> {
        spelled.parse()
    }
}

/// For a path that a reply gave. If it is the root, the daemon refuses the call.
impl From<VaultPath> for EntryPath {
    fn from(path: VaultPath) -> Self {
        Self {
            path,
            has_trailing_slash: false,
        }
    }
}

/// For a path that a reply gave. If it is the root, the daemon refuses the call.
impl From<VaultPath> for FilePath {
    fn from(path: VaultPath) -> Self {
        Self(path)
    }
}

impl From<EntryPath> for String {
    fn from(entry: EntryPath) -> Self {
        if entry.has_trailing_slash {
            format!("{}/", entry.path)
        } else {
            entry.path.into()
        }
    }
}

impl From<FilePath> for String {
    fn from(file: FilePath) -> Self {
        file.0.into()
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
