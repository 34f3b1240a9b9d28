//! Telling a split, a merge and a property's rename from the texts alone.

use std::collections::HashMap;

use itertools::Itertools;
use notes::{Frontmatter, Note, PropertyRename, body_start, links_in, rename_properties};
use protocol::{FileSet, SummaryPart, VaultPath};
use serde_json::{Map, Value};

use super::edit::{Edit, Meaning};

/// The notes from which the old and new names are guessed. Each file must then bear that out.
const SAMPLED_NOTES: usize = 8;

/// Finds the one note that goes or comes, and the note that takes or gives its text.
pub fn find_transfer(edits: &mut [Edit]) {
    let is_whole_note = |edit: &Edit| edit.meaning == Meaning::WholeFile && edit.path.is_markdown();
    let Ok(whole) = edits.iter().positions(is_whole_note).exactly_one() else {
        return;
    };
    let Some((old, new)) = edits[whole].all_texts() else {
        return;
    };
    let is_split = old.is_empty();
    let moved = Body::of(&edits[whole].path, if is_split { new } else { old });
    let first_heading = Note::parse(new).headings.into_iter().next();
    let heading = first_heading.map(|heading| heading.text);
    let part_with = |other: &Edit| {
        let (before, after) = other.texts()?;
        if is_split {
            is_split_of(&moved, &other.path, before, after).then(|| SummaryPart::Split {
                from: other.path.clone(),
                to: edits[whole].path.clone(),
                heading: heading.clone(),
            })
        } else {
            let is_merge = is_merge_of(&moved, &other.path, before, after)
                && has_properties_of(after, before)
                && has_properties_of(after, old)
                && (moved.size() + moved.links > 0
                    || properties(before).len() < properties(after).len());
            is_merge.then(|| SummaryPart::Merge {
                from: edits[whole].path.clone(),
                to: other.path.clone(),
            })
        }
    };
    // Only a note that changes by about as many lines can be the other one.
    let is_large_enough = |other: &Edit| {
        let lines = if is_split {
            other.lines_before
        } else {
            other.added
        };
        other.path.is_markdown() && lines >= moved.size()
    };
    let mut others = edits
        .iter()
        .enumerate()
        .filter(|(_, it)| is_large_enough(it));
    let found = others.find_map(|(position, other)| Some((position, part_with(other)?)));
    if let Some((other, part)) = found {
        edits[whole].meaning = Meaning::Transfer(part.clone());
        edits[other].meaning = Meaning::Transfer(part);
    }
}

/// The part that tells both edits of a split or a merge.
pub fn transfer_part(edits: &[Edit]) -> Option<SummaryPart> {
    edits.iter().find_map(|edit| match &edit.meaning {
        Meaning::Transfer(part) => Some(part.clone()),
        _ => None,
    })
}

/// No line is lost or new, and the note that stays keeps its properties.
fn is_split_of(moved: &Body, path: &VaultPath, before: &str, after: &str) -> bool {
    let old = Body::of(path, before);
    let rest = Body::of(path, after);
    let is_kept = |(line, count): (&String, &usize)| rest.count(line) + moved.count(line) >= *count;
    let is_old = |(line, count): (&String, &usize)| old.count(line) >= *count;
    rest.size() < old.size()
        && rest.links + moved.links > old.links
        && old.lines.iter().all(is_kept)
        && rest.lines.iter().chain(&moved.lines).all(is_old)
        && has_properties_of(after, before)
        && has_properties_of(before, after)
}

/// No line is lost, and only a title is new.
fn is_merge_of(moved: &Body, path: &VaultPath, before: &str, after: &str) -> bool {
    let old = Body::of(path, before);
    let new = Body::of(path, after);
    let expected = |line: &String| old.count(line) + moved.count(line);
    let mut lines = old.lines.keys().chain(moved.lines.keys());
    let mut extra = new
        .lines
        .keys()
        .filter(|line| new.count(line) > expected(line));
    lines.all(|line| new.count(line) >= expected(line))
        && new.links == old.links + moved.links
        && new.size() <= old.size() + moved.size() + 1
        && extra.all(|line| line.starts_with('#'))
}

/// A note's text without what a transfer may rewrite.
struct Body {
    /// How often it has each line, without links, labels and ids.
    lines: HashMap<String, usize>,
    links: usize,
}

