//! What one assistant has been given of one note.
//!
//! Positions hold for one revision, and tell equal lines apart. The lines' hashes outlast any
//! change, whoever made it.

use std::collections::HashMap;
use std::ops::Range;

use memchr::memmem;
use notes::line_hash::{LineHash, is_line_end, lines};
use protocol::Revision;
use serde::{Deserialize, Serialize};

/// What is given beyond these limits is not remembered, and so counts as not given.
const MOST_LINES: usize = 100_000;
const MOST_PARTS: usize = 256;

/// How often each line occurs.
type Counts = HashMap<LineHash, u32>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extent {
    /// Only what the assistant has added itself.
    #[default]
    Nothing,
    /// Headings or properties, but no section's text.
    Outline,
    Part,
    Whole,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct GivenText {
    pub extent: Extent,
    /// The last revision that the assistant was given text of, or made itself.
    latest: Option<Revision>,
    /// The revision that `parts` and `current` belong to.
    revision: Option<Revision>,
    /// In order. No two parts touch.
    parts: Vec<Part>,
    /// The lines in those parts.
    current: Counts,
    /// The lines that were given of other revisions or without a position, or that the assistant
    /// wrote.
    earlier: Counts,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Part {
    range: Range<usize>,
    /// The hash of the line that the part ends in, so far. The next page continues that hash.
    open_line: LineHash,
}

/// A note's content, with its revision.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    pub content: &'a [u8],
    pub revision: Revision,
}

impl<'a> Version<'a> {
    pub fn of(content: &'a [u8]) -> Self {
        Self {
            content,
            revision: Revision::of(content),
        }
    }
}

impl GivenText {
    pub fn of_whole(version: Version) -> Self {
        let mut given = Self::default();
        given.add_piece(
            version.revision,
            0,
            version.content,
            Some(version.content.len()),
        );
        given
    }

    /// `piece` stands at `offset` in that revision, which has `file_bytes`.
    pub fn add_piece(
        &mut self,
        revision: Revision,
        offset: usize,
        piece: &[u8],
        file_bytes: Option<usize>,
    ) {
        self.latest = Some(revision);
        if self.revision != Some(revision) {
            self.leave_revision();
            self.revision = Some(revision);
            self.extent = Extent::Part;
        } else if self.extent != Extent::Whole {
            self.extent = Extent::Part;
        }
        for gap in self.gaps(offset..offset + piece.len()) {
            self.add_part(gap.start, &piece[gap.start - offset..gap.end - offset]);
        }
        if file_bytes.is_some_and(|bytes| self.gaps(0..bytes).is_empty()) {
            self.extent = Extent::Whole;
        }
    }

    /// For lines that came without their position.
    pub fn add_lines(&mut self, revision: Option<Revision>, text: &str, extent: Extent) {
        self.latest = revision.or(self.latest);
        let has_all = self.extent == Extent::Whole
            && revision.is_none_or(|given| self.revision == Some(given));
        if !has_all && self.extent != Extent::Part {
            self.extent = extent;
        }
        for hash in LineHash::all(text.as_bytes()) {
            if !self.earlier.contains_key(&hash) {
                count(&mut self.earlier, hash);
            }
        }
    }

    /// Follows the assistant's own change. The assistant knows the new lines, unless they may be
    /// made of text that it wasn't given.
    pub fn follow(&mut self, before: Version, after: Version) {
        let had_all = self.extent == Extent::Whole && self.revision == Some(before.revision);
        let knows_new_lines = had_all || self.first_dropped(before, after.content).is_none();
        self.leave_revision();
        if knows_new_lines {
            let changed = Difference::between(before.content, after.content);
            let mut old = counted(&before.content[changed.old]);
            for hash in LineHash::all(&after.content[changed.new]) {
                if !take_one(&mut old, hash) {
                    count(&mut self.earlier, hash);
                }
            }
        }
        self.latest = Some(after.revision);
        if had_all {
            self.revision = Some(after.revision);
            self.parts = vec![Part {
                range: 0..after.content.len(),
                open_line: LineHash::BLANK,
            }];
        }
    }

    /// Whether someone else has since put text there of which it was given nothing.
    pub fn is_of_another_text(&self, now: Version) -> bool {
        let open_lines: Vec<LineHash> = self.parts.iter().map(|part| part.open_line).collect();
        let is_known = |hash| {
            self.earlier.contains_key(&hash)
                || self.current.contains_key(&hash)
                || open_lines.contains(&hash)
        };
        let has_whole_lines = !self.earlier.is_empty() || !self.current.is_empty();
        // Rules and fences stand in any text.
        let has_words = |line: &&[u8]| {
            line.iter()
                .any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        };
        let mut worded = lines(now.content).filter(has_words).map(LineHash::of);
        self.latest != Some(now.revision) && has_whole_lines && !worded.any(is_known)
    }

    /// The offset of the first text in `old` that wasn't given, and that `new` lacks.
    pub fn first_dropped(&self, old: Version, new: &[u8]) -> Option<usize> {
        let changed = Difference::between(old.content, new);
        let new = &new[changed.new];
        // Among equal lines it is unknown which line went, so all of them must have been given.
        let mut dropped = counted(&old.content[changed.old.clone()]);
        for hash in LineHash::all(new) {
            take_one(&mut dropped, hash);
        }
        // How many more times each line may go because it was given without its position.
        let mut credit = Counts::new();
        let has_positions = self.revision == Some(old.revision);
        let mut start = changed.old.start;
        for line in lines(&old.content[changed.old]) {
            let range = start..start + line.len();
            start = range.end;
            let hash = LineHash::of(line);
            if dropped.get(&hash).is_none_or(|times| *times == 0) {
                continue;
            }
            let mut gaps = if has_positions {
                self.gaps(range.clone())
            } else {
                vec![range.clone()]
            };
            gaps.retain(|gap| LineHash::of(&old.content[gap.clone()]) != LineHash::BLANK);
            let Some(first) = gaps.first() else { continue };
            let mut times_given = self.earlier.get(&hash);
            if !has_positions {
                times_given = times_given.max(self.current.get(&hash));
            }
            if let Some(times) = times_given {
                credit.entry(hash).or_insert(*times);
            }
            // Of a line that was given in part, only the rest has to stay.
            let stays = |gap: &Range<usize>| {
                memmem::find(new, old.content[gap.clone()].trim_ascii()).is_some()
            };
            let rest_stays = || *first != range && gaps.iter().all(stays);
            if !take_one(&mut credit, hash) && !rest_stays() {
                return Some(first.start);
            }
        }
        None
    }

    pub fn latest(&self) -> Option<Revision> {
        self.latest
    }

    /// Whether its parts are in order, as those from a damaged file may not be.
    pub fn is_sound(&self) -> bool {
        self.parts
            .iter()
            .flat_map(|part| [part.range.start, part.range.end])
            .is_sorted()
    }

    pub fn remembered_lines(&self) -> usize {
        self.current.len() + self.earlier.len() + self.parts.len()
    }

    /// Frees the memory. The note then counts as given in part, or whole, as before.
    pub fn forget_lines(&mut self) {
        self.current = Counts::new();
        self.earlier = Counts::new();
        self.parts.truncate(1);
        self.parts.shrink_to_fit();
    }

    fn leave_revision(&mut self) {
        for part in std::mem::take(&mut self.parts) {
            count(&mut self.current, part.open_line);
        }
        for (hash, times) in std::mem::take(&mut self.current) {
            if self.earlier.len() < MOST_LINES {
                let known = self.earlier.entry(hash).or_default();
                *known = times.max(*known);
            }
        }
        self.revision = None;
    }

    /// What no part covers of `range`.
    fn gaps(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let first = self
            .parts
            .partition_point(|part| part.range.end <= range.start);
        let mut gaps = Vec::new();
        let mut start = range.start;
        for part in self.parts[first..]
            .iter()
            .take_while(|part| part.range.start < range.end)
        {
            gaps.push(start..part.range.start);
            start = part.range.end;
        }
        gaps.push(start..range.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    /// `text` overlaps no part.
    fn add_part(&mut self, start: usize, text: &[u8]) {
        let position = self.parts.partition_point(|part| part.range.end < start);
        let mut part = Part {
            range: start..start,
            open_line: LineHash::BLANK,
        };
        if self
            .parts
            .get(position)
            .is_some_and(|before| before.range.end == start)
        {
            part = self.parts.remove(position);
        }
        for line in lines(text) {
            let is_new_line = part.open_line == LineHash::BLANK;
            part.open_line = if is_new_line {
                LineHash::of(line)
            } else {
                part.open_line.continued(line)
            };
            if line.last().is_some_and(is_line_end) {
                count(&mut self.current, part.open_line);
                part.open_line = LineHash::BLANK;
            }
        }
        part.range.end += text.len();
        if self
            .parts
            .get(position)
            .is_some_and(|after| after.range.start == part.range.end)
        {
            count(&mut self.current, part.open_line);
            let after = self.parts.remove(position);
            part = Part {
                range: part.range.start..after.range.end,
                open_line: after.open_line,
            };
        }
        if self.parts.len() < MOST_PARTS {
            self.parts.insert(position, part);
        }
    }
}

/// The lines between the start and the end that two texts share.
struct Difference {
    old: Range<usize>,
    new: Range<usize>,
}

impl Difference {
    fn between(old: &[u8], new: &[u8]) -> Self {
        let is_same = |(old, new): &(&u8, &u8)| old == new;
        let same_at_start = old.iter().zip(new).take_while(is_same).count();
        // The difference begins at the start of a line.
        let last_line_end = old[..same_at_start].iter().rposition(is_line_end);
        let start = last_line_end.map_or(0, |position| position + 1);

        let backwards = old[start..].iter().rev().zip(new[start..].iter().rev());
        let same_at_end = backwards.take_while(is_same).count();
        // The difference ends at the end of a line.
        let first_line_end = old[old.len() - same_at_end..].iter().position(is_line_end);
        let tail = first_line_end.map_or(0, |position| same_at_end - position - 1);
        Self {
            old: start..old.len() - tail,
            new: start..new.len() - tail,
        }
    }
}

fn counted(text: &[u8]) -> Counts {
    let mut counts = Counts::new();
    for hash in LineHash::all(text) {
        *counts.entry(hash).or_default() += 1;
    }
    counts
}

fn count(counts: &mut Counts, hash: LineHash) {
    if hash != LineHash::BLANK && counts.len() < MOST_LINES {
        *counts.entry(hash).or_default() += 1;
    }
}

/// Counts one occurrence off, and says whether there was one.
fn take_one(counts: &mut Counts, hash: LineHash) -> bool {
    match counts.get_mut(&hash) {
        Some(left) if *left > 0 => {
            *left -= 1;
            true
        }
        _ => false,
    }
}
