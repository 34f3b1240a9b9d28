//! Keeping the record equal to the census, so that a restriction follows what it is on.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use disk::{Folder, Stamp};
use notes::{PrivateMark, originals_of};
use protocol::{Restriction, VaultPath};

use super::census::{Interest, Seen};
use super::record::{Entry, Record, carried};
use super::snapshot::Restrictions;
use super::trace::{CLOCK_LAG, Sample, Trace, made_at, version_of};
use super::watcher::Rename;
use crate::known_vaults::FolderId;
use crate::rules::Share;

const SECOND: i64 = 1_000_000_000;
/// A rule may be missing for a while, as during a git rebase, and a sync tool may delete long
/// before it copies.
const SHORT_MEMORY: i64 = 10 * 60 * SECOND;
/// What has vanished may come back from a trash or a backup.
const LONG_MEMORY: i64 = 30 * 24 * 60 * 60 * SECOND;
/// Each rename of a folder would otherwise double the former paths of what is in it.
const MOST_FORMER_CARRIED: usize = 16;
/// Shorter files are equal by chance.
const LEAST_TWIN_BYTES: u64 = 16;

/// The rules and all profiles, with what is known so far.
pub struct Judge {
    pub restrictions: Restrictions,
    pub shares: Arc<[Arc<Share>]>,
    /// In nanoseconds since 1970.
    pub now: i64,
}

/// Tells which files may be a file of the record under another name.
#[derive(Default)]
pub struct Lookout {
    by_identity: HashMap<FolderId, VaultPath>,
    by_size: HashMap<u64, Vec<VaultPath>>,
    /// The file names of the entries that are gone.
    missed_names: HashSet<String>,
}

pub struct Watchful<'a> {
    pub judge: &'a Judge,
    pub record: &'a Record,
    pub lookout: &'a Lookout,
}

impl Interest for Watchful<'_> {
    fn mark(&self) -> Option<&PrivateMark> {
        self.judge.restrictions.rules.sources().mark.as_ref()
    }

    fn is_private(&self, path: &VaultPath) -> bool {
        self.judge.restrictions.is_private(path, false)
    }

    fn is_of_interest(&self, path: &VaultPath, stamp: &Stamp) -> bool {
        let Judge {
            restrictions,
            shares,
            ..
        } = self.judge;
        let is_folder = stamp.kind == disk::Kind::Folder;
        let is_restricted = || {
            if is_folder {
                return restrictions.is_named(shares, path, true);
            }
            restrictions.hides_by_name(path, false)
                || restrictions.restricts_anyone(shares, path, false)
        };
        self.record.entries.contains_key(path)
            || self.lookout.may_know(self.record, path, stamp)
            || is_restricted()
    }
}

impl Lookout {
    pub fn of(record: &Record) -> Self {
        let mut lookout = Self::default();
        for (path, entry) in record
            .entries
            .iter()
            .filter(|(_, entry)| entry.twin_of.is_none())
        {
            let Some(trace) = &entry.trace else { continue };
            // An entry that is gone may share its identity with the entry that took over from it.
            if trace.identity.is_unique()
                && !(entry.gone_since.is_some()
                    && lookout.by_identity.contains_key(&trace.identity))
            {
                lookout.by_identity.insert(trace.identity, path.clone());
            }
            if trace.bytes > 0 {
                lookout
                    .by_size
                    .entry(trace.bytes)
                    .or_default()
                    .push(path.clone());
            }
            if entry.gone_since.is_some() {
                lookout.missed_names.insert(path.name().to_owned());
            }
        }
        lookout
    }

    pub fn may_know(&self, record: &Record, path: &VaultPath, stamp: &Stamp) -> bool {
        self.by_identity.contains_key(&stamp.into())
            || self.missed_names.contains(path.name())
            || self.of_equal_size(record, path, stamp).next().is_some()
    }