impl Body {
    fn of(path: &VaultPath, text: &str) -> Self {
        let mut bytes = text.as_bytes().to_vec();
        let start = body_start(text);
        let mut links = 0;
        for link in links_in(path, text) {
            links += usize::from(link.range.start >= start);
            bytes.get_mut(link.range).unwrap_or_default().fill(b' ');
        }
        let unlinked = String::from_utf8_lossy(&bytes[start..]);
        let lines = unlinked.lines().map(without_labels);
        Self {
            lines: lines.filter(|line| !line.is_empty()).counts(),
            links,
        }
    }

    fn count(&self, line: &str) -> usize {
        self.lines.get(line).copied().unwrap_or_default()
    }

    fn size(&self) -> usize {
        self.lines.values().sum()
    }
}

fn without_labels(line: &str) -> String {
    let mut pieces = line.split('[');
    let mut outside = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        outside += piece.split_once(']').map_or(piece, |(_, after)| after);
    }
    outside
        .split_whitespace()
        .filter(|word| !word.starts_with('^'))
        .join(" ")
}

fn properties(text: &str) -> Map<String, Value> {
    let frontmatter = Frontmatter::parse(text);
    let properties = frontmatter.as_ref().and_then(|it| it.properties().ok());
    properties.cloned().unwrap_or_default()
}

/// Whether `text` has each property of `other`, with each of its values that is no link.
fn has_properties_of(text: &str, other: &str) -> bool {
    let own = properties(text).into_iter();
    let own: HashMap<String, String> = own
        .map(|(key, value)| (key.to_lowercase(), value.to_string().to_lowercase()))
        .collect();
    properties(other).iter().all(|(key, value)| {
        let Some(held) = own.get(&key.to_lowercase()) else {
            return false;
        };
        let items = value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice);
        let mut items = items.iter().filter(|item| !item.is_null());
        items.all(|item| {
            let item = item.to_string().to_lowercase();
            let mut words = item.split(|c: char| !c.is_alphanumeric());
            item.contains(['[', '/']) || words.all(|word| held.contains(word))
        })
    })
}

/// Guesses the new names from the notes, and marks each file that this rename alone explains.
pub fn find_property_rename(edits: &mut [Edit]) {
    let is_candidate = |edit: &Edit| edit.removed > 0 && matches!(edit.meaning, Meaning::Lines(_));
    let candidates = edits.iter().filter(|edit| is_candidate(edit));
    let guesses = candidates.filter_map(guess).take(SAMPLED_NOTES).flatten();
    let renames: Vec<PropertyRename> = guesses.unique_by(|it| it.from.to_lowercase()).collect();
    if renames.is_empty() {
        return;
    }
    for edit in edits {
        if is_candidate(edit) && explains(&renames, edit) {
            edit.meaning = Meaning::PropertyRename(renames.clone());
        }
    }
}

/// The keys that differ in the same places, above the same values.
fn guess(edit: &Edit) -> Option<Vec<PropertyRename>> {
    let (old, new) = edit.texts()?;
    let mut renames = Vec::new();
    for ((from, old_value), (to, new_value)) in properties(old).into_iter().zip(properties(new)) {
        if old_value != new_value {
            return None;
        }
        if from != to {
            renames.push(PropertyRename { from, to });
        }
    }
    let is_borne_out = !renames.is_empty() && explains(&renames, edit);
    is_borne_out.then_some(renames)
}

fn explains(renames: &[PropertyRename], edit: &Edit) -> bool {
    let Some((old, new)) = edit.texts() else {
        return false;
    };
    let mut text = match rename_properties(old, renames) {
        Ok(renamed) if edit.path.is_markdown() => renamed.text,
        _ => old.to_owned(),
    };
    for rename in renames {
        if text != new
            && let Some(renamed) = rename.in_queries(&edit.path, &text).text
        {
            text = renamed;
        }
    }
    text == new
}

pub fn property_part(edits: &[Edit]) -> Option<SummaryPart> {
    let mut all = None;
    let mut paths = Vec::new();
    for edit in edits {
        if let Meaning::PropertyRename(renames) = &edit.meaning {
            all = Some(renames);
            paths.push(&edit.path);
        }
    }
    let renames = all?;
    Some(SummaryPart::RenameProperties {
        from: renames.iter().map(|it| it.from.clone()).collect(),
        to: renames.iter().map(|it| it.to.clone()).collect(),
        files: FileSet::of(paths)?,
    })
}
