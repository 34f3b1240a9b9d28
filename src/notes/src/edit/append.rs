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

/// `content` goes after the last text: before the note's trailer, and under a heading before any subsection and before
/// the rule, definitions or comments that close the section. But a row joins its table, a
/// subsection goes after the last one, and a board takes a card in its first lane. A heading that
/// the content repeats isn't doubled.
pub fn append(text: &str, heading: Option<&str>, content: &str) -> Result<Placed> {
    let structure = Structure::read(text, body_start(text));
    let headings = &structure.found.headings;
    let mut named = heading
        .map(|heading| target::heading(headings, text, heading))
        .transpose()?;
    let mut content = content;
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
    let section = named.or(if is_section {
        lanes.last()
    } else {
        lanes.first()
    });
    let card = if lanes.is_empty() {
        content.into()
    } else {
        board::as_card(content, first_block)
    };

    let whole = whole_range(text, &structure, section);
    let own = match section {
        Some(section) if !is_section => own_range(&structure, section),
        _ => whole.clone(),
    };
    let rows = &table::with_escaped_links(card.trim_start_matches(LINE_ENDS));
    let table_end = [&own, &whole]
        .into_iter()
        .find_map(|range| table::end_for_rows(text, &structure, range.clone(), rows));
    let at = match table_end {
        Some(table_end) => table_end,
        None if section.is_none() && own.end == text.len() => text.len(),
        None if !is_all_trailer(content, &new_structure) => {
            end_of_text(text, &structure, own, |_| true)
        }
        None if own.end == structure.trailer && own.end < text.len() => {
            filled_lines(text, own.start..structure.plugin_block).end
        }
        None => end_of_text(text, &structure, own, |block| block.kind == BlockKind::Rule),
    };
    let edited = put_lines(
        text,
        &structure,
        at..at,
        if table_end.is_some() {
            rows.as_str()
        } else {
            &card
        },
    )?;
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
    let mut starts = structure
        .found
        .headings
        .iter()
        .map(|next| next.section.start);
    section.body_start
        ..starts
            .find(|&next| next >= section.body_start)
            .unwrap_or(structure.trailer)
}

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

/// A new footnote or comment goes after those that are there.
fn is_all_trailer(content: &str, structure: &Structure) -> bool {
    let first = structure
        .closing_blocks(content, 0..content.len())
        .take_while(|it| it.kind != BlockKind::Rule)
        .last();
    first.is_some_and(|first| filled_lines(content, 0..first.range.start).is_empty())
}
