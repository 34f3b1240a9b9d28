//! Lines and their ends: LF, CRLF or a lone CR.

use std::borrow::Cow;
use std::ops::Range;

pub const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// The offset after each line end that closes within `range`.
pub fn line_breaks(text: &str, range: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
    let bytes = text.as_bytes();
    let marks = memchr::memchr2_iter(b'\n', b'\r', bytes.get(range.clone()).unwrap_or_default());
    marks
        .map(move |at| range.start + at + 1)
        .filter(|&after| bytes.get(after - 1..=after) != Some(b"\r\n"))
}

/// The start of the line that holds the byte at `offset`. A byte-order mark belongs to no line.
pub fn line_start(text: &str, offset: usize) -> usize {
    line_breaks(text, 0..offset)
        .next_back()
        .unwrap_or(bom_len(text).min(offset))
}

/// The start of the line after the one that holds the byte at `offset`, or the end of the text.
pub fn next_line(text: &str, offset: usize) -> usize {
    line_breaks(text, offset..text.len())
        .next()
        .unwrap_or(text.len())
}

/// Counted from 1.
pub fn line_number(text: &str, offset: usize) -> usize {
    line_breaks(text, 0..offset).count() + 1
}

/// Each with its line end.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let starts = std::iter::successors(Some(0), |&start| Some(next_line(text, start)));
    starts
        .take_while(|&start| start < text.len())
        .map(|start| slice(text, start..next_line(text, start)))
}

pub fn bom_len(text: &str) -> usize {
    text.len() - protocol::text::without_bom(text).len()
}

/// Empty where a parser's range is not one of the text.
pub fn slice(text: &str, range: Range<usize>) -> &str {
    text.get(range).unwrap_or_default()
}

/// The end of the line at `offset`, or of the line before if that one has none. None in a text of
/// one line.
pub fn line_end_at(text: &str, offset: usize) -> Option<&'static str> {
    let last_break = line_breaks(text, 0..next_line(text, offset)).next_back()?;
    let before = slice(text, 0..last_break);
    ["\r\n", "\n", "\r"]
        .into_iter()
        .find(|line_end| before.ends_with(line_end))
}

/// With a line feed for each lone CR, after which the Markdown parser would close no fence. Offsets
/// stay.
pub fn without_lone_returns(text: &str) -> Cow<'_, str> {
    let returns = memchr::memchr_iter(b'\r', text.as_bytes());
    let mut lone = returns
        .filter(|at| text.as_bytes().get(at + 1) != Some(&b'\n'))
        .peekable();
    if lone.peek().is_none() {
        text.into()
    } else {
        splice(text, lone.map(|at| (at..at + 1, "\n"))).into()
    }
}

/// New text with the line ends of its neighbours, if they have any.
pub fn with_line_ends(text: &str, line_end: Option<&str>) -> String {
    match line_end {
        Some(line_end) => text.replace("\r\n", "\n").replace('\n', line_end),
        None => text.to_owned(),
    }
}

/// The lines of `range` without the blank ones around them. Empty, at the start, if all are blank.
pub fn filled_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let lines = slice(text, range.clone());
    let filled_length = lines.trim_ascii_end().len();
    if filled_length == 0 {
        return range.start..range.start;
    }
    let first_filled = range.end - lines.trim_ascii_start().len();
    let start = line_start(text, first_filled).max(range.start);
    let end = next_line(text, range.start + filled_length).min(range.end);
    start..end
}

/// `text` with each range replaced. The ranges come in order. A range that overlaps an earlier
/// range is left out.
pub fn splice<S: AsRef<str>>(
    text: &str,
    changes: impl IntoIterator<Item = (Range<usize>, S)>,
) -> String {
    let mut spliced = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in changes {
        if let Some(kept) = text.get(copied..range.start)
            && text.is_char_boundary(range.end)
        {
            spliced.extend([kept, replacement.as_ref()]);
            copied = range.end;
        }
    }
    spliced + slice(text, copied..text.len())
}