    /// A folder's copy keeps the names of its files, so only a file that stands alone may have a
    /// twin of another name.
    fn of_equal_size<'a>(
        &'a self,
        record: &'a Record,
        path: &'a VaultPath,
        stamp: &Stamp,
    ) -> impl Iterator<Item = (&'a VaultPath, &'a Entry)> {
        let entries = self
            .by_size
            .get(&stamp.bytes)
            .into_iter()
            .flatten()
            .filter_map(|it| record.entries.get_key_value(it));
        entries.filter(move |(other, entry)| {
            *other != path && (entry.stands_alone() || other.name() == path.name())
        })
    }

    /// The changed files and folders that the record has under another path.
    pub fn renames(
        &self,
        census: &BTreeMap<VaultPath, Seen>,
        changed: &BTreeSet<VaultPath>,
    ) -> Vec<Rename> {
        let renamed = |path: &VaultPath| {
            let seen = census.get(path)?;
            let from = self
                .by_identity
                .get(&(&seen.stamp).into())
                .filter(|from| *from != path)?;
            let is_second_link = seen.stamp.kind == disk::Kind::Other
                && census
                    .get(from)
                    .is_some_and(|old| old.stamp.is_same_file(&seen.stamp));
            (!is_second_link).then(|| Rename {
                from: from.clone(),
                to: path.clone(),
                is_folder: seen.is_folder(),
            })
        };
        changed.iter().filter_map(renamed).collect()
    }
}

impl Record {
    /// Has the entries at and below `from` follow it to `to`. Returns whether any did.
    pub fn follow_move(
        &mut self,
        from: &VaultPath,
        to: &VaultPath,
        is_folder: bool,
        judge: &Judge,
    ) -> bool {
        let is_finished_download = originals_of(from.name())
            .iter()
            .any(|name| name == to.name());
        if !is_finished_download && judge.restrictions.is_named(&judge.shares, from, is_folder) {
            let entry = self.entries.entry(from.clone()).or_insert_with(|| Entry {
                is_folder,
                ..Entry::default()
            });
            entry.is_named = true;
        }
        let entries: Vec<(VaultPath, Entry)> = self
            .under(from)
            .into_iter()
            .map(|(path, entry)| (path.clone(), entry.clone()))
            .collect();
        let (old_start, new_start) = differing_starts(from, to);
        let mut leaders: HashSet<VaultPath> = HashSet::new();
        for (path, entry) in entries {
            let Some(new_path) = carried(&path, from, to) else {
                continue;
            };
            let mut moved = if path
                .parent()
                .lineage()
                .any(|folder| leaders.contains(&folder))
            {
                entry
            } else if entry.stands_alone() {
                leaders.insert(path.clone());
                self.pass_on_to_copies(&path, &entry);
                judge.after_move(entry, &path, &new_path)
            } else {
                continue;
            };
            // A rule file in the moved folder goes along, and now calls the former paths by their
            // new start.
            let last_former = moved.former.iter().rev().take(MOST_FORMER_CARRIED);
            let also_former: Vec<VaultPath> = last_former
                .filter_map(|it| carried(it, &old_start, &new_start))
                .collect();
            moved.former.extend(also_former);
            self.leave(&path, &new_path, judge.now);
            self.put(new_path, moved);
        }
        !leaders.is_empty()
    }

    /// Has the restriction on `from` hold for `to` as well, whatever else `from` is to the rules.
    pub fn extend_to(&mut self, from: &VaultPath, to: &VaultPath, is_folder: bool, judge: &Judge) {
        let entry = Entry {
            is_folder,
            ..self.entries.get(from).cloned().unwrap_or_default()
        };
        let expected = Entry {
            trace: None,
            gone_since: Some(judge.now),
            ..judge.after_move(entry, from, to)
        };
        self.put(to.clone(), expected);
    }

    /// The copies beside a renamed file are known by its name, which it is about to give up.
    pub fn pass_on_to_copies(&mut self, path: &VaultPath, entry: &Entry) {
        let stem = path
            .name()
            .rsplit_once('.')
            .map_or(path.name(), |(stem, _)| stem);
        if entry.former.is_empty() {
            return;
        }
        let Ok(start) = path.parent().join(stem) else {
            return;
        };
        let alike = self
            .entries
            .range_mut(&start..)
            .take_while(|(other, _)| other.as_str().starts_with(start.as_str()));
        for (other, copy) in alike {
            if other.parent() == path.parent()
                && originals_of(other.name())
                    .iter()
                    .any(|name| name == path.name())
            {
                copy.former.extend(entry.former.iter().cloned());
                copy.former.sort();
                copy.former.dedup();
            }
        }
    }

