//! The comments of frontmatter, which must outlive the lines that a join takes away.

use std::ops::Range;

use super::entry::outside_quotes;
use crate::lines::{next_line, slice};
use crate::yaml::Document;

/// Each comment in these whole lines, from its `#` to the end of its line.
pub fn comments_in<'a>(yaml: &'a str, document: &Document, lines: Range<usize>) -> Vec<&'a str> {
    let bytes = yaml.as_bytes();
    let mut comments = Vec::new();
    let mut passed = 0;
    for at in outside_quotes(yaml, &document.quotes, lines) {
        let follows_a_space = at == 0 || bytes.get(at - 1).is_some_and(u8::is_ascii_whitespace);
        if at >= passed && follows_a_space && bytes.get(at) == Some(&b'#') {
            passed = next_line(yaml, at);
            comments.push(slice(yaml, at..passed));
        }
    }
    comments
}
