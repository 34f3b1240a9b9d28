//! Which block a new line would join.

use crate::lines::{line_start, lines, slice};
use crate::parts::BlockKind::{
    Code, Footnote, Heading, LinkDefinitions, List, Paragraph, Quote, Rule, Table,
};
use crate::parts::{BlockKind, TopBlock};
use crate::structure::Structure;
use crate::tasks::after_bullet;

/// The block that new lines would follow.
pub struct Above<'a> {
    kind: BlockKind,
    first_line: &'a str,
    /// Empty if it is the first.
    last_line: &'a str,
    /// More text would put the id out of use.
    ends_in_id: bool,
}

impl<'a> Above<'a> {
    pub fn new(text: &'a str, structure: &Structure, block: &TopBlock) -> Self {
        let last_line = line_start(text, block.range.end - 1)..block.range.end;
        Self {
            kind: block.kind,
            first_line: lines(slice(text, block.range.clone()))
                .next()
                .unwrap_or_default(),
            ends_in_id: structure
                .found
                .blocks
                .iter()
                .any(|block| last_line.contains(&(block.range.end - 1))),
            last_line: if last_line.start > block.range.start {
                slice(text, last_line)
            } else {
                ""
            },
        }
    }

    /// Whether `new`, put right below, would become part of this block without being meant to, or
    /// change what it is.
    ///
    /// These are meant to: an item after a list, a row after a table, a line of a quote or of a
    /// paragraph after one, and indented text.
    pub fn needs_blank_line(&self, new: &str) -> bool {
        let line = lines(new).next().unwrap_or_default();
        let is_indented = line.starts_with("  ") || line.starts_with('\t');
        let line = line.trim_ascii();
        let Some(kind) = first_kind(new).filter(|_| !line.is_empty()) else {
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

    /// A fence, or HTML like `<!--`, that takes in whatever follows.
    pub fn is_open(&self) -> bool {
        matches!(self.kind, Code | BlockKind::Html)
            && !ends_before(
                &[self.first_line, self.last_line, "\n\n"].concat(),
                "# next",
            )
    }
}

/// Whether `heading` is still one when it comes after `text`.
pub fn ends_before(text: &str, heading: &str) -> bool {
    let structure = Structure::read(&[text, heading].concat(), 0);
    structure.open_comment().is_none()
        && structure
            .found
            .headings
            .last()
            .is_some_and(|it| it.section.start == text.len())
}

fn first_kind(new: &str) -> Option<BlockKind> {
    Some(
        Structure::read(new.trim_start_matches([' ', '\t']), 0)
            .found
            .top_blocks
            .first()?
            .kind,
    )
}

/// An empty item doesn't, nor does a number other than 1.
fn interrupts_paragraph(item: &str) -> bool {
    after_bullet(item).is_some()
        && (item.starts_with(['-', '*', '+']) || item.starts_with("1.") || item.starts_with("1)"))
}
