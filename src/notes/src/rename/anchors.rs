//! What a change to a note's text does to its headings and blocks, and so to the links that lead to
//! them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use protocol::{Error, Hint, Result, VaultPath};
use serde_json::Value;

use super::pairing::{pair, sections};
use super::subpath::{self, Anchors, compared, fit_for_link};
use crate::base::base_yaml;
use crate::frontmatter::body_start;
use crate::lines::{line_number, line_start, lines, next_line, slice, splice};
use crate::link::Link;
use crate::note::Note;
use crate::parts::Heading;
use crate::references::links_in;
use crate::spelling::spell;
use crate::structure::Structure;
use crate::target::parents;

/// These make a heading or a block id, or can turn the lines after them into code or a comment.
const TELLING_MARKS: [&str; 7] = ["# ", "^", "```", "~~~", "%%", "$$", "<"];

pub struct AnchorChanges {
    old: Vec<Heading>,
    new: Vec<Heading>,
    /// The parent of each new heading.
    parents: Vec<Option<usize>>,
    /// For each old heading, its position among the new ones.
    successors: Vec<Option<usize>>,
    before: Anchors,
    after: Anchors,
    /// The ids of the blocks that are gone, in lower case.
    lost_blocks: HashSet<String>,
    /// The change also set the note's links to itself, which are then written for the new headings.
    sets_own_links: bool,
}

impl AnchorChanges {
    /// None if every link into the note finds what it found before.
    pub fn between(old_text: &str, new_text: &str) -> Option<Self> {
        if !may_change_anchors(old_text, new_text) {
            return None;
        }
        let old = Structure::read(old_text, body_start(old_text)).found;
        if old.headings.is_empty() && old.blocks.is_empty() {
            return None;
        }
        let new = Structure::read(new_text, body_start(new_text)).found;
        let mut lost_blocks: HashSet<String> = old
            .blocks
            .iter()
            .map(|block| block.id.to_ascii_lowercase())
            .collect();
        for block in &new.blocks {
            lost_blocks.remove(&block.id.to_ascii_lowercase());
        }
        let successors = pair(
            &sections(old_text, &old.headings),
            &sections(new_text, &new.headings),
        );
        let mut changes = Self::of(old.headings, new.headings, successors, lost_blocks)?;
        changes.sets_own_links =
            changes.renames_any() && own_links(old_text) != own_links(new_text);
        Some(changes)
    }

    /// The same for a base. A link names one of its views as it would a heading.
    pub fn between_bases(old_text: &str, new_text: &str) -> Option<Self> {
        let (old_outline, old) = views_as_headings(old_text)?;
        let (new_outline, new) = views_as_headings(new_text)?;
        let successors = pair(&sections(&old_outline, &old), &sections(&new_outline, &new));
        Self::of(old, new, successors, HashSet::new())
    }

    fn of(
        old: Vec<Heading>,
        new: Vec<Heading>,
        successors: Vec<Option<usize>>,
        lost_blocks: HashSet<String>,
    ) -> Option<Self> {
        if lost_blocks.is_empty() && only_adds(&old, &new, &successors) {
            return None;
        }
        let before = Anchors::new(&old);
        let after = Anchors::new(&new);
        let parents = parents(&new);
        Some(Self {
            old,
            new,
            parents,
            successors,
            before,
            after,
            lost_blocks,
            sets_own_links: false,
        })
    }

    /// Whether a heading has new text.
    pub fn renames_any(&self) -> bool {
        (0..self.old.len()).any(|index| self.is_renamed(index))
    }

    /// Whether the heading or block that this link to the note found is gone. `text` holds the
    /// link.
    pub fn removes_target(&self, text: &str, link: &Link) -> bool {
        let parts = self.parts_of(text, link);
        if let Some(id) = parts.last().and_then(|part| part.strip_prefix('^')) {
            return self.lost_blocks.contains(&id.to_ascii_lowercase());
        }
        self.before
            .resolve(&parts)
            .is_some_and(|found| !found.is_empty() && self.successor_of(&found).is_none())
    }

