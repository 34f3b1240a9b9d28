//! What is stored of a working copy. The names of the fields are a format.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use disk::Stamp;
use notes::can_hold_links;
use protocol::{Revision, VaultPath, limits};
use serde::{Deserialize, Serialize};
use storage::Format;

use super::aside::Aside;
use super::handover::Handover;
use super::landing::Landing;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// Tells the assistant from an earlier one of the same name.
    pub token: String,
    /// New at each save.
    pub generation: String,
    /// A file that isn't listed here was never given, so its absence is no deletion.
    pub files: BTreeMap<VaultPath, Base>,
    /// Files that have left the base. A stray, such as `.git`, may still hold their text.
    #[serde(default)]
    pub former: BTreeMap<VaultPath, Base>,
    pub folders: BTreeSet<VaultPath>,
    pub aside: Vec<Aside>,
    pub landing: Option<Landing>,
    pub handover: Option<Handover>,
}

impl Format for Record {
    const IS_COMPACT: bool = true;
}

/// The last version of a file on which the copy and the vault agreed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Base {
    pub revision: Revision,
    pub bytes: u64,
    /// Its place among the [texts](super::texts). A file that can't be merged has none.
    pub text_at: Option<u64>,
    pub in_copy: Seen,
    pub in_vault: Seen,
}

/// A base, with the path that the file had then.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Original {
    pub path: VaultPath,
    pub base: Base,
}

/// Hashes of a file's stamp, which spare reading the file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    /// The same after a rename.
    pub identity: Option<u64>,
    /// The same for as long as the file has the base's content.
    pub version: Option<u64>,
}

impl Record {
    /// Takes a file out of the base.
    pub fn retire(&mut self, path: &VaultPath) {
        self.former.extend(self.files.remove_entry(path));
    }

    pub fn originals_where(&self, is_wanted: impl Fn(&VaultPath, &Base) -> bool) -> Vec<Original> {
        let wanted = self
            .files
            .iter()
            .filter(|(path, base)| is_wanted(path, base));
        wanted.map(Original::of).collect()
    }

    /// Those that have not come back under their path.
    pub fn former_files(&self) -> Vec<Original> {
        let former = self.former.iter();
        let absent = former.filter(|(path, _)| !self.files.contains_key(*path));
        absent.map(Original::of).collect()
    }
}

impl Original {
    fn of((path, base): (&VaultPath, &Base)) -> Self {
        Self {
            path: path.clone(),
            base: *base,
        }
    }
}

impl Base {
    /// Such a file stays when the rest of the copy goes, so that it isn't copied at each start.
    pub fn is_large_attachment(&self, path: &VaultPath) -> bool {
        self.bytes >= limits::KEPT_ATTACHMENT_BYTES
            && self.text_at.is_none()
            && !can_hold_links(path)
    }
}

impl Seen {
    /// For a file that had the base's content at `moment`, and that a program may be writing.
    pub fn at(stamp: &Stamp, moment: SystemTime) -> Self {
        if stamp.is_settled(moment) {
            Self::at_rest(stamp)
        } else {
            Self::changed(stamp)
        }
    }

    /// For a file that has the base's content, and that no program is writing.
    pub fn at_rest(stamp: &Stamp) -> Self {
        Self {
            identity: identity_of(stamp),
            version: Some(version_of(stamp)),
        }
    }

    /// For a file that may not have the base's content.
    pub fn changed(stamp: &Stamp) -> Self {
        Self {
            identity: identity_of(stamp),
            version: None,
        }
    }

    pub fn is_unchanged(&self, stamp: &Stamp) -> bool {
        self.version == Some(version_of(stamp))
    }

    pub fn is_same_file(&self, stamp: &Stamp) -> bool {
        self.identity.is_some() && self.identity == identity_of(stamp)
    }
}

/// An inode alone is no identity, since a new file often gets that of a deleted one.
pub fn identity_of(stamp: &Stamp) -> Option<u64> {
    Some(hash(&[stamp.inode, stamp.born? as u64]))
}

fn version_of(stamp: &Stamp) -> u64 {
    hash(&[
        stamp.inode,
        stamp.bytes,
        stamp.modified as u64,
        stamp.changed as u64,
    ])
}

/// The hashes are stored, and those of the standard library may change with the compiler.
fn hash(numbers: &[u64]) -> u64 {
    const ODD_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut hash: u64 = 0;
    for number in numbers {
        hash = (hash ^ number).wrapping_mul(ODD_MULTIPLIER);
        hash ^= hash >> 32;
    }
    hash
}
