//! The files that bear on what is restricted, as they are on the disk. Ordinary notes are looked
//! at, and not kept.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::time::{Duration, Instant, SystemTime};

use disk::{Folder, Kind, LinkKind, Stamp, has_writers, is_absence};
use notes::{PrivateMark, can_hold_links, links_in, originals_of};
use protocol::{Error, ErrorKind, FileKind, Hint, Result, VaultPath, text};

use super::clean_notes::CleanNotes;
use super::record::{at_and_below, carried};
use super::trace::version_of;
use super::watcher::Watcher;
use crate::rules::StrayFile;
use crate::stray_files::stray_named;

/// A longer note is read in parts of this size, so that memory doesn't grow with it.
const PART_BYTES: u64 = 8 << 20;
/// An editor that saves in place leaves the file empty for a moment.
const EMPTY_WHILE_SAVED: Duration = Duration::from_secs(2);
const READ_TRIES: usize = 3;

pub struct Census {
    /// The restricted files and folders, the marked notes, all attachments, and what may be a copy.
    pub entries: BTreeMap<VaultPath, Seen>,
    pub strays: BTreeSet<StrayFile>,
    pub watcher: Watcher,
    pub clean: CleanNotes,
    /// What could not be read, or was still being written. Each call looks at these again.
    pub unsure: BTreeSet<VaultPath>,
}

#[derive(Debug, Clone)]
pub struct Seen {
    pub stamp: Stamp,
    /// 0 if it must be read again.
    version: u64,
    pub is_marked: bool,
    /// The targets of its links, if it is private.
    pub links: Option<Vec<String>>,
}

/// What the census needs to know of the rules and the record.
pub trait Interest {
    fn mark(&self) -> Option<&PrivateMark>;
    fn is_private(&self, path: &VaultPath) -> bool;
    fn is_of_interest(&self, path: &VaultPath, stamp: &Stamp) -> bool;
}

/// One look at a part of the vault.
pub struct Scan<'a, I> {
    pub root: &'a Folder,
    pub interest: &'a I,
    pub deadline: Instant,
    pub found: &'a mut ScanResults,
}

/// What the scans have found, until the record has taken it in.
#[derive(Default)]
pub struct ScanResults {
    pub changed: BTreeSet<VaultPath>,
    /// They stay in the census until it is certain that they were not just being renamed.
    pub vanished: BTreeSet<VaultPath>,
    /// A path that an event named was gone by the time of the look, so more events are on their
    /// way.
    pub is_behind: bool,
}

impl Seen {
    pub fn is_folder(&self) -> bool {
        self.stamp.kind == Kind::Folder
    }
}

impl Census {
    pub fn new() -> Self {
        Self {
            entries: BTreeMap::new(),
            strays: BTreeSet::new(),
            watcher: Watcher::new(),
            clean: CleanNotes::default(),
            unsure: BTreeSet::new(),
        }
    }

    /// So that a marked note is never unknown under its new name, however fast it moves on. Returns
    /// whether any marked note has moved.
    pub fn follow_move(&mut self, from: &VaultPath, to: &VaultPath) -> bool {
        let marked = at_and_below(&self.entries, from)
            .into_iter()
            .filter(|(_, seen)| seen.is_marked);
        let marked: Vec<(VaultPath, Seen)> = marked
            .map(|(path, seen)| (path.clone(), seen.clone()))
            .collect();
        for (path, seen) in &marked {
            self.entries.extend(carried(path, from, to).map(|moved| {
                (
                    moved,
                    Seen {
                        version: 0,
                        ..seen.clone()
                    },
                )
            }));
        }
        !marked.is_empty()
    }

    /// Has the next scan read every note of the census again.
    pub fn forget_contents(&mut self) {
        for seen in self.entries.values_mut() {
            seen.version = 0;
        }
    }

