//! Putting new lines into a note so that their neighbours stay what they are.

use std::ops::Range;

use protocol::{Error, Result};

use super::joining::{Above, ends_before};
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
    let block_above = structure.last_block(text, 0..range.start);
    let above = block_above
        .as_ref()
        .map(|block| (&block.range, Above::new(text, structure, block)));
    let open_block = above
        .as_ref()
        .filter(|(_, above)| above.is_open())
        .map(|(block, _)| block.start);
    let open = open_block.or(structure
        .open_comment()
        .filter(|&start| start < range.start));

    let mut warnings = Vec::new();
    if let Some(start) = open {
        warnings.extend(check_open_block(
            text,
            structure,
            start..range.start,
            &lines,
        )?);
    }
    let below = filled_lines(text, range.end..text.len());
    if !below.is_empty() {
        lines.push_str(space_below(
            text,
            structure,
            &lines,
            range.end..below.start,
            line_end,
        )?);
    } else if open.is_none() && !ends_before(&format!("{lines}\n\n"), "# next") {
        warnings.push(
            "The new text leaves a code block or comment open, which takes in whatever follows."
                .to_owned(),
        );
    }
    if range.start > bom_len(text) {
        let joins = |(block, above): &(&Range<usize>, Above)| {
            block.end == range.start && above.needs_blank_line(&lines)
        };
        let lacks_line_end = !slice(text, 0..range.start).ends_with(LINE_ENDS);
        let needs_blank_line = open_block.is_none() && above.as_ref().is_some_and(joins);
        lines.insert_str(
            0,
            &line_end.repeat(usize::from(lacks_line_end) + usize::from(needs_blank_line)),
        );
    }
    Ok(Edited {
        text: splice(text, [(range, lines)]),
        warnings,
    })
}

/// `open` runs from the start of a code block or comment that nothing closes to where `lines` go. They may close it
/// with their first line. If their whole section is inside it, they are where they were asked for.
fn check_open_block(
    text: &str,
    structure: &Structure,
    open: Range<usize>,
    lines: &str,
) -> Result<Option<String>> {
    let block = slice(text, line_start(text, open.start)..open.end);
    let first_line = lines.trim_start().lines().next().unwrap_or_default();
    let is_a_mark = !first_line.contains(char::is_alphanumeric) || first_line.starts_with("</");
    if is_a_mark && ends_before(&format!("{block}\n{first_line}\n\n"), "# next") {
        return Ok(None);
    }
    let line = line_number(text, open.start);
    if structure
        .heading_above(open.end)
        .is_some_and(|heading| heading.section.start > open.start)
    {
        return Ok(Some(format!(
            "This section is inside the comment that line {line} opens, since nothing closes it."
        )));
    }
    let opening = slice(text, open).trim_start();
    let fence = opening
        .split(|c| !matches!(c, '`' | '~'))
        .next()
        .unwrap_or_default();
    let remedy = match fence {
        "" if opening.starts_with("%%") => "Send it again after a first line of %%",
        "" if opening.starts_with("<!--") => "Send it again after a first line of -->",
        "" => "Close it with edit first",
        fence => &format!("Send it again after a first line of {fence}"),
    };
    Err(Error::invalid(format!(
        "the new text would land in the code block or comment that line {line} opens, since nothing closes it. {remedy}."
    )))
}

/// What must follow `lines`, besides the blank lines at `gap`, for the block below them to stay
/// one.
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
    let next = heading.map_or("# next", |heading| slice(text, gap.end..heading.body_start));
    let ends_in_blank_line = filled_lines(lines, 0..lines.len()).end < lines.len();
    let spaces: &[&str] = if heading.is_some() || !gap.is_empty() || ends_in_blank_line {
        &["", line_end]
    } else {
        &[line_end]
    };
    let fits = |space: &&str| ends_before(&[lines, space, slice(text, gap.clone())].concat(), next);
    spaces.iter().copied().find(fits).ok_or_else(|| {
        let line = line_number(text, gap.end);
        if slice(text, gap.end..next_line(text, gap.end)).starts_with(' ')
            && ends_before(&[lines, "\n"].concat(), "# next")
        {
            return Error::invalid(format!(
                "the new list would take in the heading on line {line}, which is indented. Edit that line first."
            ));
        }
        Error::invalid(format!(
            "the new text leaves a code block or comment open, which would take in line {line}. Close it."
        ))
    })
}
