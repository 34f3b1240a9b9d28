//! The parts of a note that can be named or counted.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heading {
    pub level: u8,
    /// As written, without the `#` marks.
    pub text: String,
    /// From the heading's line up to the next heading of the same or a higher level, or to the
    /// note's trailer.
    pub section: Range<usize>,
    /// After the heading's line.
    pub body_start: usize,
    /// The bytes that spell `text`.
    pub(super) text_range: Range<usize>,
}

/// A block that has an id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// Without `^`.
    pub id: String,
    /// From the paragraph, list item, quote or table to the end of its id.
    pub range: Range<usize>,
    /// Before the id and the space that leads to it.
    pub text_end: usize,
}

/// A block that is inside no other.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TopBlock {
    pub kind: BlockKind,
    /// Whole lines, without blank ones at the end.
    pub range: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    Paragraph,
    Heading,
    List,
    Quote,
    Table,
    Code,
    Html,
    Rule,
    Footnote,
    /// One or more lines like `[label]: address`.
    LinkDefinitions,
    /// Lines between `%%` marks. To the Markdown parser they are blocks of the other kinds.
    Comment,
}

impl BlockKind {
    pub(super) fn is_definition(self) -> bool {
        matches!(self, Self::Footnote | Self::LinkDefinitions)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tag {
    /// Without `#`, in the letter case written.
    pub name: String,
    pub offset: usize,
}
