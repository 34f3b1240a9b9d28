//! Text that the assistant has moved from one file to another. If the second file is left out, so
//! is the first, since the vault would otherwise have that text nowhere.

use std::collections::HashSet;

use protocol::{LeftOut, VaultPath};

use super::differences::{Content, Present};
use super::record::Original;
use super::submission::Frozen;

/// The paths in the base of the files that lose text, most of which is in the files `left_out`.
pub fn sources(frozen: &Frozen, left_out: &[LeftOut]) -> HashSet<VaultPath> {
    let differences = &frozen.differences;
    let left_out: HashSet<&str> = left_out.iter().map(|file| file.path.as_str()).collect();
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
