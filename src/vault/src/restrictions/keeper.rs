//! The one place that keeps a vault's restrictions as fresh as the next call.

use std::collections::BTreeSet;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use disk::{Folder, Stamp};
use jiff::Timestamp;
use notes::originals_of;
use protocol::{Error, Restriction, Result, VaultPath};

use super::census::{Census, Scan, ScanResults, Seen, still_looking};
use super::clean_notes::CleanNotes;
use super::following::{Judge, Lookout, Watchful};
use super::inherited::{Arrivals, holders, inherit, known_facts};
use super::record::{Entry, Record};
use super::snapshot::{Facts, Restrictions};
use super::successors::{Clues, Survey};
use super::watcher::Rename;
use crate::rules::{RuleSources, Rules, Share, StrayFile};

/// A program that never stops renaming must not hold up a call.
const MOST_ROUNDS_BEHIND: usize = 8;
/// A larger record is saved at once only when it gains what could not be found out again, or has
/// grown by a tenth.
const ALWAYS_SAVED_ENTRIES: usize = 500;
const SAVE_LARGE_EVERY: Duration = Duration::from_secs(30);

pub struct Keeper {
    census: Census,
    vault: Option<Kept>,
    /// Where the next catch-up must look.
    pending: BTreeSet<VaultPath>,
    found: ScanResults,
    /// Grows whenever a call under way may have met a restricted file that it didn't know of.
    serial: u64,
}

/// What belongs to one vault folder, and goes when another takes its place.
struct Kept {
    id: String,
    root: Stamp,
    record_file: PathBuf,
    clean_notes_file: PathBuf,
    record: Record,
    lookout: Lookout,
    restrictions: Restrictions,
    shares: Arc<[Arc<Share>]>,
    is_undecided: bool,
    saved: Saved,
}

struct Saved {
    at: Instant,
    entries: usize,
    is_outdated: bool,
    lacks_facts: bool,
}

/// What a catch-up is given.
pub struct Surroundings<'a> {
    pub root: &'a Folder,
    pub deadline: Instant,
    /// Told where the disk has changed.
    pub on_change: &'a dyn Fn(&[VaultPath]),
}

impl Keeper {
    pub fn new() -> Self {
        Self {
            census: Census::new(),
            vault: None,
            pending: BTreeSet::new(),
            found: ScanResults::default(),
            serial: 0,
        }
    }

    pub fn holds(&self, id: &str, root: &Stamp) -> bool {
        self.vault
            .as_ref()
            .is_some_and(|kept| kept.id == id && kept.root.is_same_file(root))
    }

    /// Turns to the vault `id`. A copy of a vault starts from the record of its original, `marker`.
    pub fn load(&mut self, place: &Place<'_>, root: Stamp) -> Result<()> {
        let rules = Arc::new(Rules::compile(RuleSources::default())?);
        let record_file = place.record_file(place.id);
        let mut record = None;
        for file in [&record_file, &place.record_file(place.marker)] {
            if record.is_none() {
                record = Record::load(file).map_err(|cause| damaged_record(file, &cause))?;
            }
        }
        let record = record.unwrap_or_default();
        let clean_notes_file = place.cache.join("marks").join(place.id);
        self.stop_watching();
        self.census.entries.clear();
        self.census.strays.clear();
        self.census.clean = CleanNotes::load(&clean_notes_file);
        self.found = ScanResults::default();
        self.vault = Some(Kept {
            id: place.id.to_owned(),
            root,
            record_file,
            clean_notes_file,
            lookout: Lookout::of(&record),
            restrictions: Restrictions {
                rules,
                facts: Arc::new(known_facts(&record, &self.census.entries)),
            },
            saved: Saved::just_now(&record),
            record,
            shares: Arc::default(),
            is_undecided: false,
        });
        self.serial += 1;
        Ok(())
    }

