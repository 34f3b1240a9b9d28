//! Which block a new line would join.

use crate::lines::{line_start, lines, slice};
use crate::parts::BlockKind::{
    Code, Footnote, Heading, LinkDefinitions, List, Paragraph, Quote, Rule, Table,
};
use crate::parts::{BlockKind, TopBlock};
use crate::structure::Structure;
use crate::tasks::after_bullet;

/// Stands for whatever follows some text, to see if that text takes it in.
pub const ANY_HEADING: &str = "# next";

/// The block that new lines would follow.
pub struct Above<'a> {
    kind: BlockKind,
    first_line: &'a str,
    /// Empty if the block has only one line.
    last_line: &'a str,
    /// More text would put the id out of use.
    ends_in_id: bool,
}

impl<'a> Above<'a> {
    pub fn new(text: &'a str, structure: &Structure, block: &TopBlock) -> Self {
        let first_line = lines(slice(text, block.range.clone()))
            .next()
            .unwrap_or_default();
        let last_line = line_start(text, block.range.end - 1)..block.range.end;
        let blocks_with_ids = &structure.found.blocks;
        let ends_in_id = blocks_with_ids
            .iter()
            .any(|with_id| last_line.contains(&(with_id.range.end - 1)));
        let has_several_lines = last_line.start > block.range.start;
        let last_line = if has_several_lines {
            slice(text, last_line)
        } else {
            ""
        };
        Self {
            kind: block.kind,
            first_line,
            last_line,
            ends_in_id,
        }
    }

    /// Whether `new`, put right below, would become part of this block without being meant to, or
    /// change what it is.
    ///
    /// These are meant to join: an item after a list, a row after a table, a line of a quote or of
    /// a paragraph after one, and indented text.
    pub fn needs_blank_line(&self, new: &str) -> bool {
        let line = lines(new).next().unwrap_or_default();
        let is_indented = line.starts_with("  ") || line.starts_with('\t');
        let line = line.trim_ascii();
        if line.is_empty() {
            return false;
        }
        let Some(kind) = first_kind(new) else {
            return false;
        };
        let underlines =
            line.bytes().all(|byte| byte == b'=') || line.bytes().all(|byte| byte == b'-');
        match (self.kind, kind) {
            (Heading | Rule | Code, _) | (List, List) | (Footnote, Footnote) => false,
            (LinkDefinitions, LinkDefinitions) => false,
            (Paragraph | List | Footnote, Paragraph | List) if is_indented => {
                self.ends_in_id || underlines
            }
            (List | Footnote, Quote | Code) if is_indented => false,
            (Paragraph | List, Heading) => is_indented || first_kind(line) != Some(Heading),
            (Paragraph, Paragraph) => self.ends_in_id || underlines,
            (Paragraph, List) => !interrupts_paragraph(line),
            (Paragraph, Quote | Code) => is_indented,
            (Table, _) => !self.takes_as_row(new),
            (Quote, Quote) => {
                self.ends_in_id || line.trim_start_matches(['>', ' ']).starts_with("[!")
            }
            _ => true,
        }
    }

    pub fn takes_as_row(&self, new: &str) -> bool {
        let line = lines(new).next().unwrap_or_default().trim_ascii();
        let outside_links = || {
            line.split("[[")
                .map(|part| part.rsplit("]]").next().unwrap_or(part))
        };
        let has_bare_cells =
            || !self.first_line.starts_with('|') && outside_links().any(|part| part.contains('|'));
        self.kind == Table
            && !self.ends_in_id
            && (line.starts_with('|') || has_bare_cells())
            && first_kind(new) == Some(Paragraph)
    }

    /// Whether this is a fence, or HTML like `<!--`, that takes in whatever follows.
    pub fn is_open(&self) -> bool {
        if !matches!(self.kind, Code | BlockKind::Html) {
            return false;
        }
        let outer_lines = [self.first_line, self.last_line, "\n\n"].concat();
        !is_closed(&outer_lines)
    }
}

/// Whether `heading` is still a heading when it comes after `text`.
pub fn ends_before(text: &str, heading: &str) -> bool {
    let structure = Structure::read(&[text, heading].concat(), 0);
    let last_heading = structure.found.headings.last();
    structure.open_comment().is_none()
        && last_heading.is_some_and(|last| last.section.start == text.len())
}

/// Whether `text` leaves no code block or comment open.
pub fn is_closed(text: &str) -> bool {
    ends_before(text, ANY_HEADING)
}

fn first_kind(new: &str) -> Option<BlockKind> {
    let structure = Structure::read(new.trim_start_matches([' ', '\t']), 0);
    structure.found.top_blocks.first().map(|block| block.kind)
}

/// An empty item doesn't interrupt a paragraph, nor does an item with a number other than 1.
fn interrupts_paragraph(item: &str) -> bool {
    after_bullet(item).is_some()
        && (item.starts_with(['-', '*', '+']) || item.starts_with("1.") || item.starts_with("1)"))
}
