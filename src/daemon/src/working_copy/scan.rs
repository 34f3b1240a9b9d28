//! All that is in a copy, of which nothing is trusted.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::fs::File;
use std::io;

use disk::{Folder, Kind, Named, Stamp, is_absence};
use protocol::{LeftOut, VaultPath, limits};

use super::record::identity_of;

/// Leaves room for folders, and for what the assistant adds to a copy of the largest size.
const MOST_ENTRIES: usize = 4 * limits::COPY_FILES;

pub struct Scan {
    pub files: HashMap<VaultPath, Stamp>,
    /// The top folder is here too.
    pub folders: BTreeMap<VaultPath, Stamp>,
    pub strays: Vec<Stray>,
    /// The paths of the strays, as far as their names could be in a vault.
    stray_paths: HashSet<VaultPath>,
}

/// An entry that can't be in a vault, for its name or its type.
pub struct Stray {
    pub folder: VaultPath,
    pub name: OsString,
    stamp: Stamp,
    reason: &'static str,
}

impl Scan {
    pub fn empty() -> Self {
        Self {
            files: HashMap::new(),
            folders: BTreeMap::new(),
            strays: Vec::new(),
            stray_paths: HashSet::new(),
        }
    }

    /// Fails if a folder can't be listed, since its files would be taken for deleted.
    pub fn of(top: &Folder) -> io::Result<Self> {
        let mut scan = Self::empty();
        scan.folders.insert(VaultPath::root(), Stamp::of(top)?);
        let mut waiting = vec![VaultPath::root()];
        while let Some(folder) = waiting.pop() {
            for entry in entries_of(top, folder.as_str())? {
                waiting.extend(scan.add(top, &folder, entry));
            }
            if scan.files.len() + scan.folders.len() + scan.strays.len() > MOST_ENTRIES {
                return Err(io::Error::other("it holds too many files"));
            }
        }
        scan.strays.sort_by_cached_key(Stray::path);
        Ok(scan)
    }

    /// Gives the entry's path if it is a folder that must be scanned too.
    fn add(&mut self, top: &Folder, folder: &VaultPath, entry: Named) -> Option<VaultPath> {
        let Named { name, stamp } = entry;
        let path = name.to_str().and_then(|name| folder.join(name).ok());
        let reason = match (path, stamp.kind) {
            (Some(path), Kind::File) => {
                self.files.insert(path, stamp);
                return None;
            }
            (Some(path), Kind::Folder) => {
                self.folders.insert(path.clone(), stamp);
                return Some(path);
            }
            (Some(path), Kind::Other) => {
                self.stray_paths.insert(path);
                "it is a link or a special file."
            }
            (None, _) if name.as_encoded_bytes().starts_with(b".") => "its name starts with a dot.",
            (None, _) => "a vault can't have that name.",
        };
        let stray = Stray {
            folder: folder.clone(),
            name,
            stamp,
            reason,
        };
        // Agents leave empty dot folders behind, which hold nobody's work.
        let is_empty_folder = stamp.kind == Kind::Folder
            && entries_of(top, &stray.path()).is_ok_and(|inner| inner.is_empty());
        if !is_empty_folder {
            self.strays.push(stray);
        }
        None
    }

    /// Whether a link or special file has taken the place of this path, or of a folder above it.
    pub fn obscures(&self, path: &VaultPath) -> bool {
        !self.stray_paths.is_empty() && path.lineage().any(|it| self.stray_paths.contains(&it))
    }

    /// Whether something can be put at this path with nothing in its way.
    pub fn is_free(&self, path: &VaultPath) -> bool {
        let is_behind_a_file =
            !self.files.is_empty() && path.lineage().any(|it| self.files.contains_key(&it));
        !is_behind_a_file && !self.folders.contains_key(path) && !self.obscures(path)
    }

    /// The identities of the strays, and of all that is inside them.
    pub fn stray_identities(&self, top: &Folder) -> HashSet<u64> {
        let mut identities = HashSet::new();
        let mut waiting: Vec<(String, Stamp)> = Vec::new();
        waiting.extend(self.strays.iter().map(|stray| (stray.path(), stray.stamp)));
        while let Some((path, stamp)) = waiting.pop() {
            identities.extend(identity_of(&stamp));
            let is_in_reach = path.len() < limits::PATH_BYTES && identities.len() < MOST_ENTRIES;
            if stamp.kind == Kind::Folder && is_in_reach {
                for inner in entries_of(top, &path).unwrap_or_default() {
                    waiting.push((format!("{path}/{}", inner.name.display()), inner.stamp));
                }
            }
        }
        identities
    }
}

impl Stray {
    /// With U+FFFD for bytes that aren't UTF-8.
    fn path(&self) -> String {
        if self.folder.is_root() {
            self.name.display().to_string()
        } else {
            format!("{}/{}", self.folder, self.name.display())
        }
    }

    pub fn left_out(&self) -> LeftOut {
        LeftOut {
            path: self.path(),
            reason: self.reason.to_owned(),
        }
    }
}

/// Opens a file of the copy, even if the assistant has taken the right to read it away.
pub fn open_file(top: &Folder, path: &VaultPath) -> io::Result<(File, Stamp)> {
    let (file, stamp) = match top.file(path.as_str()) {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            top.set_mode(path.as_str(), 0o600)?;
            top.file(path.as_str())?
        }
        opened => opened?,
    };
    if stamp.kind != Kind::File {
        return Err(io::Error::other("it is no ordinary file"));
    }
    Ok((file, stamp))
}

/// The folder may go while a running assistant is scanned. Its files then can't be accounted for.
fn entries_of(top: &Folder, path: &str) -> io::Result<Vec<Named>> {
    match top.folder(path).and_then(|folder| folder.entries()) {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            top.folder_to_change(path)?.entries()
        }
        Err(cause) if is_absence(&cause) => Err(io::Error::other("it changed while it was read")),
        listed => listed,
    }
}
