//! What a change to a note's text does to its headings and blocks, and so to the links that lead to
//! them.

use std::collections::{HashMap, HashSet};

use protocol::{Error, Result, VaultPath};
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
    /// Of the new headings.
    parents: Vec<Option<usize>>,
    /// For each old heading, its position among the new ones.
    successors: Vec<Option<usize>>,
    before: Anchors,
    after: Anchors,
    /// In lower case.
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
        self.as_meant(subpath::parts(
            &subpath::whole(text, link).unwrap_or_default(),
        ))
    }

    /// People type `[[Plan#Ideas #later]]` for a heading that holds a tag. Its parts are then one
    /// name.
    fn as_meant(&self, parts: Vec<String>) -> Vec<String> {
        let joined = vec![parts.join(" ")];
        let is_one_name = parts.len() > 1
            && self.before.resolve(&parts).is_none()
            && self.before.resolve(&joined).is_some();
        if is_one_name { joined } else { parts }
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

    /// With the new names in place. Where that finds a twin, with the headings above it too.
    fn new_parts(&self, parts: &[String], found: &[usize], target: usize) -> Option<Vec<String>> {
        let name = |new: usize| fit_for_link(&self.new[new].text);
        let own = |(part, &old): (&String, &usize)| {
            let new = self.successors[old]?;
            Some(if self.is_renamed(old) {
                name(new)
            } else {
                part.clone()
            })
        };
        let plain: Vec<_> = parts.iter().zip(found).filter_map(own).collect();
        if self.finds(&plain) == Some(target) {
            return Some(plain);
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
            "the link on line {} of \"{source}\" could no longer find its heading. Choose plain text that no other \
             heading of the note has.",
            line_number(text, link.range.start)
        ))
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
        let parts = changes.as_meant(parts);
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
        let parts = now
            .get(position)
            .and_then(|link| subpath::of_link(&rewritten, link));
        if now.len() != links.len()
            || parts.and_then(|(parts, _)| changes.finds(&parts)) != Some(target)
        {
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
    for view in keys
        .get_mut("views")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
    {
        let Some(Value::String(text)) = view
            .as_object_mut()
            .and_then(|view| view.shift_remove("name"))
        else {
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
    let leading = old
        .bytes()
        .zip(new.bytes())
        .take_while(|(old, new)| old == new)
        .count();
    let is_extended = leading == old.len()
        && (old.ends_with('\n') || slice(new, leading..new.len()).starts_with("\n\n"));
    if is_extended || old == new {
        return false;
    }
    let is_underline = |line: &str| {
        line.starts_with(['-', '=']) && line.trim().trim_matches(['-', '=']).is_empty()
    };
    let is_telling =
        |line: &str| is_underline(line) || TELLING_MARKS.iter().any(|mark| line.contains(mark));
    let room = old.len().min(new.len()) - leading;
    let trailing = old
        .bytes()
        .rev()
        .zip(new.bytes().rev())
        .take(room)
        .take_while(|(old, new)| old == new)
        .count();
    // With one line more on each side. The line before may end in a block id, and the line after
    // may underline.
    let [old, new] = [old, new].map(|text| {
        let start = line_start(text, line_start(text, leading).saturating_sub(1));
        Vec::from_iter(lines(slice(
            text,
            start..next_line(text, next_line(text, text.len() - trailing)),
        )))
    });
    if old.len() != new.len() {
        return old.iter().chain(&new).any(|line| is_telling(line));
    }
    (0..old.len()).filter(|&at| old[at] != new[at]).any(|at| {
        let is_blank = old[at].trim().is_empty() || new[at].trim().is_empty();
        is_blank
            || is_telling(old[at])
            || is_telling(new[at])
            || old.get(at + 1).is_some_and(|next| is_underline(next))
    })
}

/// Every old heading stays as it is and in order, and no new one comes before an old one of its
/// name.
fn only_adds(old: &[Heading], new: &[Heading], successors: &[Option<usize>]) -> bool {
    let stays = |(old, successor): (&Heading, &Option<usize>)| {
        successor.is_some_and(|position| {
            new[position].level == old.level && new[position].text == old.text
        })
    };
    if !old.iter().zip(successors).all(stays) || !successors.is_sorted() {
        return false;
    }
    let added =
        || (0..new.len()).filter(|position| successors.binary_search(&Some(*position)).is_err());
    if added().next().is_none() {
        return true;
    }
    let last_of_name: HashMap<String, usize> = successors
        .iter()
        .flatten()
        .map(|&position| (compared(&new[position].text), position))
        .collect();
    added().all(|position| {
        last_of_name
            .get(&compared(&new[position].text))
            .is_none_or(|last| *last < position)
    })
}
