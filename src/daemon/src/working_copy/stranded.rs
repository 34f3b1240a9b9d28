//! Changes that make sense only together with another file's, and are left out or skipped with it.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use protocol::text::fold_name;
use protocol::{LeftOut, VaultPath};

use super::differences::Changed;
use super::merging::fresh_targets;
use super::record::Original;
use super::submission::Frozen;

/// Why each file is left out, by its path in the base.
pub type HeldBack = HashMap<VaultPath, &'static str>;

/// Text that has gone from one file of the copy to another.
pub struct Transfer<'a> {
    pub source: &'a Original,
    source_in_copy: &'a VaultPath,
    pub target: &'a VaultPath,
}

pub fn dependants(frozen: &Frozen, transfers: &[Transfer], left_out: &[LeftOut]) -> HeldBack {
    let left_out: HashSet<&str> = left_out.iter().map(|file| file.path.as_str()).collect();
    let mut held_back = HeldBack::new();
    for path in relinked(frozen, &left_out) {
        held_back.insert(path, "it links to a file whose move is left out.");
    }
    let is_left_out = |path: &VaultPath| left_out.contains(path.as_str());
    for transfer in transfers {
        if is_left_out(transfer.target) && !is_left_out(transfer.source_in_copy) {
            let reason = "its text has moved to a file that is left out.";
            held_back.insert(transfer.source.path.clone(), reason);
        }
    }
    held_back
}

/// The files in which the assistant has pointed a link at a name that no file will get.
fn relinked(frozen: &Frozen, left_out: &HashSet<&str>) -> Vec<VaultPath> {
    let is_left_out = |changed: &&Changed| left_out.contains(changed.present.path.as_str());
    let all_changed = frozen.differences.changed.iter();
    let (failed, others): (Vec<_>, Vec<_>) = all_changed.partition(is_left_out);
    let failed_moves = failed.into_iter().filter(|changed| changed.is_move());
    let new_names: HashSet<String> = failed_moves
        .map(|changed| linked_name(changed.present.path.as_str()))
        .collect();
    let mut relinked = Vec::new();
    if new_names.is_empty() {
        return relinked;
    }
    for changed in others {
        let Some(text) = changed.present.new_text() else {
            continue;
        };
        let given = frozen.texts.of(&changed.original.base).unwrap_or_default();
        let targets = fresh_targets(&changed.present.path, &given, text);
        if targets
            .iter()
            .any(|target| new_names.contains(&linked_name(target)))
        {
            relinked.push(changed.original.path.clone());
        }
    }
    relinked
}

/// The part of a path that every link to it has.
fn linked_name(path: &str) -> String {
    let name = fold_name(path.rsplit('/').next().unwrap_or_default());
    name.strip_suffix(".md").unwrap_or(&name).to_owned()
}

/// Each file that loses text, most of which is in other files now, with each of those files.
pub fn transfers(frozen: &Frozen) -> Vec<Transfer<'_>> {
    let differences = &frozen.differences;
    let given = |original: &Original| frozen.texts.of(&original.base).unwrap_or_default();
    let mut edits = Vec::new();
    for changed in &differences.changed {
        if let Some(new) = changed.present.new_text() {
            edits.push((changed, given(&changed.original), new));
        }
    }

    let mut takers = HashMap::<&str, &VaultPath>::new();
    for present in &differences.created {
        for line in lines_only_in(present.new_text().unwrap_or_default(), "") {
            takers.entry(line).or_insert(&present.path);
        }
    }
    let mut losses = HashMap::<&str, usize>::new();
    for (changed, old, new) in &edits {
        for line in lines_only_in(new, old) {
            takers.entry(line).or_insert(&changed.present.path);
        }
        for line in lines_only_in(old, new).into_iter().unique() {
            *losses.entry(line).or_default() += 1;
        }
    }
    // A line that several edits take out is being cleared away, and doesn't move.
    takers.retain(|line, _| losses.get(line).is_none_or(|count| *count == 1));

    let mut transfers = Vec::new();
    if takers.is_empty() {
        return transfers;
    }
    for original in &differences.deleted {
        for target in takers_of(&lines_only_in(&given(original), ""), &takers) {
            transfers.push(Transfer {
                source: original,
                source_in_copy: &original.path,
                target,
            });
        }
    }
    for (changed, old, new) in &edits {
        for target in takers_of(&lines_only_in(old, new), &takers) {
            transfers.push(Transfer {
                source: &changed.original,
                source_in_copy: &changed.present.path,
                target,
            });
        }
    }
    transfers
}

/// Empty unless the files have taken at least half of the dropped text between them.
fn takers_of<'a>(dropped: &[&str], takers: &HashMap<&str, &'a VaultPath>) -> Vec<&'a VaultPath> {
    let dropped_bytes: usize = dropped.iter().map(|line| line.len()).sum();
    let moved = dropped.iter().filter(|line| takers.contains_key(**line));
    let moved_bytes: usize = moved.clone().map(|line| line.len()).sum();
    if 2 * moved_bytes < dropped_bytes {
        return Vec::new();
    }
    moved.map(|line| takers[*line]).unique().collect()
}

fn lines_only_in<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    let others: HashSet<&str> = other.lines().map(str::trim).collect();
    let lines = text.lines().map(str::trim);
    lines
        .filter(|line| !line.is_empty() && !others.contains(line))
        .collect()
}
