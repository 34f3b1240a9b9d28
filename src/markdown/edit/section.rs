//! Adding lines at the end of a note or of a section, and replacing a section.

use std::ops::Range;

use crate::markdown::Note;
use crate::markdown::lines::{
    self, LINE_ENDS, bom_len, filled_lines, line_end_at, next_line, slice, splice, with_line_ends,
};
use crate::values::Result;

/// Under a heading, `content` goes after the last text and before any subsection.
pub fn append(text: &str, heading: Option<&str>, content: &str) -> Result<String> {
    let Some(heading) = heading else { return Ok(put_lines(text, text.len()..text.len(), content, false)) };
    let note = Note::parse(text);
    let heading = note.heading(text, heading)?;
    let mut starts = note.headings.iter().map(|next| next.section.start);
    let end = starts.find(|&start| start >= heading.body_start).unwrap_or(text.len());
    let at = filled_lines(text, heading.body_start..end).end;
    Ok(put_lines(text, at..at, content, at == end))
}

/// The heading's line stays, and so do the blank lines around the old text unless the new text brings its own.
pub fn replace(text: &str, heading: &str, replacement: &str) -> Result<String> {
    let note = Note::parse(text);
    let heading = note.heading(text, heading)?;
    let replacement = without_heading(replacement, slice(text, heading.section.start..heading.body_start));
    let (old, new) =
        (filled_lines(text, heading.body_start..heading.section.end), filled_lines(replacement, 0..replacement.len()));
    let start = if new.start > 0 || new.is_empty() { heading.body_start } else { old.start };
    let end = if new.end < replacement.len() { heading.section.end } else { old.end };
    Ok(put_lines(text, start..end, replacement, end == heading.section.end))
}

/// A section as `read` gives it starts with its heading, which must not be doubled.
fn without_heading<'a>(replacement: &'a str, heading_lines: &str) -> &'a str {
    let end = lines::lines(heading_lines).fold(0, |at, _| next_line(replacement, at));
    let repeats =
        lines::lines(slice(replacement, 0..end)).map(str::trim).eq(lines::lines(heading_lines).map(str::trim));
    if repeats { slice(replacement, end..replacement.len()) } else { replacement }
}

/// Puts whole lines in place of the lines at `range`. A note that ends without a line end goes on doing so.
fn put_lines(text: &str, range: Range<usize>, lines: &str, before_heading: bool) -> String {
    let neighbour = line_end_at(text, range.start.saturating_sub(1));
    let line_end = neighbour.unwrap_or("\n");
    let mut lines = with_line_ends(lines, neighbour);
    if !lines.is_empty() {
        if !lines.ends_with(LINE_ENDS) && slice(text, 0..range.end).ends_with(LINE_ENDS) {
            lines.push_str(line_end);
        }
        if range.start > bom_len(text) && !slice(text, 0..range.start).ends_with(LINE_ENDS) {
            lines.insert_str(0, line_end);
        }
        // An underlined heading would take in the lines right above it.
        let next = slice(text, range.end..text.len()).trim_start_matches(' ');
        let spaced = filled_lines(&lines, 0..lines.len()).end < lines.len();
        if before_heading && !next.is_empty() && !next.starts_with('#') && !spaced {
            lines.push_str(line_end);
        }
    }
    splice(text, [(range, lines)])
}
