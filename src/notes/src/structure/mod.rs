//! The blocks of a note's body: what the Markdown parser finds, and what Obsidian and its plugins
//! make of it.

mod block_id;
mod comments;
mod found;
mod pieces;
mod plugins;
mod walk;

use std::ops::Range;

use self::comments::Comment;
pub use self::found::Collected;
pub use self::pieces::PARSER_OPTIONS;
pub use self::plugins::excalidraw_data;
use crate::cover::Cover;
use crate::lines::{filled_lines, line_start, slice, without_lone_returns};
use crate::parts::{BlockKind, Heading, TopBlock};

pub struct Structure {
    pub found: Collected,
    comments: Vec<Comment>,
    /// Where the block starts that Kanban or Excalidraw keeps last in the note, or else the note's
    /// end.
    pub plugin_block: usize,
    /// Where the trailer starts, or else the note's end. The trailer is the comment blocks,
    /// footnotes and link definitions that end a note. It belongs to no section, and new text goes
    /// before it.
    pub trailer: usize,
}

impl Structure {
    /// `start` is where the body starts.
    pub fn read(text: &str, start: usize) -> Self {
        Self::read_in_pieces(text, start, pieces::PIECE_BYTES)
    }

    pub fn read_in_pieces(text: &str, start: usize, piece_bytes: usize) -> Self {
        let text = &*without_lone_returns(text);
        // Read apart, a plugin's block can't be taken in by a stray `%%` or an open fence above it.
        let plugin_block = plugins::block_start(text, start).unwrap_or(text.len());
        let mut found = pieces::read(text, start..plugin_block, Collected::default(), piece_bytes);
        let mut comments =
            comments::find(text, start..plugin_block, Cover::new(found.code.clone()));
        if plugin_block < text.len() {
            found = pieces::read(text, plugin_block..text.len(), found, piece_bytes);
            comments.push(Comment::certain(plugin_block..text.trim_ascii_end().len()));
        }

        // A heading that is wrongly taken for a comment would be replaced with the section above
        // it.
        let certain = comments.iter().filter(|comment| comment.is_certain);
        let mut certainly_hidden = Cover::new(certain.map(|comment| comment.range.clone()));
        found
            .headings
            .retain(|heading| !certainly_hidden.holds(heading.section.start));
        let mut hidden = Cover::new(comments.iter().map(|comment| comment.range.clone()));
        found.items.retain(|item| !hidden.holds(item.start));

        let last_body = found
            .headings
            .last()
            .map_or(start, |heading| heading.body_start);
        let mut structure = Self {
            found,
            comments,
            plugin_block,
            trailer: text.len(),
        };
        let trailing = structure
            .closing_blocks(text, last_body..text.len())
            .take_while(|block| block.kind != BlockKind::Rule);
        structure.trailer = trailing
            .last()
            .map_or(text.len(), |block| block.range.start);
        close_sections(&mut structure.found.headings, structure.trailer);
        structure
    }

    /// The block of the last line in `range` that isn't blank, cut to the range.
    pub fn last_block(&self, text: &str, range: Range<usize>) -> Option<TopBlock> {
        let filled = filled_lines(text, range.clone());
        if filled.is_empty() {
            return None;
        }
        let end = filled.end;
        if let Some(comment) = last_before(&self.comments, end, |comment| comment.range.start)
            && comment.range.start >= range.start
            && comment.fills_lines_to(text, end)
        {
            return Some(TopBlock {
                kind: BlockKind::Comment,
                range: line_start(text, comment.range.start)..end,
            });
        }
        let block = last_before(&self.found.top_blocks, end, |block| block.range.start)?;
        Some(TopBlock {
            kind: block.kind,
            range: block.range.start.max(range.start)..end,
        })
    }

    /// The rules, definitions and comment blocks that come after the last text of `range`, last
    /// first.
    pub fn closing_blocks(
        &self,
        text: &str,
        range: Range<usize>,
    ) -> impl Iterator<Item = TopBlock> {
        let start = range.start;
        let before = move |block: &TopBlock| self.last_block(text, start..block.range.start);
        std::iter::successors(self.last_block(text, range), before).take_while(move |block| {
            match block.kind {
                // Right below a heading, a rule underlines it.
                BlockKind::Rule => block.range.start > start,
                BlockKind::Comment => !plugins::ends_a_region(slice(text, block.range.clone())),
                kind => kind.is_definition(),
            }
        })
    }

    /// The comments that start in `range` on a line of their own.
    pub fn comments_in(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.comments
            .iter()
            .map(|comment| comment.range.clone())
            .filter(move |comment| range.contains(&comment.start))
    }

    pub fn is_in_comment(&self, offset: usize) -> bool {
        let index = self
            .comments
            .partition_point(|comment| comment.range.end <= offset);
        self.comments
            .get(index)
            .is_some_and(|comment| comment.range.contains(&offset))
    }

    /// The last heading that starts before `offset`.
    pub fn heading_above(&self, offset: usize) -> Option<&Heading> {
        last_before(&self.found.headings, offset, |heading| {
            heading.section.start
        })
    }

    /// Where a `%%` comment starts that nothing closes.
    pub fn open_comment(&self) -> Option<usize> {
        self.comments
            .iter()
            .find(|comment| !comment.is_closed)
            .map(|comment| comment.range.start)
    }
}

/// The last of `parts` that starts before `offset`. They are in the order of the text.
fn last_before<T>(parts: &[T], offset: usize, start: impl Fn(&T) -> usize) -> Option<&T> {
    let count = parts.partition_point(|part| start(part) < offset);
    parts[..count].last()
}

/// Ends each section at the next heading that is not deeper, or else at `end`.
fn close_sections(headings: &mut [Heading], end: usize) {
    let mut end_by_level = [end; 6];
    for heading in headings.iter_mut().rev() {
        let level = usize::from(heading.level) - 1;
        heading.section.end = end_by_level[level];
        end_by_level[level..].fill(heading.section.start);
    }
}