    /// Drops the watches and their events. Returns whether there were any watches.
    pub fn stop_watching(&mut self) -> bool {
        self.pending.insert(VaultPath::root());
        self.census.watcher.forget()
    }

    /// Readable while the disk has changes that no catch-up has taken in.
    pub fn signal(&self) -> Option<OwnedFd> {
        self.census.watcher.signal()
    }

    /// Why a change might bring no event.
    pub fn unreliable(&self) -> Option<&'static str> {
        self.census.watcher.unreliable
    }

    pub fn serial(&self) -> u64 {
        self.serial
    }

    pub fn restrictions(&self) -> Option<&Restrictions> {
        self.vault.as_ref().map(|kept| &kept.restrictions)
    }

    pub fn strays(&self) -> Vec<StrayFile> {
        self.census.strays.iter().cloned().collect()
    }

    pub fn has_own_memory(&self) -> bool {
        self.vault
            .as_ref()
            .is_some_and(|kept| kept.record.has_own_memory)
    }

    /// Whether a restricted folder may be halfway to a new name. The next catch-up looks again.
    pub fn is_undecided(&self) -> bool {
        self.vault.as_ref().is_some_and(|kept| kept.is_undecided)
    }

    pub fn made_private_by(
        &self,
        arrivals: &Arrivals<'_>,
        before: &Restrictions,
    ) -> Vec<VaultPath> {
        arrivals.made_private(&self.census.entries, before)
    }

    /// The files that may be hidden from everyone.
    pub fn notable_files(&self) -> impl Iterator<Item = &VaultPath> {
        self.census
            .entries
            .iter()
            .filter(|(_, seen)| !seen.is_folder())
            .map(|(path, _)| path)
    }

    /// Has the next catch-up judge every file anew, if the rules or the profiles are others than
    /// before.
    pub fn use_rules(&mut self, rules: Arc<Rules>, shares: &Arc<[Arc<Share>]>) {
        let Some(kept) = &mut self.vault else { return };
        if Arc::ptr_eq(&kept.restrictions.rules, &rules) && Arc::ptr_eq(&kept.shares, shares) {
            return;
        }
        if kept.restrictions.rules.sources().mark != rules.sources().mark {
            self.census.forget_contents();
        }
        // What has been free for long must not come back with a new rule of its old name.
        kept.record.expire(now());
        kept.restrictions = Restrictions {
            rules,
            facts: Arc::new(known_facts(&kept.record, &self.census.entries)),
        };
        kept.shares = shares.clone();
        self.found
            .changed
            .extend(self.census.entries.keys().cloned());
        self.pending.insert(VaultPath::root());
        self.serial += 1;
    }

    /// Looks wherever the watches saw something, or everywhere if they can't be relied on.
    pub fn catch_up_fully(&mut self, surroundings: &Surroundings<'_>) -> Result<()> {
        if self.unreliable().is_some() {
            self.pending.insert(VaultPath::root());
        }
        self.catch_up(surroundings)
    }

    /// Looks wherever the watches saw something.
    pub fn catch_up(&mut self, surroundings: &Surroundings<'_>) -> Result<()> {
        self.pending.append(&mut self.census.unsure);
        let mut rounds_behind = 0;
        let mut is_sweep = false;
        loop {
            self.take_events(surroundings);
            is_sweep |= self.pending.contains(&VaultPath::root());
            self.scan_pending(surroundings)?;
            if std::mem::take(&mut self.found.is_behind) && rounds_behind < MOST_ROUNDS_BEHIND {
                rounds_behind += 1;
                continue;
            }
            let has_found_nothing = self.found.changed.is_empty() && self.found.vanished.is_empty();
            if has_found_nothing && !is_sweep && !self.is_undecided() {
                break;
            }
            if !self.follow_moves(surroundings.root, is_sweep) {
                self.take_in(surroundings.root, is_sweep);
            }
            if self.pending.is_empty() {
                break;
            }
            if Instant::now() > surroundings.deadline {
                return Err(still_looking());
            }
        }
        if let Some(kept) = &mut self.vault {
            kept.save_if_due();
        }
        Ok(())
    }

    /// Has what restricts each `from` hold for its `to`, before a commit moves it there. Fails
    /// unless that is saved.
    pub fn expect_moves(&mut self, moves: &[ExpectedMove<'_>]) -> Result<()> {
        let Some(kept) = &mut self.vault else {
            return Ok(());
        };
        let judge = kept.judge();
        let mut carried_folders = BTreeSet::new();
        let mut has_any = false;
        for &ExpectedMove {
            from,
            to,
            is_folder,
            may_free,
        } in moves
        {
            let stands_alone = kept
                .record
                .entries
                .get(from)
                .is_some_and(Entry::stands_alone);
            let is_restricted = || {
                judge
                    .restrictions
                    .restricts_anyone(&judge.shares, from, is_folder)
            };
            let goes_with_its_folder = || {
                from.parent()
                    .lineage()
                    .any(|folder| carried_folders.contains(&folder))
            };
            if stands_alone || (!may_free && is_restricted() && !goes_with_its_folder()) {
                kept.record.extend_to(from, to, is_folder, &judge);
                if is_folder {
                    carried_folders.insert(from.clone());
                }
                has_any = true;
            }
        }
        if has_any { self.save_now() } else { Ok(()) }
    }

    /// Lets the `!` line that names `path` lift what a rename has put on it, though the line was
    /// there first.
    pub fn heed_line(
        &mut self,
        path: &VaultPath,
        restriction: Restriction,
    ) -> Result<Restrictions> {
        let entry = self
            .vault
            .as_mut()
            .and_then(|kept| kept.record.entries.get_mut(path));
        if let Some(entry) = entry.filter(|entry| entry.outranks.contains(&restriction)) {
            entry.outranks.retain(|other| *other != restriction);
            self.save_now()?;
        }
        self.restrictions().cloned().ok_or_else(still_looking)
    }

    pub fn note_own_memory(&mut self) -> Result<()> {
        let Some(kept) = &mut self.vault else {
            return Ok(());
        };
        kept.record.has_own_memory = true;
        self.save_now()
    }

    /// Saves what a large record has only had in memory.
    pub fn flush(&mut self) {
        if let Some(kept) = self.vault.as_mut().filter(|kept| kept.saved.is_outdated) {
            kept.save_or_warn();
        }
    }

    fn save_now(&mut self) -> Result<()> {
        self.renew_facts(None);
        let Some(kept) = &mut self.vault else {
            return Ok(());
        };
        kept.save()
            .map_err(|cause| Error::io("save the record of what is private", cause))
    }

    fn take_events(&mut self, surroundings: &Surroundings<'_>) {
        let events = self.census.watcher.take_events();
        let serial = self.serial;
        for renamed in &events.renamed {
            self.serial += u64::from(self.census.follow_move(&renamed.from, &renamed.to));
            self.follow_move(renamed);
        }
        if self.serial != serial {
            self.renew_facts(None);
        }
        if !events.changed.is_empty() {
            (surroundings.on_change)(&Vec::from_iter(events.changed.iter().cloned()));
            self.pending.extend(events.changed);
        }
    }

    /// The caller renews the facts after the last move. Only a folder's move changes how later
    /// moves are judged.
    fn follow_move(&mut self, renamed: &Rename) {
        let Some(kept) = &mut self.vault else { return };
        let judge = kept.judge();
        if kept
            .record
            .follow_move(&renamed.from, &renamed.to, renamed.is_folder, &judge)
        {
            self.pending.insert(renamed.to.clone());
            self.serial += 1;
            if renamed.is_folder {
                self.renew_facts(None);
            }
        }
    }

    /// Follows the renames that no event told of. Their order is unknown, so each waits until its
    /// new path is vacated.
    fn follow_identities(&mut self) {
        let Some(kept) = &self.vault else { return };
        let mut renames = kept
            .lookout
            .renames(&self.census.entries, &self.found.changed);
        let serial = self.serial;
        while !renames.is_empty() {
            let occupied: BTreeSet<VaultPath> =
                renames.iter().map(|renamed| renamed.from.clone()).collect();
            let (waiting, due): (Vec<Rename>, Vec<Rename>) = renames
                .into_iter()
                .partition(|it| occupied.contains(&it.to));
            if due.is_empty() {
                self.follow_swaps(&waiting);
                break;
            }
            for renamed in &due {
                // It may have gone along with its folder just now.
                if self.is_still_recorded(renamed) {
                    self.follow_to_originals(renamed);
                    self.follow_move(renamed);
                }
            }
            renames = waiting;
        }
        if self.serial != serial {
            self.renew_facts(None);
        }
    }

    /// A file that turns up as a backup or conflict copy of another name had that name in between,
    /// and the file that has the name now is its successor.
    fn follow_to_originals(&mut self, renamed: &Rename) {
        let Some(kept) = &mut self.vault else { return };
        let entry = kept.record.entries.get(&renamed.from);
        if renamed.is_folder || !entry.is_some_and(Entry::stands_alone) {
            return;
        }
        let judge = kept.judge();
        for name in originals_of(renamed.to.name()) {
            if let Ok(original) = renamed.to.parent().join(&name)
                && original != renamed.from
            {
                kept.record
                    .extend_to(&renamed.from, &original, false, &judge);
                self.pending.insert(original);
            }
        }
    }

    fn is_still_recorded(&self, renamed: &Rename) -> bool {
        let recorded = self
            .vault
            .as_ref()
            .and_then(|kept| kept.record.entries.get(&renamed.from)?.trace.as_ref());
        let arrived = self.census.entries.get(&renamed.to);
        recorded
            .zip(arrived)
            .is_some_and(|(trace, seen)| trace.identity == (&seen.stamp).into())
    }

    /// Files that have swapped their names each keep the restrictions of both.
    fn follow_swaps(&mut self, swaps: &[Rename]) {
        let Some(kept) = &mut self.vault else { return };
        let judge = kept.judge();
        for swap in swaps {
            if kept
                .record
                .entries
                .get(&swap.from)
                .is_some_and(Entry::stands_alone)
            {
                kept.record
                    .extend_to(&swap.from, &swap.to, swap.is_folder, &judge);
                self.serial += 1;
            }
        }
    }

    fn scan_pending(&mut self, surroundings: &Surroundings<'_>) -> Result<()> {
        let Some(kept) = &self.vault else {
            return Ok(());
        };
        if self.pending.is_empty() {
            return Ok(());
        }
        if self.pending.contains(&VaultPath::root()) {
            self.pending = BTreeSet::from([VaultPath::root()]);
            self.census.watcher.unreliable = None;
        }
        if let Some(mark) = &kept.restrictions.rules.sources().mark {
            self.census.clean.use_mark(mark);
        }
        let judge = kept.judge();
        let interest = Watchful {
            judge: &judge,
            record: &kept.record,
            lookout: &kept.lookout,
        };
        let Surroundings { root, deadline, .. } = *surroundings;
        let mut scan = Scan {
            root,
            interest: &interest,
            deadline,
            found: &mut self.found,
        };
        while let Some(top) = self.pending.first().cloned() {
            self.census.scan(&top, &mut scan)?;
            self.pending.remove(&top);
            if top.is_root() {
                self.census.clean.end_sweep(&kept.clean_notes_file);
            }
        }
        Ok(())
    }

    /// Follows what is gone from the record's paths. Returns whether that leaves new paths to look
    /// at.
    fn follow_moves(&mut self, root: &Folder, is_sweep: bool) -> bool {
        for path in std::mem::take(&mut self.found.vanished) {
            self.census.entries.remove(&path);
        }
        self.follow_identities();
        if !self.pending.is_empty() {
            return true;
        }
        let Some(kept) = &mut self.vault else {
            return true;
        };
        let has_any_gone = kept.record.note_gone(&self.census.entries, now());
        let replaced = if is_sweep {
            kept.record.replaced(root, &self.census.entries)
        } else {
            Vec::new()
        };
        let is_stranger = |path: &&VaultPath| {
            if kept.record.entries.contains_key(*path) {
                return false;
            }
            let seen = self.census.entries.get(*path);
            seen.is_some_and(|seen| kept.lookout.may_know(&kept.record, path, &seen.stamp))
        };
        let strangers: BTreeSet<&str> = self
            .found
            .changed
            .iter()
            .filter(is_stranger)
            .map(VaultPath::name)
            .collect();
        let misses_any = || {
            kept.record
                .entries
                .values()
                .any(|entry| entry.gone_since.is_some())
        };
        if !(has_any_gone
            || kept.is_undecided
            || !replaced.is_empty()
            || (!strangers.is_empty() && misses_any()))
        {
            return false;
        }
        let judge = kept.judge();
        let clues = Clues {
            strangers,
            replaced,
            was_watching: !is_sweep,
        };
        let outcome = Survey::take(root, &judge, clues).follow(&mut kept.record);
        kept.is_undecided = outcome.is_undecided || !outcome.arrivals.is_empty();
        kept.saved.is_outdated |= has_any_gone;
        self.serial += u64::from(outcome.is_undecided);
        self.pending.extend(outcome.arrivals);
        self.renew_facts(None);
        !self.pending.is_empty()
    }

    /// Brings the record up to date with the changed files, and finds what has become private with
    /// them.
    fn take_in(&mut self, root: &Folder, is_sweep: bool) {
        let Some(kept) = &mut self.vault else { return };
        let mut changed = std::mem::take(&mut self.found.changed);
        changed.extend(
            kept.record
                .entries
                .iter()
                .filter(|(_, it)| it.twin_of.is_some())
                .map(|(path, _)| path.clone()),
        );
        let changed: Vec<(&VaultPath, &Seen)> = changed
            .iter()
            .filter_map(|path| self.census.entries.get_key_value(path))
            .collect();
        let before: Vec<Option<Entry>> = changed
            .iter()
            .map(|(path, _)| kept.record.entries.get(*path).cloned())
            .collect();
        kept.note_twins(root, &changed, is_sweep);
        let restrictions = kept
            .restrictions
            .with_facts(known_facts(&kept.record, &self.census.entries));
        let judge = Judge {
            restrictions,
            ..kept.judge()
        };
        for ((path, seen), before) in changed.iter().zip(before) {
            kept.record.update(root, path, seen, &judge);
            let after = kept.record.entries.get(*path);
            kept.saved.is_outdated |= after != before.as_ref();
            kept.saved.lacks_facts |=
                after != before.as_ref() && after.is_some_and(Entry::stands_alone);
        }
        let count = kept.record.entries.len();
        kept.record.expire(judge.now);
        kept.saved.is_outdated |= kept.record.entries.len() != count;

        let mut facts = known_facts(&kept.record, &self.census.entries);
        for (path, inherited) in inherit(
            &kept.restrictions.rules,
            &mut facts,
            &holders(&self.census.entries),
        ) {
            kept.record
                .entries
                .entry(path.clone())
                .or_default()
                .inherited = Some(inherited);
            if let Some(seen) = self.census.entries.get(&path) {
                kept.record.update(root, &path, seen, &judge);
            }
        }
        self.renew_facts(Some(facts));
    }

    fn renew_facts(&mut self, facts: Option<Facts>) {
        let Some(kept) = &mut self.vault else { return };
        let facts = facts.unwrap_or_else(|| known_facts(&kept.record, &self.census.entries));
        kept.lookout = Lookout::of(&kept.record);
        let old = &kept.restrictions.facts;
        if facts != **old {
            let inherited = |facts: &Facts| {
                facts
                    .private
                    .values()
                    .filter(|file| file.inherited.is_some())
                    .count()
            };
            let is_recorded = facts.renamed != old.renamed || inherited(&facts) != inherited(old);
            kept.saved.is_outdated |= is_recorded;
            kept.saved.lacks_facts |= is_recorded;
            kept.restrictions.facts = Arc::new(facts);
            self.serial += 1;
        }
    }
}

