//! A board of the Kanban plugin, whose headings are lanes.

use std::borrow::Cow;

use crate::frontmatter::{Frontmatter, body_start};
use crate::lines::{lines, slice};
use crate::parts::{BlockKind, Heading};
use crate::structure::Structure;

const PROPERTY: &str = "kanban-plugin";

/// The lanes without the archive, which follows a rule. Empty for a note that is no board.
pub fn lanes<'a>(text: &str, structure: &'a Structure) -> &'a [Heading] {
    if !is_board(text) {
        return &[];
    }
    let follows_rule = |heading: &Heading| {
        structure
            .last_block(text, 0..heading.section.start)
            .is_some_and(|block| block.kind == BlockKind::Rule)
    };
    match structure.found.headings.split_last() {
        Some((last, others)) if follows_rule(last) => others,
        _ => &structure.found.headings,
    }
}

/// The plugin keeps only a lane's list when it saves the board, so plain text becomes a card.
pub fn as_card(content: &str, first_block: Option<BlockKind>) -> Cow<'_, str> {
    let continues_card = content.starts_with([' ', '\t']);
    if first_block != Some(BlockKind::Paragraph)
        || continues_card
        || content.starts_with("**Complete**")
    {
        return content.into();
    }
    let bullet = if content.starts_with("[ ] ") {
        "- "
    } else {
        "- [ ] "
    };
    let card_lines: Vec<&str> = lines(content.trim()).collect();
    format!("{bullet}{}", card_lines.join("\t")).into()
}

pub fn is_board(text: &str) -> bool {
    let has_property = |frontmatter: Frontmatter| {
        frontmatter
            .properties()
            .is_ok_and(|all| all.contains_key(PROPERTY))
    };
    slice(text, 0..body_start(text)).contains(PROPERTY)
        && Frontmatter::parse(text).is_some_and(has_property)
}
