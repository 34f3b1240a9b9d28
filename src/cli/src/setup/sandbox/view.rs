//! The files that exist inside. It starts empty, so a path that nobody thought of is outside.

#![expect(
    clippy::disallowed_methods,
    reason = "it looks at what the sandbox is made of"
)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::fs::{MemfdFlags, memfd_create};
use storage::{Link, Trail};

use super::guards::{Access, Guards};
use super::{COPY, MARK};

pub const SYSTEM_FOLDERS: [&str; 10] = [
    "/usr",
    "/etc",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/sys",
    "/nix/store",
    "/gnu/store",
];
/// Each is often a link that leaves /etc.
const SYSTEM_FILES: [&str; 2] = ["/etc/resolv.conf", "/etc/localtime"];

/// Why a path stays outside.
pub type Objection = String;

pub struct View {
    guards: Guards,
    /// In this order a folder comes before what lies in it, as its mount must.
    shares: BTreeMap<PathBuf, Access>,
    links: BTreeSet<Link>,
    covered: BTreeSet<PathBuf>,
    empty_folders: Vec<PathBuf>,
    /// By the place of each copy.
    originals: BTreeMap<PathBuf, File>,
    /// A working copy takes the place of this machine's own folder of that name.
    pub has_working_copy: bool,
}

impl View {
    pub fn of_system(guards: Guards) -> Result<Self, Objection> {
        let mut view = Self {
            guards,
            shares: BTreeMap::new(),
            links: BTreeSet::new(),
            covered: BTreeSet::new(),
            empty_folders: Vec::new(),
            originals: BTreeMap::new(),
            has_working_copy: false,
        };
        for path in SYSTEM_FOLDERS
            .iter()
            .chain(&SYSTEM_FILES)
            .map(Path::new)
            .filter(|path| path.exists())
        {
            let trail = Trail::follow(path)
                .map_err(|cause| format!("{} can't be followed: {cause}", path.display()))?;
            view.need(&trail.end)?;
            if !view.holds(&trail.end) {
                view.shares.insert(trail.end, Access::Read);
            }
            view.links.extend(trail.links);
        }
        Ok(view)
    }

    /// Checks a path without which there is no sandbox.
    fn need(&self, path: &Path) -> Result<(), Objection> {
        match self.guards.exposure(path) {
            Some(why) => Err(format!("it needs {}, but {why}", path.display())),
            None => Ok(()),
        }
    }

    pub fn share(&mut self, path: &Path, access: Access) -> Result<(), Objection> {
        let trail = existing(path)?;
        if let Some(objection) = self.guards.objection(&trail.end, access) {
            return Err(objection);
        }
        self.covered.extend(self.doors_in(&trail.end)?);
        let widest = self.shares.entry(trail.end).or_insert(access);
        *widest = access.max(*widest);
        self.links.extend(trail.links);
        Ok(())
    }

    /// Shares the path for reading, unless it is inside already.
    pub fn offer(&mut self, path: &Path) -> Result<(), Objection> {
        let trail = existing(path)?;
        if !self.holds(&trail.end) {
            return self.share(path, Access::Read);
        }
        self.links.extend(trail.links);
        Ok(())
    }

    /// Makes the folder inside, with the symlinks that lead to it.
    pub fn make_empty(&mut self, folder: &Path) -> Result<(), Objection> {
        let trail = Trail::follow(folder).map_err(|cause| cause.to_string())?;
        self.links.extend(trail.links);
        self.empty_folders.push(trail.end);
        Ok(())
    }

    /// Puts a copy inside, which may be changed and is gone at the end. A file that is missing or
    /// guarded stays out.
    pub fn copy(&mut self, file: &Path) {
        let Ok(Trail { links, end }) = existing(file) else {
            return;
        };
        if self.guards.objection(&end, Access::Read).is_none()
            && let Ok(original) = File::open(&end)
        {
            self.links.extend(links);
            self.originals.insert(end, original);
        }
    }

