//! Lines and their ends.

/// The start of the line that holds the byte at `offset`. A byte-order mark belongs to no line.
pub fn line_start(text: &str, offset: usize) -> usize {
    let before = text.as_bytes().get(..offset).unwrap_or_default();
    memchr::memrchr(b'\n', before).map_or(bom_len(text).min(offset), |feed| feed + 1)
}

/// The start of the line after the one that holds the byte at `offset`, or the end of the text.
pub fn next_line(text: &str, offset: usize) -> usize {
    let after = text.as_bytes().get(offset..).unwrap_or_default();
    memchr::memchr(b'\n', after).map_or(text.len(), |feed| offset + feed + 1)
}

/// Counted from 1.
pub fn line_number(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes().get(..offset).unwrap_or_default()).count() + 1
}

pub fn bom_len(text: &str) -> usize {
    text.len() - crate::values::text::without_bom(text).len()
}

/// Empty where a parser's range is not one of the text.
pub fn slice(text: &str, range: std::ops::Range<usize>) -> &str {
    text.get(range).unwrap_or_default()
}
