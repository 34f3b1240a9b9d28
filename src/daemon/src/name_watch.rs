//! What has happened to the name of a granted note. Only events tell an editor's atomic save from a
//! deletion and a new note. They wait in the kernel until a call asks, so no thread runs.

use std::collections::HashMap;
use std::io;
use std::os::fd::{AsFd, AsRawFd};

use disk::Folder;
use inotify::{EventMask, Inotify, WatchDescriptor, WatchMask};
use protocol::VaultPath;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// Nothing was seen, or nobody was watching.
    Unknown,
    /// A temporary file beside it took its place.
    Saved,
    /// It was deleted or moved away, or another note was moved onto it.
    Lost,
}

#[derive(Default)]
pub struct NameWatch {
    inotify: Option<Inotify>,
    /// By the grant's id.
    watched: HashMap<String, Watched>,
}

struct Watched {
    folder: WatchDescriptor,
    name: String,
    fate: Fate,
}

/// A file that left a name. The event of its arrival, if any, has the same cookie.
struct Departure {
    folder: WatchDescriptor,
    name: String,
}

impl NameWatch {
    /// What was seen since the last call for this grant, whose note is `name` in `folder`. It
    /// watches from now on.
    pub fn take_fate(&mut self, grant: &str, folder: &Folder, name: &str) -> Fate {
        self.read_events();
        let before = self.watched.remove(grant);
        let watch = self.watch(folder);
        let fate = match before {
            Some(before) if Some(&before.folder) == watch.as_ref() => before.fate,
            // Its folder has moved, and another has that name.
            Some(_) if watch.is_some() => Fate::Lost,
            _ => Fate::Unknown,
        };
        if let Some(folder) = watch {
            self.watched.insert(
                grant.to_owned(),
                Watched {
                    folder,
                    name: name.to_owned(),
                    fate: Fate::Unknown,
                },
            );
        }
        fate
    }

    pub fn keep_only(&mut self, is_kept: impl Fn(&str) -> bool) {
        let dropped: Vec<_> = self
            .watched
            .extract_if(|grant, _| !is_kept(grant))
            .collect();
        let Some(inotify) = &self.inotify else { return };
        for (_, Watched { folder, .. }) in dropped {
            if self
                .watched
                .values()
                .all(|watched| watched.folder != folder)
            {
                // It fails for a folder that is gone, whose watch has ended by itself.
                let _ = inotify.watches().remove(folder);
            }
        }
    }

    fn watch(&mut self, folder: &Folder) -> Option<WatchDescriptor> {
        if self.inotify.is_none() {
            self.inotify = Inotify::init().ok();
        }
        let by_handle = format!("/proc/self/fd/{}", folder.as_fd().as_raw_fd());
        self.inotify
            .as_ref()?
            .watches()
            .add(by_handle, WatchMask::DELETE | WatchMask::MOVE)
            .ok()
    }

    fn read_events(&mut self) {
        let mut buffer = [0; 8 << 10];
        let mut departures: HashMap<u32, Departure> = HashMap::new();
        let mut has_missed_events = false;
        while let Some(inotify) = &mut self.inotify {
            let events = match inotify.read_events(&mut buffer) {
                Ok(events) => events,
                Err(cause) => {
                    if cause.kind() != io::ErrorKind::WouldBlock {
                        has_missed_events = true;
                    }
                    break;
                }
            };
            for event in events {
                if event.mask.contains(EventMask::Q_OVERFLOW) {
                    has_missed_events = true;
                }
                let Some(name) = event.name.map(|name| name.to_string_lossy().into_owned()) else {
                    continue;
                };
                if event.mask.contains(EventMask::DELETE) {
                    self.note(&event.wd, &name, Fate::Lost);
                } else if event.mask.contains(EventMask::MOVED_FROM) {
                    departures.insert(
                        event.cookie,
                        Departure {
                            folder: event.wd,
                            name,
                        },
                    );
                } else {
                    self.note_arrival(departures.remove(&event.cookie), &event.wd, &name);
                }
            }
        }
        for Departure { folder, name } in departures.into_values() {
            self.note(&folder, &name, Fate::Lost);
        }
        // A missed event may have been the loss of a note that was seen to be saved.
        if has_missed_events {
            for watched in self
                .watched
                .values_mut()
                .filter(|watched| watched.fate == Fate::Saved)
            {
                watched.fate = Fate::Unknown;
            }
        }
    }

    fn note_arrival(&mut self, from: Option<Departure>, folder: &WatchDescriptor, name: &str) {
        // From a folder that isn't watched, it may be another note, or an editor's file from
        // elsewhere.
        let Some(from) = from else {
            return self.note(folder, name, Fate::Unknown);
        };
        let is_beside = from.folder == *folder;
        // Some editors set the old file aside and write a new one.
        let of_source = if is_beside && is_temporary(name, &from.name) {
            Fate::Saved
        } else {
            Fate::Lost
        };
        self.note(&from.folder, &from.name, of_source);
        let of_target = match (is_temporary(&from.name, name), is_beside) {
            (true, true) => Fate::Saved,
            (true, false) => Fate::Unknown,
            (false, _) => Fate::Lost,
        };
        self.note(folder, name, of_target);
    }

    fn note(&mut self, folder: &WatchDescriptor, name: &str, fate: Fate) {
        for watched in self.watched.values_mut() {
            if watched.folder == *folder && watched.name == name && watched.fate != Fate::Lost {
                watched.fate = fate;
            }
        }
    }
}

/// Whether `name` is a name that a program uses while it saves `note`: hidden, or not of the
/// note's kind.
fn is_temporary(name: &str, note: &str) -> bool {
    match (VaultPath::parse(name), VaultPath::parse(note)) {
        (Ok(name), Ok(note)) => {
            !name.is_markdown() && !note.extension().is_some_and(|own| name.has_extension(own))
        }
        (name, _) => name.is_err(),
    }
}
