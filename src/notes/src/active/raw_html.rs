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
        for tag in line.split('\r').filter_map(leading_tag) {
            open.get_or_insert(start);
            let is_named = |name: &&str| {
                tag.get(..name.len())
                    .is_some_and(|own| own.eq_ignore_ascii_case(name))
            };
            if LONG_BLOCKS.iter().any(is_named) {
                ranges.extend(open.map(|first| first..text.len()));
                return ranges;
            }
        }
        // A diagram's labels are HTML.
        if line.contains(['`', '~']) && line.to_ascii_lowercase().contains("mermaid") {
            open.get_or_insert(start);
            break;
        }
        if is_empty_line(line) {
            ranges.extend(open.take().map(|first| first..start));
        }
        start += line.len();
    }
    ranges.extend(open.map(|first| first..text.len()));
    ranges
}

/// Not every parser ends a block at a line of spaces.
pub fn is_empty_line(line: &str) -> bool {
    matches!(line, "\n" | "\r\n")
}

/// What follows a `<` that starts the line, or the quote, list item, callout or footnote on it.
fn leading_tag(line: &str) -> Option<&str> {
    let (before, tag) = line.split_once('<')?;
    let margin = before.rsplit(']').next().unwrap_or(before);
    margin
        .chars()
        .all(|c| c.is_whitespace() || c.is_ascii_digit() || ">-+*.):%\u{feff}".contains(c))
        .then_some(tag)
}