    /// Editors and sync tools move a file aside as a backup or conflict copy, and then put a new
    /// one in its place.
    fn leave(&mut self, path: &VaultPath, new_path: &VaultPath, now: i64) {
        let is_set_aside = originals_of(new_path.name())
            .iter()
            .any(|name| name == path.name());
        match self.entries.get_mut(path) {
            Some(entry) if is_set_aside => {
                entry.trace = None;
                entry.gone_since = Some(now);
            }
            _ => drop(self.entries.remove(path)),
        }
    }

    fn put(&mut self, path: VaultPath, mut entry: Entry) {
        if let Some(replaced) = self
            .entries
            .remove(&path)
            .filter(|replaced| replaced.free_since.is_none())
        {
            entry.former.extend(replaced.former);
            entry.inherited = entry.inherited.or(replaced.inherited);
        }
        entry.former.retain(|former| *former != path);
        entry.former.sort();
        entry.former.dedup();
        self.entries.insert(path, entry);
    }

    /// Notes which entries the census lacks. Returns whether any has gone just now.
    pub fn note_gone(&mut self, census: &BTreeMap<VaultPath, Seen>, now: i64) -> bool {
        let mut has_any_gone = false;
        for (path, entry) in &mut self.entries {
            if census.contains_key(path) {
                entry.gone_since = None;
            } else if entry.gone_since.is_none() {
                entry.gone_since = Some(now);
                has_any_gone = true;
            }
        }
        has_any_gone
    }

    /// The files that stand alone, and whose path now holds another file with another text.
    pub fn replaced(&self, root: &Folder, census: &BTreeMap<VaultPath, Seen>) -> Vec<VaultPath> {
        let is_replaced = |(path, entry): &(&VaultPath, &Entry)| {
            let Some((trace, seen)) = entry.trace.as_ref().zip(census.get(*path)) else {
                return false;
            };
            entry.stands_alone()
                && !entry.is_folder
                && trace.identity != (&seen.stamp).into()
                && Sample::of(root, path).is_some_and(|sample| !trace.resembles(&sample))
        };
        self.entries
            .iter()
            .filter(is_replaced)
            .map(|(path, _)| path.clone())
            .collect()
    }

    /// The restricted file of which the file at `path` is a new, exact copy. `has_event` means that
    /// the copy has just arrived.
    pub fn original_of(
        &self,
        root: &Folder,
        lookout: &Lookout,
        (path, stamp): (&VaultPath, &Stamp),
        has_event: bool,
    ) -> Option<VaultPath> {
        if stamp.bytes < LEAST_TWIN_BYTES {
            return None;
        }
        let was_twin_of = self
            .entries
            .get(path)
            .and_then(|entry| entry.twin_of.as_ref());
        let lag = if has_event { CLOCK_LAG } else { 0 };
        let mut candidates = lookout
            .of_equal_size(self, path, stamp)
            .filter_map(|(original, entry)| {
                if entry.gone_since.is_some() || entry.free_since.is_some() {
                    return None;
                }
                let trace = entry.trace.as_ref()?;
                let may_be_twin =
                    was_twin_of == Some(original) || made_at(stamp) + lag > trace.seen_at;
                may_be_twin.then_some((original, trace))
            })
            .peekable();
        candidates.peek()?;
        let sample = Sample::of(root, path)?;
        candidates
            .find(|(_, trace)| trace.has_content_of(&sample))
            .map(|(original, _)| original.clone())
    }

    /// Brings one entry up to date with its file or folder, and adds or drops it as the rules now
    /// have it.
    pub fn update(&mut self, root: &Folder, path: &VaultPath, seen: &Seen, judge: &Judge) {
        let Judge {
            restrictions,
            shares,
            now,
        } = judge;
        let is_folder = seen.is_folder();
        let mut entry = self.entries.remove(path).unwrap_or_default();
        entry.is_folder = is_folder;
        entry.is_named = entry.twin_of.is_none() && restrictions.is_named(shares, path, is_folder);
        let is_restricted = entry.is_named
            || entry.inherited.is_some()
            || entry
                .former
                .iter()
                .any(|former| restrictions.is_restricted_name(shares, former, is_folder))
            || (!is_folder && restrictions.restricts_anyone(shares, path, false));
        if is_restricted {
            entry.free_since = None;
        } else if entry.former.is_empty() {
            return;
        } else {
            entry.free_since.get_or_insert(*now);
        }
        entry.outranks.retain(|restriction| {
            restrictions
                .rules
                .lifts(*restriction, path.as_str(), is_folder)
        });
        entry.gone_since = None;
        entry.trace = Some(traced(root, path, seen, entry.trace.take(), *now));
        self.entries.insert(path.clone(), entry);
    }

