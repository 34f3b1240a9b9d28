//! An inotify watch on each folder of the vault, hidden ones too.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};

use disk::Folder;
use inotify::{EventMask, Inotify, WatchDescriptor, WatchMask};
use protocol::VaultPath;

use super::record::{at_and_below, carried};
use crate::stray_files::stray_named;

const CHANGES: WatchMask = WatchMask::CREATE
    .union(WatchMask::DELETE)
    .union(WatchMask::MOVE)
    .union(WatchMask::MODIFY)
    .union(WatchMask::ATTRIB)
    .union(WatchMask::CLOSE_WRITE)
    .union(WatchMask::EXCL_UNLINK);

/// Their files can change without this kernel seeing it: FUSE, NFS, SMB, CIFS, SMB2, 9P, Ceph, AFS,
/// kAFS, Coda, GFS2, OCFS2, Lustre and VirtualBox's shared folders.
const REMOTE_FILE_SYSTEMS: [u32; 14] = [
    0x6573_5546,
    0x6969,
    0x517b,
    0xff53_4d42,
    0xfe53_4d42,
    0x0102_1997,
    0x00c3_6400,
    0x5346_414f,
    0x6b41_4653,
    0x7375_7245,
    0x0116_1970,
    0x7461_636f,
    0x0bd0_0bd0,
    0x786f_4256,
];

const REMOTE: &str = "the vault is on a network or FUSE file system";
const NO_WATCHES: &str = "the system has no inotify watch left (raise fs.inotify.max_user_watches)";
const NO_INOTIFY: &str = "inotify is unavailable (raise fs.inotify.max_user_instances)";

pub struct Watcher {
    inotify: Option<Inotify>,
    folders: HashMap<WatchDescriptor, VaultPath>,
    watches: BTreeMap<VaultPath, WatchDescriptor>,
    /// Why a change might bring no event.
    pub unreliable: Option<&'static str>,
}

#[derive(Default)]
pub struct Events {
    /// Where something happened: the root, if events were lost.
    pub changed: BTreeSet<VaultPath>,
    /// In the order in which they happened.
    pub renamed: Vec<Rename>,
}

pub struct Rename {
    pub from: VaultPath,
    pub to: VaultPath,
    pub is_folder: bool,
}

impl Watcher {
    pub fn new() -> Self {
        Self {
            inotify: Inotify::init().ok(),
            folders: HashMap::new(),
            watches: BTreeMap::new(),
            unreliable: None,
        }
    }

    /// Readable while there are events to take.
    pub fn signal(&self) -> Option<OwnedFd> {
        self.inotify.as_ref()?.as_fd().try_clone_to_owned().ok()
    }

    pub fn watch(&mut self, path: &VaultPath, folder: &Folder) {
        if rustix::fs::fstatfs(folder)
            .is_ok_and(|about| REMOTE_FILE_SYSTEMS.contains(&(about.f_type as u32)))
        {
            self.unreliable = Some(REMOTE);
        }
        let Some(inotify) = &self.inotify else {
            return self.unreliable = Some(NO_INOTIFY);
        };
        // By handle, since a path could have become a symlink meanwhile.
        let Ok(watch) = inotify.watches().add(
            format!("/proc/self/fd/{}", folder.as_fd().as_raw_fd()),
            CHANGES,
        ) else {
            return self.unreliable = Some(NO_WATCHES);
        };
        if self.watches.get(path).is_some_and(|own| *own != watch) {
            self.unwatch(path);
        }
        // A renamed folder keeps its watch.
        if let Some(former) = self.folders.insert(watch.clone(), path.clone()) {
            self.watches.remove(&former);
        }
        self.watches.insert(path.clone(), watch);
    }

    pub fn unwatch(&mut self, path: &VaultPath) {
        if let Some((inotify, watch)) = self.inotify.as_ref().zip(self.watches.remove(path)) {
            self.folders.remove(&watch);
            let _ = inotify.watches().remove(watch);
        }
    }

    /// `top` and the folders below it, if they are watched.
    pub fn watched_under(&self, top: &VaultPath) -> BTreeSet<VaultPath> {
        at_and_below(&self.watches, top)
            .into_iter()
            .map(|(path, _)| path.clone())
            .collect()
    }

    /// Drops the watches and their events. Returns whether there were any watches.
    pub fn forget(&mut self) -> bool {
        let watched = self.watched_under(&VaultPath::root());
        for folder in &watched {
            self.unwatch(folder);
        }
        self.take_events();
        self.unreliable = None;
        !watched.is_empty()
    }

    /// What has happened since the last call. Never waits.
    pub fn take_events(&mut self) -> Events {
        let mut taken = Events::default();
        let mut departures = HashMap::new();
        let mut buffer = [0; 8 << 10];
        // A program that never stops writing must not hold up a call. The kernel's queue is shorter
        // than this.
        for _ in 0..4_096 {
            let Some(inotify) = &mut self.inotify else {
                return taken;
            };
            let events = match inotify.read_events(&mut buffer) {
                Ok(events) => events,
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => return taken,
                Err(_) => break,
            };
            for event in events {
                if event.mask.contains(EventMask::Q_OVERFLOW) {
                    taken.changed.insert(VaultPath::root());
                }
                let Some(folder) = self.folders.get(&event.wd).cloned() else {
                    continue;
                };
                let Some(name) = event.name.map(|name| name.to_string_lossy()) else {
                    taken.changed.insert(folder);
                    continue;
                };
                let Ok(path) = folder.join(&name) else {
                    taken
                        .changed
                        .extend(stray_named(&folder, &name).map(|_| folder));
                    continue;
                };
                if event.mask.contains(EventMask::MOVED_FROM) {
                    departures.insert(event.cookie, path.clone());
                } else if let Some(from) = departures.remove(&event.cookie) {
                    self.follow_move(&from, &path);
                    taken.renamed.push(Rename {
                        from,
                        to: path.clone(),
                        is_folder: event.mask.contains(EventMask::ISDIR),
                    });
                }
                taken.changed.insert(path);
            }
        }
        taken.changed.insert(VaultPath::root());
        taken
    }

    /// The events that follow a folder's rename are of its new path.
    fn follow_move(&mut self, from: &VaultPath, to: &VaultPath) {
        for old in self.watched_under(from) {
            let Some((new, watch)) = carried(&old, from, to).zip(self.watches.remove(&old)) else {
                continue;
            };
            self.unwatch(&new);
            self.folders.insert(watch.clone(), new.clone());
            self.watches.insert(new, watch);
        }
    }
}