impl Kept {
    fn judge(&self) -> Judge {
        Judge {
            restrictions: self.restrictions.clone(),
            shares: self.shares.clone(),
            now: now(),
        }
    }

    /// It comes before the changed files enter the record, so that two files which arrive together
    /// are no twins.
    fn note_twins(&mut self, root: &Folder, changed: &[(&VaultPath, &Seen)], is_sweep: bool) {
        for &(path, seen) in changed.iter().filter(|(_, seen)| !seen.is_folder()) {
            let was_twin = self
                .record
                .entries
                .get(path)
                .map(|entry| entry.twin_of.is_some());
            if was_twin == Some(false)
                || (was_twin.is_none() && self.restrictions.hides(path, false))
            {
                continue;
            }
            let original =
                self.record
                    .original_of(root, &self.lookout, (path, &seen.stamp), !is_sweep);
            if original.is_some() || was_twin.is_some() {
                self.record.entries.entry(path.clone()).or_default().twin_of = original;
            }
        }
    }

    fn save_if_due(&mut self) {
        let entries = self.record.entries.len();
        let is_small = entries <= ALWAYS_SAVED_ENTRIES;
        let has_grown = entries > self.saved.entries + self.saved.entries / 10;
        let lacks_much = has_grown || self.saved.lacks_facts;
        if self.saved.is_outdated
            && (is_small || lacks_much || self.saved.at.elapsed() > SAVE_LARGE_EVERY)
        {
            self.save_or_warn();
        }
    }