    /// Forgets what has been gone, or free, for long enough.
    pub fn expire(&mut self, now: i64) {
        let is_older =
            |since: Option<i64>, span: i64| since.is_some_and(|since| now - since > span);
        let lost_folders: HashSet<VaultPath> = self
            .entries
            .iter()
            .filter(|(_, it)| it.is_folder && it.gone_since.is_some())
            .map(|(path, _)| path.clone())
            .collect();
        self.entries.retain(|path, entry| {
            if entry.gone_since.is_none() || entry.inherited.is_some() {
                return entry.inherited.is_some() || !is_older(entry.free_since, SHORT_MEMORY);
            }
            let may_come_back =
                entry.stands_alone() || path.lineage().any(|folder| lost_folders.contains(&folder));
            let memory = if may_come_back && entry.trace.is_some() {
                LONG_MEMORY
            } else {
                SHORT_MEMORY
            };
            !is_older(entry.gone_since, memory) && entry.twin_of.is_none()
        });
    }
}

impl Judge {
    /// The entry as it is at `to`, where the rules go on judging it as if it were at `from`.
    fn after_move(&self, mut entry: Entry, from: &VaultPath, to: &VaultPath) -> Entry {
        let is_folder = entry.is_folder;
        let restrictions = &self.restrictions;
        let lifts = |restriction, path: &VaultPath| {
            restrictions
                .rules
                .lifts(restriction, path.as_str(), is_folder)
        };
        let is_restricted = |name: &VaultPath| {
            restrictions.is_restricted_name(&self.shares, name, is_folder)
                || restrictions.is_named(&self.shares, name, is_folder)
        };
        // The line that lifted a restriction stays behind with the old name.
        for restriction in Restriction::ALL {
            if lifts(restriction, from)
                && !entry.outranks.contains(&restriction)
                && !entry.lifted.contains(&restriction)
            {
                entry.lifted.push(restriction);
            }
        }
        if entry.inherited.is_some()
            && !restrictions.is_private(from, false)
            && restrictions.rules.lifts_attachment(from)
        {
            entry.inherited = None;
        }
        if restrictions.is_restricted_name(&self.shares, from, is_folder) {
            entry.lifted.retain(|restriction| lifts(*restriction, from));
        }
        let others = Restriction::ALL
            .into_iter()
            .flat_map(|it| restrictions.other_names(it, from, is_folder));
        let names: Vec<VaultPath> = others
            .map(|name| name.path)
            .chain([from.clone()])
            .filter(is_restricted)
            .collect();
        entry.former.extend(names);
        entry.outranks = Restriction::ALL
            .into_iter()
            .filter(|restriction| lifts(*restriction, to))
            .collect();
        Entry {
            twin_of: None,
            gone_since: None,
            ..entry
        }
    }
}

/// The two paths without the names that both end in.
fn differing_starts(from: &VaultPath, to: &VaultPath) -> (VaultPath, VaultPath) {
    let mut starts = from.lineage().zip(to.lineage());
    starts
        .find(|(old, new)| old.name() != new.name())
        .unwrap_or_else(|| (from.clone(), to.clone()))
}

/// An unchanged file isn't read again, and an unchanged content keeps the time when it was first
/// seen.
fn traced(root: &Folder, path: &VaultPath, seen: &Seen, old: Option<Trace>, now: i64) -> Trace {
    let stamp = &seen.stamp;
    if seen.is_folder() {
        return old
            .filter(|old| old.identity == stamp.into())
            .unwrap_or_else(|| Trace::of_folder(stamp, now));
    }
    let Some(old) = old else {
        return Trace::of_file(root, path, stamp, now);
    };
    if old.version != 0 && old.version == version_of(stamp) {
        return old;
    }
    let new = Trace::of_file(root, path, stamp, now);
    match new.bytes {
        // An editor that saves in place is about to write the text again.
        0 => Trace {
            identity: new.identity,
            version: 0,
            ..old
        },
        _ if new.bytes == old.bytes && new.start == old.start => Trace {
            seen_at: old.seen_at,
            ..new
        },
        _ => new,
    }
}