    /// Makes all that is known at and below `top` equal to the disk. `Busy` if that takes too long.
    pub fn scan(&mut self, top: &VaultPath, scan: &mut Scan<'_, impl Interest>) -> Result<()> {
        let mut left_folders = self.watcher.watched_under(top);
        let mut present = HashSet::new();
        let mut strays = BTreeSet::new();
        let mut folders = Vec::new();
        if top.is_root() {
            folders.push(top.clone());
        } else {
            match scan.root.folder(top.parent().as_str()) {
                Ok(parent) => {
                    self.look_at(&parent, top.clone(), true, &mut present, &mut folders, scan)
                }
                Err(cause) => self.note_failure(top, &cause, &mut present, scan),
            }
        }
        while let Some(path) = folders.pop() {
            left_folders.remove(&path);
            // The watch comes first, so that a change is either in the listing or in an event.
            let listed = scan.root.folder(path.as_str()).and_then(|folder| {
                self.watcher.watch(&path, &folder);
                Ok((folder.names()?, folder))
            });
            let (names, folder) = match listed {
                Ok(listed) => listed,
                Err(cause) => {
                    self.note_failure(&path, &cause, &mut present, scan);
                    continue;
                }
            };
            for name in names {
                if Instant::now() > scan.deadline {
                    return Err(still_looking());
                }
                match path.join(&name) {
                    Ok(entry) => {
                        self.look_at(&folder, entry, false, &mut present, &mut folders, scan)
                    }
                    Err(_) => strays.extend(stray_named(&path, &name)),
                }
            }
        }
        for folder in &left_folders {
            self.watcher.unwatch(folder);
        }
        self.strays.retain(|stray| !stray.is_at_or_below(top));
        self.strays.append(&mut strays);
        let known = at_and_below(&self.entries, top)
            .into_iter()
            .map(|(path, _)| path);
        scan.found
            .vanished
            .extend(known.filter(|path| !present.contains(*path)).cloned());
        Ok(())
    }

    /// `has_event` means that its content may have changed, whatever its stamp says.
    fn look_at(
        &mut self,
        parent: &Folder,
        path: VaultPath,
        has_event: bool,
        present: &mut HashSet<VaultPath>,
        folders: &mut Vec<VaultPath>,
        scan: &mut Scan<'_, impl Interest>,
    ) {
        let stamp = match parent.stamp(path.name()) {
            Ok(Some(stamp)) => stamp,
            Ok(None) => return scan.found.is_behind = true,
            Err(cause) => return self.note_failure(&path, &cause, present, scan),
        };
        match stamp.kind {
            Kind::Folder => folders.push(path.clone()),
            Kind::File => {}
            // Such a file becomes visible without an event when its other name goes.
            Kind::Other if parent.link_kind(path.name()) == Some(LinkKind::Hard) => {}
            Kind::Other => return,
        }
        let Some(seen) = self.examine(parent, &path, stamp, has_event, scan.interest) else {
            return;
        };
        let is_same = |old: &Seen| {
            old.version == seen.version && seen.version != 0 && old.stamp.is_same_file(&stamp)
        };
        if !self.entries.get(&path).is_some_and(is_same) {
            scan.found.changed.insert(path.clone());
        }
        scan.found.vanished.remove(&path);
        present.insert(path.clone());
        self.entries.insert(path, seen);
    }

    /// `None` for what has no bearing on the restrictions.
    fn examine(
        &mut self,
        parent: &Folder,
        path: &VaultPath,
        stamp: Stamp,
        has_event: bool,
        interest: &impl Interest,
    ) -> Option<Seen> {
        if stamp.kind == Kind::Folder {
            let seen = Seen {
                stamp,
                version: stamp.inode,
                is_marked: false,
                links: None,
            };
            return interest.is_of_interest(path, &stamp).then_some(seen);
        }
        let mut seen = Seen {
            stamp,
            version: version_of(&stamp),
            is_marked: false,
            links: None,
        };
        if !can_hold_links(path) && !may_have_mark(path) {
            return Some(seen);
        }
        let is_copy = !originals_of(path.name()).is_empty();
        let wants_links = is_copy || interest.is_private(path);
        let old = self.entries.get(path);
        let is_unchanged =
            |old: &&Seen| !has_event && old.version == seen.version && seen.version != 0;
        let mark = if may_have_mark(path) {
            interest.mark()
        } else {
            None
        };
        if let Some(old) = old
            .filter(is_unchanged)
            .filter(|old| old.links.is_some() || !wants_links)
        {
            seen = Seen {
                stamp,
                ..old.clone()
            };
        } else if wants_links
            || (mark.is_some() && (has_event || !self.clean.confirms(seen.version)))
        {
            let was_marked = mark.is_some() && old.is_some_and(|old| old.is_marked);
            match (0..READ_TRIES).find_map(|_| Reading::of(parent, path, mark, wants_links).ok()) {
                Some(reading)
                    if reading.is_marked || !(was_marked && reading.may_be_unfinished()) =>
                {
                    seen.is_marked = reading.is_marked;
                    seen.links = reading.links;
                    if mark.is_some() && !seen.is_marked && !has_event {
                        self.clean.add(seen.version);
                    }
                }
                _ => {
                    seen.is_marked = was_marked;
                    seen.version = 0;
                    self.unsure.insert(path.clone());
                }
            }
        }
        (seen.is_marked || is_copy || interest.is_of_interest(path, &stamp)).then_some(seen)
    }

