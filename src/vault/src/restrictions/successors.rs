//! Where restricted files have gone that were not simply renamed: a sync tool copies and deletes,
//! or moves file by file.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use disk::{Folder, Kind, Stamp};
use protocol::VaultPath;

use super::following::Judge;
use super::record::{Entry, Record, at_and_below};
use super::trace::{Sample, Trace, TracesByContent, made_at};
use crate::inventory::Inventory;

/// While a folder's files are leaving it for a new folder, calls wait this long for the next to
/// follow.
const PAUSE_BETWEEN_FILES: i64 = 2_000_000_000;
/// A sync tool deletes a note within this time of saving it under its new name.
const COPY_TO_DELETION: i64 = 10_000_000_000;

pub struct Survey<'a> {
    root: &'a Folder,
    judge: &'a Judge,
    clues: Clues<'a>,
    files: BTreeMap<VaultPath, Stamp>,
    folders: HashMap<VaultPath, Stamp>,
    by_name: HashMap<String, Vec<VaultPath>>,
    samples: RefCell<HashMap<VaultPath, Option<Sample>>>,
}

/// What has led to a survey.
pub struct Clues<'a> {
    /// The names of the new files that may be files which the record misses.
    pub strangers: BTreeSet<&'a str>,
    /// The restricted files whose path another file has taken.
    pub replaced: Vec<VaultPath>,
    /// Every change was seen as it happened, so what belongs together came close together.
    pub was_watching: bool,
}

#[derive(Default)]
pub struct Outcome {
    /// The paths that are restricted now, and were not.
    pub arrivals: Vec<VaultPath>,
    /// A folder may be halfway to a new name, so nobody can tell yet whether its notes are free.
    pub is_undecided: bool,
}

/// How far one folder holds the files of a restricted folder.
#[derive(Default)]
struct Likeness {
    /// The files of the same name and place.
    namesakes: usize,
    /// The namesakes that are the same file or have the same text, each as its old and its new
    /// path.
    proven: Vec<(VaultPath, VaultPath)>,
}

impl<'a> Survey<'a> {
    pub fn take(root: &'a Folder, judge: &'a Judge, clues: Clues<'a>) -> Self {
        let mut files = BTreeMap::new();
        let mut folders = HashMap::new();
        let mut by_name = HashMap::<String, Vec<VaultPath>>::new();
        let inventory = Inventory::take(root, usize::MAX);
        for ((path, _), stamp) in inventory.paths.into_iter().zip(inventory.stamps) {
            if stamp.kind == Kind::Folder {
                folders.insert(path, stamp);
            } else {
                by_name
                    .entry(path.name().to_owned())
                    .or_default()
                    .push(path.clone());
                files.insert(path, stamp);
            }
        }
        Self {
            root,
            judge,
            clues,
            files,
            folders,
            by_name,
            samples: RefCell::default(),
        }
    }

    /// Makes each restriction follow the folder or file that has taken the restricted one's place.
    pub fn follow(&self, record: &mut Record) -> Outcome {
        let mut outcome = Outcome::default();
        let paths_of = |record: &Record, is_wanted: fn(&Entry) -> bool| -> Vec<VaultPath> {
            record
                .entries
                .iter()
                .filter(|(_, entry)| is_wanted(entry))
                .map(|(path, _)| path.clone())
                .collect()
        };
        for folder in paths_of(record, |entry| entry.is_folder) {
            self.follow_folder(record, &folder, &mut outcome);
        }
        // The files in those folders have yet to be looked at under their new paths.
        if !outcome.arrivals.is_empty() {
            return outcome;
        }
        let lost = paths_of(record, |entry| {
            entry.gone_since.is_some() && !entry.is_folder && entry.stands_alone()
        });
        for path in lost.iter().chain(&self.clues.replaced) {
            let successors = self.successors_of_file(record, path);
            for successor in &successors {
                record.extend_to(path, successor, false, self.judge);
            }
            if !successors.is_empty()
                && let Some(entry) = record.entries.remove(path)
            {
                record.pass_on_to_copies(path, &entry);
            }
            outcome.arrivals.extend(successors);
        }
        outcome
    }

