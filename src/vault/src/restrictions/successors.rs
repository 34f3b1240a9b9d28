//! Where restricted files have gone that were not simply renamed: a sync tool copies and deletes, or moves file by file.

use std::collections::{BTreeMap, HashMap};

use disk::{Folder, Kind, Stamp};
use protocol::VaultPath;

use super::following::Judge;
use super::record::{Entry, Record, at_and_below};
use super::trace::{Sample, Trace, made_at};
use crate::inventory::Inventory;

/// While a folder's files are leaving it for a new folder, calls wait this long for the next to follow.
const PAUSE_BETWEEN_FILES: i64 = 2_000_000_000;
/// The kernel stamps files from a clock that lags by a few milliseconds.
const CLOCK_LAG: i64 = 10_000_000;

pub struct Survey<'a> {
    root: &'a Folder,
    judge: &'a Judge<'a>,
    files: BTreeMap<VaultPath, Stamp>,
    folders: HashMap<VaultPath, Stamp>,
    by_name: HashMap<String, Vec<VaultPath>>,
}

#[derive(Default)]
pub struct Outcome {
    /// The paths that are restricted now, and were not.
    pub arrivals: Vec<VaultPath>,
    /// A folder may be halfway to a new name, so nobody can tell yet whether its notes are free.
    pub is_undecided: bool,
}

/// How far one folder holds the files of a restricted one.
#[derive(Default)]
struct Likeness {
    /// The files of the same name and place.
    namesakes: usize,
    /// Those of them that are the same file, or have its text.
    proven: usize,
}

impl<'a> Survey<'a> {
    pub fn take(root: &'a Folder, judge: &'a Judge<'a>) -> Self {
        let mut survey = Self { root, judge, files: BTreeMap::new(), folders: HashMap::new(), by_name: HashMap::new() };
        let inventory = Inventory::take(root, usize::MAX);
        for ((path, _), stamp) in inventory.paths.into_iter().zip(inventory.stamps) {
            if stamp.kind == Kind::Folder {
                survey.folders.insert(path, stamp);
            } else {
                survey.by_name.entry(path.name().to_owned()).or_default().push(path.clone());
                survey.files.insert(path, stamp);
            }
        }
        survey
    }

    /// Has each restriction follow the folder or file that has taken the place of its own.
    pub fn follow(&self, record: &mut Record) -> Outcome {
        let mut outcome = Outcome::default();
        let folders: Vec<VaultPath> =
            record.entries.iter().filter(|(_, it)| it.is_folder).map(|(path, _)| path.clone()).collect();
        for folder in folders {
            self.follow_folder(record, &folder, &mut outcome);
        }
        // The files in those folders have yet to be looked at under their new paths.
        if !outcome.arrivals.is_empty() {
            return outcome;
        }
        let is_lost = |entry: &Entry| entry.gone_since.is_some() && !entry.is_folder && entry.stands_alone();
        let lost: Vec<VaultPath> =
            record.entries.iter().filter(|(_, it)| is_lost(it)).map(|(path, _)| path.clone()).collect();
        let mut samples = HashMap::new();
        for path in lost {
            let successors = self.successors_of_file(record, &path, &mut samples);
            for successor in &successors {
                record.extend_to(&path, successor, false, self.judge);
            }
            if !successors.is_empty() {
                record.entries.remove(&path);
            }
            outcome.arrivals.extend(successors);
        }
        outcome
    }