    /// Gives a [copy](Self::copy) another text.
    pub fn rewrite_copy(
        &mut self,
        file: &Path,
        rewrite: impl FnOnce(String) -> String,
    ) -> io::Result<()> {
        let Ok(Trail { end, .. }) = existing(file) else {
            return Ok(());
        };
        if let Some(original) = self.originals.get_mut(&end)
            && let Ok(text) = fs::read_to_string(&end)
        {
            // Settings may hold secrets, which no temporary file should.
            let mut rewritten = File::from(memfd_create("settings", MemfdFlags::CLOEXEC)?);
            rewritten.write_all(rewrite(text).as_bytes())?;
            rewritten.rewind()?;
            *original = rewritten;
        }
        Ok(())
    }

    /// Where a path of this machine is found inside.
    pub fn inside(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(COPY) {
            Ok(rest) if self.has_working_copy => Path::new(MARK).join("work").join(rest),
            _ => path.to_owned(),
        }
    }

    /// The open files that [`Self::mount`] tells bubblewrap to copy. In a shared folder, a copy
    /// would overwrite the original.
    pub fn copies(&self) -> impl Iterator<Item = (&PathBuf, &File)> {
        self.originals
            .iter()
            .filter(|(place, _)| !self.holds(place))
    }

    /// Whether the path is outside, and could be shared.
    pub fn lacks(&self, path: &Path) -> bool {
        existing(path).is_ok_and(|Trail { end, .. }| {
            !self.holds(&end) && self.guards.objection(&end, Access::Read).is_none()
        })
    }

    pub fn mount(&self, bwrap: &mut Command) {
        for folder in &self.empty_folders {
            bwrap.arg("--dir").arg(self.inside(folder));
        }
        for (place, original) in self.copies() {
            let descriptor = original.as_raw_fd().to_string();
            bwrap
                .args(["--perms", "0600", "--file", &descriptor])
                .arg(self.inside(place));
        }
        for (path, access) in &self.shares {
            let option = match access {
                Access::Write => "--bind",
                Access::Read => "--ro-bind",
            };
            bwrap.arg(option).arg(path).arg(self.inside(path));
        }
        for link in self.links.iter().filter(|link| !self.holds(&link.place)) {
            let target = self.inside(&link.target);
            bwrap
                .arg("--symlink")
                .arg(target)
                .arg(self.inside(&link.place));
        }
        for path in &self.covered {
            let place = self.inside(path);
            if path.is_dir() {
                bwrap
                    .arg("--tmpfs")
                    .arg(&place)
                    .arg("--remount-ro")
                    .arg(&place);
            } else {
                bwrap.args(["--ro-bind", "/dev/null"]).arg(place);
            }
        }
    }

    /// `path` is free of symlinks.
    pub fn holds(&self, path: &Path) -> bool {
        path.ancestors()
            .any(|folder| self.shares.contains_key(folder))
    }

    /// Finds the sockets and pipes under `root`, which lead outside even from a read-only mount. A
    /// folder that can't be listed counts too, because it may hold a socket.
    fn doors_in(&self, root: &Path) -> Result<Vec<PathBuf>, Objection> {
        let mut doors = Vec::new();
        let mut folders = Vec::new();
        if root.is_dir() {
            folders.push(root.to_owned());
        }
        while let Some(folder) = folders.pop() {
            let Ok(entries) =
                fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>)
            else {
                if folder.is_dir() {
                    doors.push(folder);
                }
                continue;
            };
            for entry in entries {
                let Ok(kind) = entry.file_type() else {
                    continue;
                };
                if kind.is_socket() || kind.is_fifo() {
                    doors.push(entry.path());
                } else if kind.is_dir() {
                    let path = entry.path();
                    if let Ok(metadata) = entry.metadata()
                        && let Some(alias) = self.guards.alias(&path, &metadata)
                    {
                        return Err(alias);
                    }
                    folders.push(path);
                }
            }
        }
        Ok(doors)
    }
}

fn existing(path: &Path) -> Result<Trail, Objection> {
    let metadata = fs::metadata(path).map_err(|cause| cause.to_string())?;
    if !metadata.is_dir() && !metadata.is_file() {
        return Err("it is neither a file nor a folder".into());
    }
    Trail::follow(path).map_err(|cause| cause.to_string())
}
