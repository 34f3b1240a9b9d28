//! Adding lines at the end of a note or of a section.

use std::ops::Range;

use protocol::Result;

use super::placing::put_lines;
use super::repeated::Headed;
use super::{board, table};
use crate::frontmatter::body_start;
use crate::lines::{LINE_ENDS, bom_len, filled_lines, line_end_at, with_line_ends};
use crate::parts::{BlockKind, Heading, TopBlock};
use crate::structure::{Structure, excalidraw_data};
use crate::target;

#[derive(Debug)]
pub struct Placed {
    /// The whole note.
    pub text: String,
    /// The heading that the new lines went under, as the note has it.
    pub heading: Option<String>,
    pub warnings: Vec<String>,
}

impl Placed {
    /// For a text file that is no note, in which `%%` or a fence opens nothing.
    pub fn at_end(text: &str, content: &str) -> Self {
        let own_line_end = line_end_at(text, text.len().saturating_sub(1));
        let line_end = own_line_end.unwrap_or("\n");
        let mut added = with_line_ends(content, own_line_end);
        if text.ends_with(LINE_ENDS) {
            if !added.is_empty() && !added.ends_with(LINE_ENDS) {
                added.push_str(line_end);
            }
        } else if !added.is_empty() && text.len() > bom_len(text) {
            added.insert_str(0, line_end);
        }
        Self {
            text: [text, &added].concat(),
            heading: None,
            warnings: Vec::new(),
        }
    }
}

/// Puts `content` after the last text of the note or of a section.
///
/// That place is before the note's trailer. Under a heading, it is before any subsection, and
/// before the rule, definitions or comments that close the section. There are three exceptions: a
/// row joins its table, a subsection goes after the last subsection, and a board takes a card in
/// its first lane. A heading that the content repeats isn't doubled.
pub fn append(text: &str, heading: Option<&str>, mut content: &str) -> Result<Placed> {
    let structure = Structure::read(text, body_start(text));
    let headings = &structure.found.headings;
    let mut named = match heading {
        Some(heading) => Some(target::heading(headings, text, heading)?),
        None => None,
    };
    if let Some(headed) = Headed::of(content) {
        named = named.or_else(|| headed.twin_in(headings, text));
        if named.is_some_and(|section| headed.repeats(section)) {
            content = headed.rest;
        }
    }
    let new_structure = Structure::read(content, 0);
    let first_block = new_structure
        .found
        .top_blocks
        .first()
        .map(|block| block.kind);
    let is_section = first_block == Some(BlockKind::Heading);

    let lanes = board::lanes(text, &structure);
    let default_lane = if is_section {
        lanes.last()
    } else {
        lanes.first()
    };
    let section = named.or(default_lane);
    let mut new_lines = if lanes.is_empty() {
        content.into()
    } else {
        board::as_card(content, first_block)
    };

    let whole = whole_range(text, &structure, section);
    let own = match section {
        Some(section) if !is_section => own_range(&structure, section),
        _ => whole.clone(),
    };
    let rows = table::with_escaped_links(new_lines.trim_start_matches(LINE_ENDS));
    let table_end = table::end_for_rows(text, &structure, own.clone(), &rows)
        .or_else(|| table::end_for_rows(text, &structure, whole, &rows));
    let at = if let Some(table_end) = table_end {
        new_lines = rows.into();
        table_end
    } else if section.is_none() && own.end == text.len() {
        text.len()
    } else if is_all_trailer(content, &new_structure) {
        end_of_trailer(text, &structure, own)
    } else {
        end_of_text(text, &structure, own, |_| true)
    };

    let edited = put_lines(text, &structure, at..at, &new_lines)?;
    let heading = if is_section {
        named
    } else {
        structure.heading_above(at)
    };
    Ok(Placed {
        text: edited.text,
        heading: heading.map(|heading| heading.text.clone()),
        warnings: edited.warnings,
    })
}

/// Where a new footnote or comment goes: after those that close `range` already.
fn end_of_trailer(text: &str, structure: &Structure, range: Range<usize>) -> usize {
    let precedes_note_trailer = range.end == structure.trailer && range.end < text.len();
    if precedes_note_trailer {
        filled_lines(text, range.start..structure.plugin_block).end
    } else {
        end_of_text(text, structure, range, |block| {
            block.kind == BlockKind::Rule
        })
    }
}

/// The text of a section with its subsections, or of the note.
fn whole_range(text: &str, structure: &Structure, section: Option<&Heading>) -> Range<usize> {
    match (section, excalidraw_data(&structure.found.headings)) {
        (Some(section), _) => section.body_start..section.section.end,
        (None, Some(data)) if structure.plugin_block < text.len() => {
            body_start(text)..data.section.start
        }
        (None, _) => body_start(text)..structure.trailer,
    }
}

/// The text of a section before its subsections.
fn own_range(structure: &Structure, section: &Heading) -> Range<usize> {
    let headings = &structure.found.headings;
    let next = headings
        .iter()
        .find(|next| next.section.start >= section.body_start);
    let end = next.map_or(structure.trailer, |next| next.section.start);
    section.body_start..end
}

/// The end of the text in `range`, before the closing blocks for which `stays_last` holds.
fn end_of_text(
    text: &str,
    structure: &Structure,
    range: Range<usize>,
    stays_last: fn(&TopBlock) -> bool,
) -> usize {
    let end = structure
        .closing_blocks(text, range.clone())
        .take_while(stays_last)
        .last()
        .map_or(range.end, |block| block.range.start);
    filled_lines(text, range.start..end).end
}

/// Whether `content` holds nothing but definitions and comments.
fn is_all_trailer(content: &str, structure: &Structure) -> bool {
    let first = structure
        .closing_blocks(content, 0..content.len())
        .take_while(|block| block.kind != BlockKind::Rule)
        .last();
    first.is_some_and(|first| filled_lines(content, 0..first.range.start).is_empty())
}
