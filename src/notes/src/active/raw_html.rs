//! Where Markdown may hand its text to the browser as it stands. Elsewhere only a well-formed tag
//! gets there.

use std::ops::Range;

/// The HTML blocks that go on past an empty line.
const LONG_BLOCKS: [&str; 6] = ["pre", "script", "style", "textarea", "!", "?"];

/// In order. In doubt a range is too long.
pub fn ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut open = None;
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        // A diagram's labels are HTML.
        let mut may_reach_the_end =
            line.contains(['`', '~']) && line.to_ascii_lowercase().contains("mermaid");
        for tag in line.split('\r').filter_map(leading_tag) {
            open.get_or_insert(start);
            may_reach_the_end |= opens_long_block(tag);
        }
        if may_reach_the_end {
            open.get_or_insert(start);
            break;
        }
        if is_empty_line(line)
            && let Some(first) = open.take()
        {
            ranges.push(first..start);
        }
        start += line.len();
    }
    if let Some(first) = open {
        ranges.push(first..text.len());
    }
    ranges
}

fn opens_long_block(tag: &str) -> bool {
    LONG_BLOCKS.iter().any(|name| {
        tag.get(..name.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    })
}

/// Not every parser ends a block at a line of spaces.
pub fn is_empty_line(line: &str) -> bool {
    matches!(line, "\n" | "\r\n")
}

/// What follows a `<` that starts the line, or the quote, list item, callout or footnote on it.
fn leading_tag(line: &str) -> Option<&str> {
    let (before, tag) = line.split_once('<')?;
    let margin = before.rsplit(']').next().unwrap_or(before);
    let is_a_mark =
        |c: char| c.is_whitespace() || c.is_ascii_digit() || ">-+*.):%\u{feff}".contains(c);
    margin.chars().all(is_a_mark).then_some(tag)
}