    /// What can't be looked at stays as it was last seen.
    fn note_failure(
        &mut self,
        path: &VaultPath,
        cause: &io::Error,
        present: &mut HashSet<VaultPath>,
        scan: &mut Scan<'_, impl Interest>,
    ) {
        if is_absence(cause) {
            scan.found.is_behind = true;
            return;
        }
        present.extend(
            at_and_below(&self.entries, path)
                .into_iter()
                .map(|(path, _)| path.clone()),
        );
        self.unsure.insert(path.clone());
    }
}

/// What a note holds now.
struct Reading {
    file: File,
    is_empty_and_young: bool,
    is_marked: bool,
    links: Option<Vec<String>>,
}

impl Reading {
    fn of(
        parent: &Folder,
        path: &VaultPath,
        mark: Option<&PrivateMark>,
        wants_links: bool,
    ) -> io::Result<Self> {
        let (file, stamp) = parent.file(path.name())?;
        let mut is_marked = false;
        let mut links = BTreeSet::new();
        let mut part = Vec::with_capacity(stamp.bytes.min(PART_BYTES) as usize + 1);
        loop {
            let is_last = ((&file).take(PART_BYTES).read_to_end(&mut part)? as u64) < PART_BYTES;
            // A line that the part cuts off goes to the next part.
            let last_line_end = if is_last {
                None
            } else {
                part.iter().rposition(|byte| *byte == b'\n')
            };
            let rest = part.split_off(last_line_end.unwrap_or(part.len()));
            let text = text::readable(&part);
            is_marked |= mark.is_some_and(|mark| mark.is_on(&text));
            if is_marked || wants_links {
                links.extend(links_in(path, &text).into_iter().map(|link| link.target));
            }
            if is_last {
                break;
            }
            part = rest;
        }
        let is_empty_and_young =
            stamp.bytes == 0 && !stamp.is_settled(SystemTime::now() - EMPTY_WHILE_SAVED);
        let links = (is_marked || wants_links).then(|| links.into_iter().collect());
        Ok(Self {
            file,
            is_empty_and_young,
            is_marked,
            links,
        })
    }

    fn may_be_unfinished(&self) -> bool {
        let has_grown =
            Stamp::of(&self.file).is_ok_and(|stamp| !stamp.is_settled(SystemTime::now()));
        self.is_empty_and_young || has_writers(&self.file) || (has_grown && self.is_behind())
    }

    /// Whether more has been written since it was read to its end.
    fn is_behind(&self) -> bool {
        (&self.file).read(&mut [0]).is_ok_and(|bytes| bytes > 0)
    }
}

/// `parent` holds a file with the name of `path`.
pub fn has_mark(parent: &Folder, path: &VaultPath, mark: &PrivateMark) -> io::Result<bool> {
    Ok(Reading::of(parent, path, Some(mark), false)?.is_marked)
}

/// An editor's backup holds the note's text, and so its mark, also when the note is gone.
pub fn may_have_mark(path: &VaultPath) -> bool {
    path.is_markdown()
        || originals_of(path.name())
            .iter()
            .any(|name| FileKind::of_name(name) == FileKind::Note)
}

pub fn still_looking() -> Error {
    ErrorKind::Busy
        .because("the vault is still being looked over for private notes.")
        .hint(Hint::SendAgainSoon)
}