    fn follow_folder(&self, record: &mut Record, folder: &VaultPath, outcome: &mut Outcome) {
        let Some(entry) = record.entries.get(folder) else { return };
        let Some(trace) = &entry.trace else { return };
        let is_gone = entry.gone_since.is_some();
        let members =
            record.under(folder).into_iter().filter(|(_, member)| !member.is_folder && member.trace.is_some());
        let (left, staying): (Vec<_>, Vec<_>) = members.partition(|(_, member)| member.gone_since.is_some());
        let Some(last_left_at) = left.iter().filter_map(|(_, member)| member.gone_since).max() else { return };
        let is_leaving = self.judge.now - last_left_at < PAUSE_BETWEEN_FILES;
        if !is_gone && !is_leaving {
            return;
        }
        let mut successors = Vec::new();
        for (other, likeness) in self.likenesses(folder, &left) {
            if record.entries.get(&other).is_some_and(|other| other.former.contains(folder)) {
                continue;
            }
            let files = at_and_below(&self.files, &other).len();
            let is_new = self.folders.get(&other).is_some_and(|stamp| made_at(stamp) + CLOCK_LAG > trace.seen_at);
            let is_mostly_its_files = likeness.proven > 0 && 2 * likeness.namesakes > files;
            let has_most_of_its_files =
                2 * likeness.namesakes >= left.len() && (likeness.proven > 0 || likeness.namesakes > 1);
            if is_gone {
                successors.extend((is_mostly_its_files || (is_new && has_most_of_its_files)).then_some(other));
                continue;
            }
            // The copies of the files that are still to leave may be there already.
            let waiting = self.likenesses(folder, &staying).remove(&other).map_or(0, |likeness| likeness.proven);
            if likeness.proven == 0 || likeness.namesakes + waiting < files {
                continue;
            }
            // Some tools leave the empty folder behind. A single note is one that the user has moved out.
            if staying.is_empty() && likeness.namesakes > 1 {
                successors.push(other);
            } else {
                outcome.is_undecided = true;
            }
        }
        if let (true, Some((last, others))) = (is_gone, successors.split_last()) {
            others.iter().for_each(|other| record.extend_to(folder, other, true, self.judge));
            record.follow_move(folder, last, true, self.judge);
        } else {
            successors.iter().for_each(|other| record.extend_to(folder, other, true, self.judge));
        }
        outcome.arrivals.append(&mut successors);
    }

    /// By the folder that holds them as `folder` did, how many of these members it has.
    fn likenesses(&self, folder: &VaultPath, members: &[(&VaultPath, &Entry)]) -> BTreeMap<VaultPath, Likeness> {
        let mut likenesses = BTreeMap::<VaultPath, Likeness>::new();
        for (path, member) in members {
            let Some((rest, trace)) = path.below(folder).zip(member.trace.as_ref()) else { continue };
            for namesake in self.by_name.get(path.name()).into_iter().flatten() {
                let other = namesake.as_str().strip_suffix(rest).and_then(|start| start.strip_suffix('/'));
                let Some(Ok(other)) = other.map(VaultPath::parse) else { continue };
                // A note that goes up to a folder above has been moved out.
                if folder.below(&other).is_some() || other.below(folder).is_some() {
                    continue;
                }
                let likeness = likenesses.entry(other).or_default();
                likeness.namesakes += 1;
                likeness.proven += usize::from(self.is_same_or_alike(trace, namesake));
            }
        }
        likenesses
    }

    fn is_same_or_alike(&self, trace: &Trace, path: &VaultPath) -> bool {
        self.files.get(path).is_some_and(|stamp| trace.identity.is_unique() && trace.identity == stamp.into())
            || Sample::of(self.root, path).is_some_and(|sample| trace.resembles(&sample))
    }

    /// The new files that have the text of a lost one, or else most of it.
    fn successors_of_file(
        &self,
        record: &Record,
        lost: &VaultPath,
        samples: &mut HashMap<VaultPath, Option<Sample>>,
    ) -> Vec<VaultPath> {
        let Some((entry, trace)) = record.entries.get(lost).and_then(|entry| Some((entry, entry.trace.as_ref()?)))
        else {
            return Vec::new();
        };
        // Long after a deletion, a note with some of the same lines is another note.
        let has_just_gone = entry.gone_since.is_some_and(|since| self.judge.now - since < PAUSE_BETWEEN_FILES);
        let mut exact = Vec::new();
        let mut alike = Vec::new();
        for (path, stamp) in &self.files {
            let is_twin = record.entries.get(path).is_some_and(|other| other.twin_of.as_ref() == Some(lost));
            let is_new = made_at(stamp) + CLOCK_LAG > trace.seen_at && !record.entries.contains_key(path);
            let may_be_it =
                stamp.bytes == trace.bytes || (has_just_gone && path.is_markdown() && !trace.lines.is_empty());
            let is_candidate = is_twin || (is_new && may_be_it);
            if !is_candidate {
                continue;
            }
            match samples.entry(path.clone()).or_insert_with(|| Sample::of(self.root, path)) {
                Some(sample) if trace.has_content_of(sample) => exact.push(path.clone()),
                Some(sample) if has_just_gone && trace.resembles(sample) => alike.push(path.clone()),
                _ => {}
            }
        }
        if exact.is_empty() { alike } else { exact }
    }
}