    /// Whether this link will find another heading or block, or none, unless it is rewritten.
    pub fn breaks(&self, text: &str, link: &Link) -> bool {
        let parts = self.parts_of(text, link);
        let goes_astray = |found: Vec<usize>| self.successor_of(&found) != self.finds(&parts);
        self.removes_target(text, link) || self.before.resolve(&parts).is_some_and(goes_astray)
    }

    fn parts_of(&self, text: &str, link: &Link) -> Vec<String> {
        let whole = subpath::whole(text, link).unwrap_or_default();
        self.before.as_meant(subpath::parts(&whole))
    }

    fn is_renamed(&self, old: usize) -> bool {
        self.successors[old].is_some_and(|new| self.new[new].text != self.old[old].text)
    }

    fn successor_of(&self, found: &[usize]) -> Option<usize> {
        self.successors[*found.last()?]
    }

    /// The new heading that these parts lead to.
    fn finds(&self, parts: &[String]) -> Option<usize> {
        self.after.resolve(parts)?.last().copied()
    }

    /// The link's parts with the new names in place. If those would find a twin, the names of the
    /// headings above the target are put in front.
    fn new_parts(&self, parts: &[String], found: &[usize], target: usize) -> Option<Vec<String>> {
        let name = |new: usize| fit_for_link(&self.new[new].text);
        let mut renamed = Vec::new();
        for (part, &old) in parts.iter().zip(found) {
            match self.successors[old] {
                Some(new) if self.is_renamed(old) => renamed.push(name(new)),
                Some(_) => renamed.push(part.clone()),
                None => {}
            }
        }
        if self.finds(&renamed) == Some(target) {
            return Some(renamed);
        }
        let mut trail = Vec::new();
        for index in std::iter::successors(Some(target), |index| self.parents[*index]) {
            trail.insert(0, name(index));
            if self.finds(&trail) == Some(target) {
                return Some(trail);
            }
        }
        None
    }
}

/// The new text of a file, in which each link finds the heading that it found before. None if it
/// can stay as it is. `changes_for` gives the changes of the note that a link leads to.
pub fn follow_anchors<'a>(
    source: &VaultPath,
    text: &str,
    links: &[Link],
    changes_for: impl Fn(&Link) -> Option<&'a AnchorChanges>,
) -> Result<Option<String>> {
    let unreachable = |link: &Link| {
        Error::invalid(format!(
            "the link on line {} of \"{source}\" could no longer find its heading.",
            line_number(text, link.range.start)
        ))
        .hint(Hint::ChooseUniqueHeading)
    };
    let mut edits = Vec::new();
    let mut expected = Vec::new();
    for (position, link) in links.iter().enumerate() {
        let Some(changes) = changes_for(link) else {
            continue;
        };
        let Some((parts, range)) = subpath::of_link(text, link) else {
            continue;
        };
        let parts = changes.before.as_meant(parts);
        if changes.sets_own_links && link.target.is_empty() && changes.finds(&parts).is_some() {
            continue;
        }
        let Some(found) = changes.before.resolve(&parts) else {
            continue;
        };
        let Some(target) = changes.successor_of(&found) else {
            continue;
        };
        let new = changes
            .new_parts(&parts, &found, target)
            .ok_or_else(|| unreachable(link))?;
        if new != parts {
            let spelled: Vec<_> = new
                .iter()
                .map(|part| spell(link, slice(text, range.clone()), part))
                .collect();
            edits.push((range, spelled.join("#")));
            expected.push((position, changes, target));
        }
    }
    if edits.is_empty() {
        return Ok(None);
    }
    edits.sort_by_key(|(range, _)| range.start);
    let rewritten = splice(text, edits);

    // A `$` in the new text can turn a link into a formula, so the result must prove itself.
    let now = links_in(source, &rewritten);
    for (position, changes, target) in expected {
        let new_subpath = now
            .get(position)
            .and_then(|link| subpath::of_link(&rewritten, link));
        let reached = new_subpath.and_then(|(parts, _)| changes.finds(&parts));
        if now.len() != links.len() || reached != Some(target) {
            return Err(unreachable(&links[position]));
        }
    }
    Ok(Some(rewritten))
}

