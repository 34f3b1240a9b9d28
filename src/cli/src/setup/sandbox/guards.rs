//! The places that must stay outside, and whether sharing a path would let such a place in.

#![expect(
    clippy::disallowed_methods,
    reason = "it looks at what the sandbox is made of"
)]

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use storage::Trail;

use crate::{Problem, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// No part of the place is shared.
    Hidden,
    /// The place holds too much to be shared whole, but a part of it may be shared.
    InParts,
    /// Something outside runs what is in the place, or acts on it.
    ReadOnly,
}

struct Guard {
    keep: Keep,
    what: &'static str,
    trail: Trail,
    /// The device and the inode. They reveal the same folder under another name, as in a bind
    /// mount.
    identity: Option<(u64, u64)>,
}

#[derive(Default)]
pub struct Guards(Vec<Guard>);

impl Guards {
    pub fn add(&mut self, keep: Keep, what: &'static str, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let trail = Trail::follow(path)
            .map_err(|cause| Problem::io(format!("find {}", path.display()), cause))?;
        let identity = fs::metadata(path).ok().as_ref().map(identity);
        self.0.push(Guard {
            keep,
            what,
            trail,
            identity,
        });
        Ok(())
    }

    /// Why `path`, which is free of symlinks, can't be shared.
    pub fn objection(&self, path: &Path, access: Access) -> Option<String> {
        for guard in &self.0 {
            if let Some(objection) = guard.objection(path, access) {
                return Some(objection);
            }
        }
        let mut folders = path.ancestors();
        folders.find_map(|folder| self.alias(folder, &fs::metadata(folder).ok()?))
    }

    /// Like [`Self::objection`], for a path that the sandbox needs however much lies in it.
    pub fn exposure(&self, path: &Path) -> Option<String> {
        self.hidden()
            .find_map(|guard| guard.objection(path, Access::Read))
    }

    pub fn alias(&self, folder: &Path, metadata: &Metadata) -> Option<String> {
        let guard = self
            .hidden()
            .find(|guard| guard.identity == Some(identity(metadata)))?;
        Some(format!(
            "{} is {} under another name",
            folder.display(),
            guard.what
        ))
    }

    fn hidden(&self) -> impl Iterator<Item = &Guard> {
        self.0.iter().filter(|guard| guard.keep == Keep::Hidden)
    }
}

impl Guard {
    fn objection(&self, path: &Path, access: Access) -> Option<String> {
        let say = |relation: &str, place: &PathBuf| {
            Some(format!("it {relation} {} ({})", self.what, place.display()))
        };
        let end = &self.trail.end;
        let writes = access == Access::Write;
        if self.keep == Keep::ReadOnly && !writes {
            None
        } else if path == end {
            Some(format!("it is {}", self.what))
        } else if end.starts_with(path) {
            say("holds", end)
        } else if path.starts_with(end) && self.keep != Keep::InParts {
            say("lies in", end)
        } else if writes {
            // Whoever can replace a link on the way decides where the link leads.
            let mut links = self.trail.links.iter();
            let link = links.find(|link| link.place.starts_with(path))?;
            say("holds a link to", &link.place)
        } else {
            None
        }
    }
}

fn identity(metadata: &Metadata) -> (u64, u64) {
    (metadata.dev(), metadata.ino())
}
