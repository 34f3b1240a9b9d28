//! The SHA-256 of a whole file.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Error, ErrorKind, Hint, Result, VaultPath};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Revision(pub [u8; 32]);

impl Revision {
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }

    /// `Conflict` unless `given` is this revision of the file at `path`, or none is given.
    pub fn check(self, path: &VaultPath, given: Option<&str>) -> Result<()> {
        match given.map(str::parse::<Self>) {
            Some(Ok(given)) if given != self => Err(Error::stale(path)),
            Some(Err(_)) => Err(Self::malformed()),
            _ => Ok(()),
        }
    }

    pub fn malformed() -> Error {
        ErrorKind::Conflict
            .because("\"revision\" is not 64 hex digits.")
            .hint(Hint::SendWholeRevision)
    }
}

impl FromStr for Revision {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut digest = [0; 32];
        hex::decode_to_slice(text, &mut digest)
            .map_err(|_| Error::invalid("a SHA-256 is 64 hex digits."))?;
        Ok(Self(digest))
    }
}

impl TryFrom<String> for Revision {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Revision> for String {
    fn from(revision: Revision) -> Self {
        hex::encode(revision.0)
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