    fn follow_folder(&self, record: &mut Record, folder: &VaultPath, outcome: &mut Outcome) {
        let Some(entry) = record.entries.get(folder) else {
            return;
        };
        let Some(trace) = &entry.trace else { return };
        let members = record
            .under(folder)
            .into_iter()
            .filter(|(_, it)| !it.is_folder && it.trace.is_some());
        let (left, staying): (Vec<_>, Vec<_>) =
            members.partition(|(_, member)| member.gone_since.is_some());
        let is_leaving = left.iter().any(|(_, member)| self.has_just_gone(member));
        let may_be_arriving = || {
            left.iter()
                .any(|(path, _)| self.clues.strangers.contains(path.name()))
        };
        let is_gone = entry.gone_since.is_some();
        let is_worth_a_look =
            is_leaving || self.has_just_gone(entry) || (is_gone && may_be_arriving());
        if !is_worth_a_look {
            return;
        }
        let mut likenesses = self.likenesses(folder, &left);
        likenesses.retain(|other, _| {
            !record
                .entries
                .get(other)
                .is_some_and(|other| other.former.contains(folder))
        });
        likenesses.retain(|_, likeness| !likeness.proven.is_empty());
        let Some((other, likeness)) = likenesses.into_iter().max_by_key(|(_, it)| it.proven.len())
        else {
            if self.has_just_gone(entry)
                && !self.clues.was_watching
                && let Some(other) = self.copies_by_content(&left, trace).pop()
            {
                record.follow_move(folder, &other, true, self.judge);
                outcome.arrivals.push(other);
            }
            return;
        };
        let files = at_and_below(&self.files, &other).len();
        let is_new = self.is_newer_folder(&other, trace);
        // The copies of the files that are still to leave may be there already.
        let waiting = self
            .likenesses(folder, &staying)
            .remove(&other)
            .map_or(0, |it| it.proven.len());
        let holds_nothing_else = likeness.namesakes + waiting >= files;
        let is_mostly_its_files = 2 * likeness.namesakes > files;
        let has_most_of_its_files = 2 * likeness.namesakes >= left.len();
        let is_its_copy = || {
            is_mostly_its_files
                || has_most_of_its_files
                || self.copies_by_content(&left, trace).contains(&other)
        };
        if is_gone && (holds_nothing_else || (is_new && is_its_copy())) {
            record.follow_move(folder, &other, true, self.judge);
            outcome.arrivals.push(other);
        } else if is_gone && likeness.proven.len() > 1 && has_most_of_its_files {
            // The folder was merged into another, whose own notes stay as they were.
            for (from, to) in likeness.proven {
                record.extend_to(&from, &to, false, self.judge);
                record.entries.remove(&from);
                outcome.arrivals.push(to);
            }
        } else if holds_nothing_else && staying.is_empty() && likeness.namesakes > 1 {
            // Some tools leave the empty folder behind. If only one note has left, the user has
            // moved it out.
            record.extend_to(folder, &other, true, self.judge);
            outcome.arrivals.push(other);
        } else if holds_nothing_else {
            outcome.is_undecided = true;
        }
    }

    /// The new folders that mostly hold these members of `folder`, under whatever names. The
    /// likeliest copy comes last.
    fn copies_by_content(
        &self,
        members: &[(&VaultPath, &Entry)],
        folder: &Trace,
    ) -> Vec<VaultPath> {
        let traces = TracesByContent::of(members.iter().flat_map(|(_, member)| &member.trace));
        let mut counts = HashMap::<VaultPath, usize>::new();
        for (path, stamp) in &self.files {
            let above = path.parent().lineage();
            let new_folders = Vec::from_iter(above.filter(|it| self.is_newer_folder(it, folder)));
            let is_a_member = |sample: &Sample| traces.may_have_become(stamp, sample);
            if !new_folders.is_empty() && self.sampled(path, is_a_member) == Some(true) {
                for other in new_folders {
                    *counts.entry(other).or_default() += 1;
                }
            }
        }
        counts.retain(|other, count| 2 * *count > at_and_below(&self.files, other).len());
        let mut copies = Vec::from_iter(counts.keys().cloned());
        // The folders above a copy hold its files too, so the innermost wins.
        copies.sort_by_key(|other| (counts[other], other.as_str().len(), other.clone()));
        copies
    }