/// The headings and blocks that a note's links to itself name.
fn own_links(text: &str) -> Vec<String> {
    Note::parse(text)
        .links
        .into_iter()
        .filter(|link| link.target.is_empty())
        .filter_map(|link| link.subpath)
        .collect()
}

/// A text that has each view's settings but its name, and a heading above each of them.
fn views_as_headings(base: &str) -> Option<(String, Vec<Heading>)> {
    let mut keys = base_yaml(base).ok()?;
    let mut outline = String::new();
    let mut headings = Vec::new();
    let views = keys.get_mut("views").and_then(Value::as_array_mut);
    for view in views.into_iter().flatten() {
        let name = view
            .as_object_mut()
            .and_then(|view| view.shift_remove("name"));
        let Some(Value::String(text)) = name else {
            continue;
        };
        let start = outline.len();
        outline += &view.to_string();
        headings.push(Heading {
            level: 1,
            text,
            section: start..outline.len(),
            body_start: start,
            text_range: start..start,
        });
    }
    Some((outline, headings))
}

/// Looks only at the lines that differ, so that most changes need no parse.
fn may_change_anchors(old: &str, new: &str) -> bool {
    let same_at_start = count_equal(old.bytes(), new.bytes());
    let only_adds_lines = new
        .strip_prefix(old)
        .is_some_and(|added| old.ends_with('\n') || added.starts_with("\n\n"));
    if only_adds_lines || old == new {
        return false;
    }
    let room = old.len().min(new.len()) - same_at_start;
    let same_at_end = count_equal(old.bytes().rev().take(room), new.bytes().rev());
    let old = lines_around(old, same_at_start..old.len() - same_at_end);
    let new = lines_around(new, same_at_start..new.len() - same_at_end);
    if old.len() != new.len() {
        return old.iter().chain(&new).any(|line| is_telling(line));
    }
    (0..old.len()).filter(|&at| old[at] != new[at]).any(|at| {
        let is_blank = old[at].trim().is_empty() || new[at].trim().is_empty();
        let is_underlined = old.get(at + 1).is_some_and(|next| is_underline(next));
        is_blank || is_underlined || is_telling(old[at]) || is_telling(new[at])
    })
}

/// How many bytes are the same before the first difference.
fn count_equal(old: impl Iterator<Item = u8>, new: impl Iterator<Item = u8>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).count()
}

/// The lines of `changed`, and one more on each side. The line before may end in a block id, and
/// the line after may underline a heading.
fn lines_around(text: &str, changed: Range<usize>) -> Vec<&str> {
    let start = line_start(text, line_start(text, changed.start).saturating_sub(1));
    let end = next_line(text, next_line(text, changed.end));
    lines(slice(text, start..end)).collect()
}

fn is_underline(line: &str) -> bool {
    line.starts_with(['-', '=']) && line.trim().trim_matches(['-', '=']).is_empty()
}

fn is_telling(line: &str) -> bool {
    is_underline(line) || TELLING_MARKS.iter().any(|mark| line.contains(mark))
}

/// Whether every old heading stays as it is and in order, and no added heading comes before an old
/// heading of the same name.
fn only_adds(old: &[Heading], new: &[Heading], successors: &[Option<usize>]) -> bool {
    let mut kept = Vec::with_capacity(old.len());
    for (heading, successor) in old.iter().zip(successors) {
        let Some(position) = *successor else {
            return false;
        };
        if new[position].level != heading.level || new[position].text != heading.text {
            return false;
        }
        kept.push(position);
    }
    if !kept.is_sorted() {
        return false;
    }
    if kept.len() == new.len() {
        return true;
    }
    let name_at = |position: usize| compared(&new[position].text);
    let last_kept_by_name: HashMap<String, usize> = kept
        .iter()
        .map(|&position| (name_at(position), position))
        .collect();
    let mut added = (0..new.len()).filter(|position| kept.binary_search(position).is_err());
    added.all(|position| {
        let last_namesake = last_kept_by_name.get(&name_at(position));
        last_namesake.is_none_or(|last| *last < position)
    })
}
