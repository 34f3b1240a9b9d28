//! What must be remembered of a vault's restricted files, since the rules alone can't tell it
//! again.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;

use protocol::{Restriction, Revision, VaultPath, to_json};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use storage::{Format, StateFile};

use super::snapshot::{Inherited, Renamed};
use super::trace::Trace;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    /// Each restricted file, and each folder that a rule names.
    pub entries: BTreeMap<VaultPath, Entry>,
    /// The vault had a folder `memory` with notes of the user's own when it was adopted.
    pub has_own_memory: bool,
}

/// Times are in nanoseconds since 1970.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Entry {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_folder: bool,
    /// A rule means this very file or folder.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_named: bool,
    /// `None` until the file that a commit is to move here has arrived.
    pub trace: Option<Trace>,
    /// The paths that it had while it was restricted. The rules go on judging it by these too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub former: Vec<VaultPath>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lifted: Vec<Restriction>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outranks: Vec<Restriction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inherited: Option<Inherited>,
    /// It is a new, exact copy of this restricted file, which a sync tool may be about to delete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub twin_of: Option<VaultPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gone_since: Option<i64>,
    /// Since when no rule has restricted it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub free_since: Option<i64>,
}

/// A flipped bit could turn one path into another, so the record comes with its hash.
#[derive(Serialize, Deserialize)]
struct Saved {
    checksum: Revision,
    record: Value,
}

impl Entry {
    /// Whether its restriction goes with it wherever it is moved.
    pub fn stands_alone(&self) -> bool {
        self.is_named || !self.former.is_empty() || self.inherited.is_some()
    }
}

impl Format for Saved {}

impl Record {
    /// `None` if there is no file.
    pub fn load(file: &Path) -> io::Result<Option<Self>> {
        if !file.try_exists()? {
            return Ok(None);
        }
        let damaged = || io::Error::new(io::ErrorKind::InvalidData, "it is damaged");
        let saved = StateFile::<Saved>::at(file.to_owned()).read()?;
        let saved = saved.ok_or_else(damaged)?;
        if saved.checksum != checksum_of(&saved.record) {
            return Err(damaged());
        }
        serde_json::from_value(saved.record)
            .map(Some)
            .map_err(|_| damaged())
    }

    pub fn save(&self, file: &Path) -> io::Result<()> {
        let record = to_json(self);
        let checksum = checksum_of(&record);
        StateFile::at(file.to_owned()).write(&Saved { checksum, record })
    }

    /// The entry at `top`, and those below it, each folder before its content.
    pub fn under<'a>(&'a self, top: &VaultPath) -> Vec<(&'a VaultPath, &'a Entry)> {
        at_and_below(&self.entries, top)
    }

    pub fn renamed(&self) -> HashMap<String, Renamed> {
        let mut renamed = HashMap::new();
        for (path, entry) in &self.entries {
            let fact = match &entry.twin_of {
                _ if !entry.former.is_empty() => Renamed {
                    path: path.clone(),
                    is_folder: entry.is_folder,
                    former: entry.former.clone(),
                    is_twin: false,
                    lifted: entry.lifted.clone(),
                    outranks: entry.outranks.clone(),
                },
                // A copy of a protected note is the maker's own to change.
                Some(original) => Renamed {
                    path: path.clone(),
                    is_folder: false,
                    former: vec![original.clone()],
                    is_twin: true,
                    lifted: vec![Restriction::Protected],
                    outranks: Vec::new(),
                },
                None => continue,
            };
            // The rules take two paths that differ only in letter case for the same path.
            let twin_in_case = renamed
                .remove(&path.folded())
                .map(|other: Renamed| other.former)
                .unwrap_or_default();
            renamed.insert(
                path.folded(),
                Renamed {
                    former: [fact.former.clone(), twin_in_case].concat(),
                    ..fact
                },
            );
        }
        renamed
    }
}

/// The entry at `top`, and those below it, by path.
pub fn at_and_below<'a, T>(
    map: &'a BTreeMap<VaultPath, T>,
    top: &VaultPath,
) -> Vec<(&'a VaultPath, &'a T)> {
    let alike = map
        .range(top..)
        .take_while(|(path, _)| path.as_str().starts_with(top.as_str()));
    alike
        .filter(|(path, _)| path.below(top).is_some())
        .collect()
}

/// Where `path` is once the file or folder `from` is called `to`.
pub fn carried(path: &VaultPath, from: &VaultPath, to: &VaultPath) -> Option<VaultPath> {
    match path.below(from)? {
        "" => Some(to.clone()),
        rest => to.join(rest).ok(),
    }
}

fn checksum_of(record: &Value) -> Revision {
    Revision::of(record.to_string().as_bytes())
}