    fn is_newer_folder(&self, path: &VaultPath, than: &Trace) -> bool {
        let stamp = self.folders.get(path);
        stamp.is_some_and(|stamp| than.is_older_than(stamp))
    }

    /// For each folder, how many of these members it holds in the places where `folder` held them.
    fn likenesses(
        &self,
        folder: &VaultPath,
        members: &[(&VaultPath, &Entry)],
    ) -> BTreeMap<VaultPath, Likeness> {
        let mut likenesses = BTreeMap::<VaultPath, Likeness>::new();
        for (path, member) in members {
            let Some((rest, trace)) = path.below(folder).zip(member.trace.as_ref()) else {
                continue;
            };
            for namesake in self.by_name.get(path.name()).into_iter().flatten() {
                let other = namesake
                    .as_str()
                    .strip_suffix(rest)
                    .and_then(|start| start.strip_suffix('/'));
                let Some(Ok(other)) = other.map(VaultPath::parse) else {
                    continue;
                };
                // A note that goes up to a folder above has been moved out.
                if folder.below(&other).is_some() || other.below(folder).is_some() {
                    continue;
                }
                let likeness = likenesses.entry(other).or_default();
                likeness.namesakes += 1;
                if self.is_same_or_alike(trace, namesake) {
                    likeness.proven.push(((*path).clone(), namesake.clone()));
                }
            }
        }
        likenesses
    }

    /// A file that was there before the restricted one got its text is no copy of it, however alike
    /// the two are.
    fn is_same_or_alike(&self, trace: &Trace, path: &VaultPath) -> bool {
        let Some(stamp) = self.files.get(path) else {
            return false;
        };
        let is_same = trace.is_of(stamp);
        let is_new = trace.is_older_than(stamp);
        is_same || (is_new && self.sampled(path, |sample| trace.resembles(sample)) == Some(true))
    }

    /// The new files that have the text of a lost file, or else the file that has most of that
    /// text.
    fn successors_of_file(&self, record: &Record, lost: &VaultPath) -> Vec<VaultPath> {
        let Some(entry) = record.entries.get(lost) else {
            return Vec::new();
        };
        let Some(trace) = &entry.trace else {
            return Vec::new();
        };
        // Long after a deletion, a note with some of the same lines is another note.
        let has_just_gone = entry.gone_since.is_none() || self.has_just_gone(entry);
        if !has_just_gone && self.clues.strangers.is_empty() {
            return Vec::new();
        }
        let edited_since = if self.clues.was_watching {
            self.judge.now - COPY_TO_DELETION
        } else {
            0
        };
        let mut exact = Vec::new();
        let mut alike = Vec::new();
        for (path, stamp) in &self.files {
            let may_be_edited =
                has_just_gone && !trace.lines.is_empty() && made_at(stamp) > edited_since;
            if stamp.bytes != trace.bytes && !may_be_edited {
                continue;
            }
            let is_candidate = match record.entries.get(path) {
                Some(other) => other.twin_of.as_ref() == Some(lost),
                None => trace.is_older_than(stamp),
            };
            if !is_candidate {
                continue;
            }
            self.sampled(path, |sample| {
                if trace.has_content_of(sample) {
                    exact.push(path.clone());
                } else if may_be_edited && trace.resembles(sample) {
                    alike.push((trace.lines_in(sample), path.clone()));
                }
            });
        }
        if !exact.is_empty() {
            return exact;
        }
        let Some(most_lines) = alike.iter().map(|(lines, _)| *lines).max() else {
            return Vec::new();
        };
        alike.retain(|(lines, _)| *lines == most_lines);
        // Several notes that lack the same share of its lines come from its template.
        if alike.len() > 1 && most_lines < trace.lines.len() {
            return Vec::new();
        }
        alike.into_iter().map(|(_, path)| path).collect()
    }

    fn has_just_gone(&self, entry: &Entry) -> bool {
        entry
            .gone_since
            .is_some_and(|since| self.judge.now - since < PAUSE_BETWEEN_FILES)
    }

    /// Each file is read once.
    fn sampled<T>(&self, path: &VaultPath, look: impl FnOnce(&Sample) -> T) -> Option<T> {
        let mut samples = self.samples.borrow_mut();
        samples
            .entry(path.clone())
            .or_insert_with(|| Sample::of(self.root, path))
            .as_ref()
            .map(look)
    }
}
