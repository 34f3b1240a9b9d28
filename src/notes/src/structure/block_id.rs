//! Which block a `^id` names.

use std::ops::Range;

use pulldown_cmark::TagEnd;

use crate::lines::slice;
use crate::parts::Block;

/// A block whose end the walk has yet to reach.
pub struct Container {
    pub kind: TagEnd,
    pub range: Range<usize>,
    /// The child block that ended last.
    pub previous: Option<Range<usize>>,
}

/// The block that a `^id` at the end of this inline content names.
///
/// `open` are the blocks around it, and `above` is the top-level block before them.
pub fn marked_by(
    text: &str,
    run: Range<usize>,
    open: &[Container],
    above: Option<&Range<usize>>,
) -> Option<Block> {
    let source = slice(text, run.clone()).trim_ascii_end();
    let before = source
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-')
        .strip_suffix('^')?;
    let caret = run.start + before.len();
    let end = run.start + source.len();
    let lead = slice(text, 0..caret);
    let is_empty = caret + 1 == end;
    let stands_apart =
        before.is_empty() || before.ends_with(char::is_whitespace) || before.ends_with("]]");
    let is_escaped = lead.ends_with('\\');
    if is_empty || !stands_apart || is_escaped {
        return None;
    }
    let mut outward = open.iter().rev();
    let own = outward.next()?;
    let parent = outward.next();
    let start = match (own.kind, parent) {
        (TagEnd::CodeBlock | TagEnd::HtmlBlock, _) => return None,
        // Right below a table, the parser takes the id for one more row.
        (TagEnd::TableCell, _) if before.is_empty() && lead.ends_with('\n') => {
            outward.next()?.range.start
        }
        (TagEnd::TableCell, _) => return None,
        (TagEnd::Paragraph, Some(item)) if item.kind == TagEnd::Item && item.previous.is_none() => {
            item.range.start
        }
        // An id in a paragraph of its own names the block above it.
        (TagEnd::Paragraph, Some(parent)) if before.is_empty() => parent.previous.as_ref()?.start,
        (TagEnd::Paragraph, None) if before.is_empty() => above?.start,
        (TagEnd::Paragraph, Some(quote))
            if matches!(quote.kind, TagEnd::BlockQuote(_)) && quote.range.end <= own.range.end =>
        {
            quote.range.start
        }
        _ => own.range.start,
    };
    let content = slice(text, start..caret);
    // An id on a line of its own in a quote has that line's `>` before it.
    let own_line = content.trim_end_matches([' ', '\t', '>']).ends_with('\n');
    let content = if own_line {
        without_blank_lines(content)
    } else {
        content.trim_ascii_end()
    };
    Some(Block {
        id: slice(text, caret + 1..end).to_owned(),
        range: start..end,
        text_end: start + content.len(),
    })
}

fn without_blank_lines(mut text: &str) -> &str {
    while let Some(rest) = text.trim_end_matches([' ', '\t', '>']).strip_suffix('\n') {
        text = rest.trim_end_matches('\r');
    }
    text
}