    /// Reads go on while the state's disk is full. The record holds in memory, and each call tries
    /// again.
    fn save_or_warn(&mut self) {
        if let Err(cause) = self.save() {
            tracing::warn!("{} can't be saved: {cause}", self.record_file.display());
        }
    }

    fn save(&mut self) -> std::io::Result<()> {
        self.record.save(&self.record_file)?;
        self.saved = Saved::just_now(&self.record);
        Ok(())
    }
}

impl Saved {
    fn just_now(record: &Record) -> Self {
        Self {
            at: Instant::now(),
            entries: record.entries.len(),
            is_outdated: false,
            lacks_facts: false,
        }
    }
}

/// Which vault a keeper turns to, and where the daemon's own files are.
pub struct Place<'a> {
    pub id: &'a str,
    pub marker: &'a str,
    pub state: &'a std::path::Path,
    pub cache: &'a std::path::Path,
}

impl Place<'_> {
    fn record_file(&self, id: &str) -> PathBuf {
        self.state.join("restrictions").join(format!("{id}.json"))
    }
}

#[derive(Clone, Copy)]
pub struct ExpectedMove<'a> {
    pub from: &'a VaultPath,
    pub to: &'a VaultPath,
    pub is_folder: bool,
    /// The user moves it, and so frees it of a restriction that is only on its folder.
    pub may_free: bool,
}

/// Without the record, any note may be a private note under a new name.
fn damaged_record(file: &std::path::Path, cause: &std::io::Error) -> Error {
    let why = format!(
        "{cause}. It lists the renamed notes and the attachments that are private. \
         Put it back from a backup, or delete it and hide those again"
    );
    Error::io(
        format!("read {}, so all access is stopped", file.display()),
        why,
    )
}

fn now() -> i64 {
    Timestamp::now().as_nanosecond() as i64
}
