//! Putting new lines into a note so that their neighbours stay what they are.

use std::ops::Range;

use protocol::{Error, Hint, Result};

use super::joining::{ANY_HEADING, Above, ends_before, is_closed};
use crate::edited::Edited;
use crate::lines::{
    LINE_ENDS, bom_len, filled_lines, line_end_at, line_number, line_start, next_line, slice,
    splice, with_line_ends,
};
use crate::structure::Structure;

/// Puts whole lines in place of the lines at `range`, with a blank line where they would join or
/// change a neighbour.
///
/// A note that ends without a line end goes on doing so.
pub fn put_lines(
    text: &str,
    structure: &Structure,
    range: Range<usize>,
    lines: &str,
) -> Result<Edited> {
    if lines.is_empty() || lines == slice(text, range.clone()) {
        return Ok(Edited {
            text: splice(text, [(range, lines)]),
            warnings: Vec::new(),
        });
    }
    let neighbour = line_end_at(text, range.start.saturating_sub(1));
    let line_end = neighbour.unwrap_or("\n");
    let mut lines = with_line_ends(lines, neighbour);
    if !lines.ends_with(LINE_ENDS) && slice(text, 0..range.end).ends_with(LINE_ENDS) {
        lines.push_str(line_end);
    }
    let mut open_block = None;
    let mut above_without_gap = None;
    if let Some(block) = structure.last_block(text, 0..range.start) {
        let above = Above::new(text, structure, &block);
        if above.is_open() {
            open_block = Some(block.range.start);
        } else if block.range.end == range.start {
            above_without_gap = Some(above);
        }
    }
    let open_comment = structure
        .open_comment()
        .filter(|&start| start < range.start);
    let open = open_block.or(open_comment);

    let mut warnings = Vec::new();
    if let Some(start) = open {
        let warning = check_open_block(text, structure, start..range.start, &lines)?;
        warnings.extend(warning);
    }
    let below = filled_lines(text, range.end..text.len());
    if !below.is_empty() {
        let gap = range.end..below.start;
        lines.push_str(space_below(text, structure, &lines, gap, line_end)?);
    } else if open.is_none() && !is_closed(&format!("{lines}\n\n")) {
        let warning =
            "The new text leaves a code block or comment open, which takes in whatever follows.";
        warnings.push(warning.to_owned());
    }
    if range.start > bom_len(text) {
        if above_without_gap.is_some_and(|above| above.needs_blank_line(&lines)) {
            lines.insert_str(0, line_end);
        }
        if !slice(text, 0..range.start).ends_with(LINE_ENDS) {
            lines.insert_str(0, line_end);
        }
    }
    Ok(Edited {
        text: splice(text, [(range, lines)]),
        warnings,
    })
}

/// Refuses `lines` that would land in a code block or comment which nothing closes, or gives a
/// warning. `open` runs from the start of that block to where the lines go.
///
/// The lines may close the block with their first line. If their whole section is inside the
/// block, they are where they were asked for.
fn check_open_block(
    text: &str,
    structure: &Structure,
    open: Range<usize>,
    lines: &str,
) -> Result<Option<String>> {
    let block = slice(text, line_start(text, open.start)..open.end);
    let first_line = lines.trim_start().lines().next().unwrap_or_default();
    let is_a_mark = !first_line.contains(char::is_alphanumeric) || first_line.starts_with("</");
    if is_a_mark && is_closed(&format!("{block}\n{first_line}\n\n")) {
        return Ok(None);
    }
    let line = line_number(text, open.start);
    let heading = structure.heading_above(open.end);
    if heading.is_some_and(|heading| heading.section.start > open.start) {
        return Ok(Some(format!(
            "This section is inside the comment that line {line} opens, since nothing closes it."
        )));
    }
    let hint = match closing_mark(slice(text, open).trim_start()) {
        Some(mark) => Hint::SendAfterFence {
            fence: mark.to_owned(),
        },
        None => Hint::CloseWithEdit,
    };
    let why = format!(
        "the new text would land in the code block or comment that line {line} opens, since \
         nothing closes it."
    );
    Err(Error::invalid(why).hint(hint))
}

/// The mark that closes the code block or comment with which `block` starts.
fn closing_mark(block: &str) -> Option<&str> {
    let after_fence = block.trim_start_matches(['`', '~']);
    if after_fence.len() < block.len() {
        block.strip_suffix(after_fence)
    } else if block.starts_with("%%") {
        Some("%%")
    } else if block.starts_with("<!--") {
        Some("-->")
    } else {
        None
    }
}

/// What must follow `lines`, besides the blank lines at `gap`, for the block below them to stay
/// a block of its own.
fn space_below(
    text: &str,
    structure: &Structure,
    lines: &str,
    gap: Range<usize>,
    line_end: &'static str,
) -> Result<&'static str> {
    let heading = structure
        .found
        .headings
        .iter()
        .find(|heading| heading.section.start == gap.end);
    let next = heading.map_or(ANY_HEADING, |heading| {
        slice(text, gap.end..heading.body_start)
    });
    let ends_in_blank_line = filled_lines(lines, 0..lines.len()).end < lines.len();
    let spaces: &[&str] = if heading.is_some() || !gap.is_empty() || ends_in_blank_line {
        &["", line_end]
    } else {
        &[line_end]
    };
    for &space in spaces {
        let up_to_next = [lines, space, slice(text, gap.clone())].concat();
        if ends_before(&up_to_next, next) {
            return Ok(space);
        }
    }
    let line = line_number(text, gap.end);
    let is_indented = slice(text, gap.end..next_line(text, gap.end)).starts_with(' ');
    if is_indented && is_closed(&[lines, "\n"].concat()) {
        let why =
            format!("the new list would take in the heading on line {line}, which is indented.");
        return Err(Error::invalid(why).hint(Hint::EditThatLineFirst));
    }
    let why = format!(
        "the new text leaves a code block or comment open, which would take in line {line}."
    );
    Err(Error::invalid(why).hint(Hint::CloseIt))
}
