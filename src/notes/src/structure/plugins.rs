//! The blocks in which plugins keep their data.

use crate::lines::{line_breaks, next_line, slice};
use crate::parts::Heading;

const EXCALIDRAW_DATA: &str = "Excalidraw Data";

/// Kanban and Excalidraw end a note with a title line, a fenced block and `%%`.
///
/// Kanban's title is `%% kanban:settings`. Excalidraw's is the heading `Drawing`, and its opening
/// `%%` stands above that heading, above all of its data, or nowhere.
pub fn block_start(text: &str, body_start: usize) -> Option<usize> {
    let mut lines = filled_lines_from_end(text, body_start);
    let (_, last_line) = lines.next()?;
    if last_line != "%%" {
        return None;
    }
    let (_, closing_fence) = lines.next()?;
    if closing_fence != "```" {
        return None;
    }
    let (_, fence) = lines.find(|(_, line)| line.starts_with("```"))?;
    let (start, title) = lines.next()?;
    if title == "%% kanban:settings" {
        return Some(start);
    }
    if heading_text(title) != Some("Drawing") || !fence.ends_with("json") {
        return None;
    }
    let mut below = title;
    for (above_start, above) in lines {
        if above == "%%"
            && matches!(
                heading_text(below),
                Some("Drawing" | "Text Elements" | EXCALIDRAW_DATA)
            )
        {
            return Some(above_start);
        }
        if heading_text(below) == Some(EXCALIDRAW_DATA) {
            break;
        }
        below = above;
    }
    Some(start)
}

/// Each line of the body that isn't blank, with its start.
fn filled_lines_from_end(text: &str, body_start: usize) -> impl Iterator<Item = (usize, &str)> {
    let starts = line_breaks(text, body_start..text.len())
        .rev()
        .chain([body_start]);
    starts.filter_map(|start| {
        let line = slice(text, start..next_line(text, start)).trim_ascii_end();
        (!line.is_empty()).then_some((start, line))
    })
}

fn heading_text(line: &str) -> Option<&str> {
    line.strip_prefix('#')?
        .trim_start_matches('#')
        .strip_prefix(' ')
}

/// The heading from which on Excalidraw writes the note anew at each save.
pub fn excalidraw_data(headings: &[Heading]) -> Option<&Heading> {
    headings
        .iter()
        .rfind(|heading| heading.level == 1 && heading.text == EXCALIDRAW_DATA)
}

/// A comment like `%% End Waypoint %%` closes lines that a plugin rewrites, so new text must not go
/// above it.
pub fn ends_a_region(comment: &str) -> bool {
    let mut words = comment
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    comment.lines().count() == 1
        && words
            .next()
            .is_some_and(|word| word.eq_ignore_ascii_case("end"))
}
