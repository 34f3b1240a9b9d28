//! Which vault a folder is. One that has moved is the same vault, and a copy beside its original is
//! another.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use disk::{Folder, Stamp};
use protocol::Revision;
use serde::{Deserialize, Serialize};

use crate::marker;

/// Tells a file or folder from any other, wherever it is. The device is left out, since its number
/// changes between boots.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FolderId {
    inode: u64,
    /// The birth time, in nanoseconds since 1970. An inode's number is used again, but not with the
    /// same birth time.
    born: Option<i64>,
}

impl FolderId {
    /// Without a birth time, a later file may get the same identity.
    pub fn is_unique(&self) -> bool {
        self.born.is_some()
    }
}

impl From<&Stamp> for FolderId {
    fn from(stamp: &Stamp) -> Self {
        Self {
            inode: stamp.inode,
            born: stamp.born.and_then(|born| born.try_into().ok()),
        }
    }
}

/// A marked folder, as it was last seen.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Identity {
    /// Keys the vault's checkpoints, index and grants. It is the marker's, unless the vault is a
    /// copy.
    pub id: String,
    pub marker: String,
    pub location: PathBuf,
    folder: FolderId,
}

impl Identity {
    fn new(id: &str, marker: &str, location: &Path, root: &Stamp) -> Self {
        Self {
            id: id.to_owned(),
            marker: marker.to_owned(),
            location: location.to_owned(),
            folder: root.into(),
        }
    }

    /// Without a birth time, an equal inode elsewhere may be chance.
    pub fn is_folder(&self, location: &Path, root: &Stamp) -> bool {
        self.folder == root.into() && (self.folder.born.is_some() || self.location == location)
    }
}

/// The entries to save, of which the last is the folder's own. `locations` are all that have held a
/// vault.
pub(super) fn identify(
    known: &[Identity],
    locations: &BTreeSet<PathBuf>,
    marker: &str,
    location: &Path,
    root: &Stamp,
) -> Vec<Identity> {
    let other_at =
        |place: &Path| marked_folder(place, marker).filter(|found| !found.is_same_file(root));
    let mut kin: Vec<Identity> = known
        .iter()
        .filter(|entry| entry.marker == marker)
        .cloned()
        .collect();
    if kin.is_empty() && !locations.contains(location) {
        // An earlier release knew the original by its location alone.
        kin.extend(
            locations
                .iter()
                .find_map(|place| Some(Identity::new(marker, marker, place, &other_at(place)?))),
        );
    }
    // A snapshot of a whole file system has its original's inode and birth time.
    let is_snapshot =
        |entry: &Identity| other_at(&entry.location).is_some_and(|it| entry.folder == (&it).into());
    let same_folder = kin
        .iter()
        .position(|entry| entry.folder == root.into() && !is_snapshot(entry));
    let same_place = || kin.iter().position(|entry| entry.location == location);
    let moved_across_disks = || {
        let have_all_left = kin.iter().all(|entry| other_at(&entry.location).is_none());
        if have_all_left && !kin.is_empty() {
            Some(0)
        } else {
            None
        }
    };
    let id = match same_folder.or_else(same_place).or_else(moved_across_disks) {
        Some(position) => kin.remove(position).id,
        None if kin.is_empty() => marker.to_owned(),
        // The id is not random, so that it stays the same even if a full disk keeps it from being
        // saved.
        None => Revision::of(format!("{marker}{location:?}{:?}", FolderId::from(root)).as_bytes())
            .to_string()
            .chars()
            .take(marker.len())
            .collect(),
    };
    kin.push(Identity::new(&id, marker, location, root));
    kin
}

/// The folder may be another vault's, whose silent disk must not hold up this vault.
fn marked_folder(location: &Path, marker: &str) -> Option<Stamp> {
    let own_location = location.to_owned();
    let look = move || {
        let folder = Folder::open_root(&own_location).ok()?;
        Some((marker::read(&folder).ok()?, Stamp::of(&folder).ok()?))
    };
    let (found, stamp) = disk::unless_stalled(location, look)??;
    (found == marker).then_some(stamp)
}
