//! Changes that make sense only together with another file's, and are left out or skipped with it.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use protocol::text::fold_name;
use protocol::{LeftOut, VaultPath};

use super::differences::{Changed, Differences};
use super::merging::fresh_targets;
use super::record::Original;
use super::texts::Texts;

/// A line that more edits take out is being cleared away, and doesn't move.
const MOST_SOURCES: usize = 8;
/// A link is tied to no more of the moved files that have its name.
const MOST_NAMESAKES: usize = 16;
/// A line no longer than this, like `TODO`, stands in many notes.
const PLACEHOLDER_BYTES: usize = 8;
const TEXT_HAS_MOVED: &str = "its text has moved to a file that is left out.";

/// Why each file is left out, by its path in the base.
pub type HeldBack = HashMap<VaultPath, &'static str>;

/// A file's change that needs the change of another file.
pub struct Dependency<'a> {
    pub dependant: &'a Original,
    dependant_in_copy: &'a VaultPath,
    /// By its path in the copy.
    pub needed: &'a VaultPath,
    /// Why the one is left out with the other.
    reason: &'static str,
}

pub fn dependencies<'a>(differences: &'a Differences, texts: &Texts) -> Vec<Dependency<'a>> {
    let mut all = relinks(differences, texts);
    all.extend(transfers(differences, texts));
    all
}

pub fn dependants(dependencies: &[Dependency], left_out: &[LeftOut]) -> HeldBack {
    let left_out: HashSet<&str> = left_out.iter().map(|file| file.path.as_str()).collect();
    let is_left_out = |path: &VaultPath| left_out.contains(path.as_str());
    let mut held_back = HeldBack::new();
    for dependency in dependencies {
        if is_left_out(dependency.needed) && !is_left_out(dependency.dependant_in_copy) {
            held_back.insert(dependency.dependant.path.clone(), dependency.reason);
        }
    }
    held_back
}

/// Each file in which the assistant has pointed a link at a file's new path, with that file.
fn relinks<'a>(differences: &'a Differences, texts: &Texts) -> Vec<Dependency<'a>> {
    let moves = differences.changed.iter().filter(|it| it.is_move());
    let moves = moves.into_group_map_by(|it| linked_name(it.present.path.as_str()));
    let mut relinks = Vec::new();
    if moves.is_empty() {
        return relinks;
    }
    for Changed { original, present } in &differences.changed {
        let Some(text) = present.new_text() else {
            continue;
        };
        let given = texts.of(&original.base).unwrap_or_default();
        for target in fresh_targets(&present.path, &given, text) {
            let name = linked_name(&target);
            let is_reached_anyway = |moved: &Changed| {
                !target.contains('/') && linked_name(moved.original.path.as_str()) == name
            };
            let linked = moves.get(&name).into_iter().flatten();
            for moved in linked
                .filter(|it| !is_reached_anyway(it))
                .take(MOST_NAMESAKES)
            {
                relinks.push(Dependency {
                    dependant: original,
                    dependant_in_copy: &present.path,
                    needed: &moved.present.path,
                    reason: "it links to a file whose move is left out.",
                });
            }
        }
    }
    relinks
}

/// The part of a path that every link to it has.
fn linked_name(path: &str) -> String {
    let name = fold_name(path.rsplit('/').next().unwrap_or_default());
    name.strip_suffix(".md").unwrap_or(&name).to_owned()
}

/// Each file that loses text, most of which is in other files now, with each of those files.
pub fn transfers<'a>(differences: &'a Differences, texts: &Texts) -> Vec<Dependency<'a>> {
    let given = |original: &Original| texts.of(&original.base).unwrap_or_default();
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
    takers.retain(|line, _| losses.get(line).is_none_or(|count| *count <= MOST_SOURCES));

    let mut transfers = Vec::new();
    if takers.is_empty() {
        return transfers;
    }
    for original in &differences.deleted {
        for target in takers_of(&lines_only_in(&given(original), ""), &takers) {
            transfers.push(Dependency {
                dependant: original,
                dependant_in_copy: &original.path,
                needed: target,
                reason: TEXT_HAS_MOVED,
            });
        }
    }
    for (changed, old, new) in &edits {
        for target in takers_of(&lines_taken_out(old, new), &takers) {
            transfers.push(Dependency {
                dependant: &changed.original,
                dependant_in_copy: &changed.present.path,
                needed: target,
                reason: TEXT_HAS_MOVED,
            });
        }
    }
    transfers
}

/// Without a lone placeholder and the values of properties, where those were only replaced.
fn lines_taken_out<'a>(old: &'a str, new: &str) -> Vec<&'a str> {
    let mut lines = lines_only_in(old, new);
    let added = lines_only_in(new, old);
    if !added.is_empty() {
        let key_of = |line: &str| line.split_once(": ").map(|(key, _)| key.to_owned());
        let keys: HashSet<String> = added.into_iter().filter_map(key_of).collect();
        let has_new_value = |line: &str| key_of(line).is_some_and(|key| keys.contains(&key));
        lines.retain(|line| !has_new_value(line));
        if matches!(lines[..], [only] if only.len() <= PLACEHOLDER_BYTES) {
            lines.clear();
        }
    }
    lines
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
    let others: HashSet<&str> = other.lines().map(without_markers).collect();
    let lines = text.lines().map(without_markers);
    lines
        .filter(|line| !line.is_empty() && !others.contains(line))
        .collect()
}

/// A line that moves may become an item, a task, a quote or a heading on its way.
fn without_markers(line: &str) -> &str {
    let words = line.trim_start_matches([' ', '\t', '-', '*', '+', '>', '#']);
    let mut boxes = ["[ ]", "[x]"].into_iter();
    let after_box = boxes.find_map(|checkbox| words.strip_prefix(checkbox));
    after_box.unwrap_or(words).trim()
}
