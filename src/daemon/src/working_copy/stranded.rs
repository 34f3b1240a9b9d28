//! Changes that make sense only together with a file that is left out, and are left out with it.

use std::collections::{HashMap, HashSet};

use protocol::text::fold_name;
use protocol::{LeftOut, VaultPath};

use super::differences::{Changed, Content, Present};
use super::merging::fresh_targets;
use super::record::Original;
use super::submission::Frozen;

/// Why each file is left out, by its path in the base.
pub type HeldBack = HashMap<VaultPath, &'static str>;

pub fn dependants(frozen: &Frozen, left_out: &[LeftOut]) -> HeldBack {
    let left_out: HashSet<&str> = left_out.iter().map(|file| file.path.as_str()).collect();
    let mut held_back = HeldBack::new();
    for path in relinked(frozen, &left_out) {
        held_back.insert(path, "it links to a file whose move is left out.");
    }
    for path in sources(frozen, &left_out) {
        held_back.insert(path, "its text has moved to a file that is left out.");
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
        let Some(text) = new_text(&changed.present) else {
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

/// The files that lose text, most of which is in the files `left_out`. The vault would have that
/// text nowhere.
fn sources(frozen: &Frozen, left_out: &HashSet<&str>) -> HashSet<VaultPath> {
    let differences = &frozen.differences;
    let is_left_out = |path: &VaultPath| left_out.contains(path.as_str());
    let given = |original: &Original| frozen.texts.of(&original.base).unwrap_or_default();

    let mut stranded = HashSet::new();
    for present in &differences.created {
        if is_left_out(&present.path) {
            stranded.extend(lines_only_in(new_text(present).unwrap_or_default(), ""));
        }
    }
    for changed in &differences.changed {
        if is_left_out(&changed.present.path)
            && let Some(text) = new_text(&changed.present)
        {
            stranded.extend(lines_only_in(text, &given(&changed.original)));
        }
    }
    let mut sources = HashSet::new();
    if stranded.is_empty() {
        return sources;
    }

    let mut look_at = |original: &Original, new: &str| {
        let old = given(original);
        let dropped = lines_only_in(&old, new);
        let dropped_bytes: usize = dropped.iter().map(|line| line.len()).sum();
        let moved = dropped.iter().filter(|line| stranded.contains(**line));
        let moved_bytes: usize = moved.map(|line| line.len()).sum();
        if moved_bytes > 0 && 2 * moved_bytes >= dropped_bytes {
            sources.insert(original.path.clone());
        }
    };
    for original in &differences.deleted {
        if !is_left_out(&original.path) {
            look_at(original, "");
        }
    }
    for changed in &differences.changed {
        if !is_left_out(&changed.present.path)
            && let Some(text) = new_text(&changed.present)
        {
            look_at(&changed.original, text);
        }
    }
    sources
}

fn new_text(present: &Present) -> Option<&str> {
    match &present.content {
        Content::New(content) => str::from_utf8(content).ok(),
        Content::AsGiven | Content::Unread(_) => None,
    }
}

fn lines_only_in<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    let others: HashSet<&str> = other.lines().map(str::trim).collect();
    let lines = text.lines().map(str::trim);
    lines
        .filter(|line| !line.is_empty() && !others.contains(line))
        .collect()
}
