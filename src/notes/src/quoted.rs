//! Links inside a quoted string of YAML or JSON.

use std::ops::Range;

use super::body;
use super::lines::slice;
use super::link::Link;
pub use super::link::Quoting;
use super::structure::Structure;

/// What stands between the quote at `open` and its partner.
pub fn inside(text: &str, open: usize) -> Range<usize> {
    let bytes = text.as_bytes();
    let quote = bytes.get(open).copied();
    let mut at = open + 1;
    while let Some(&byte) = bytes.get(at) {
        let escape = if quote == Some(b'"') {
            byte == b'\\'
        } else {
            bytes.get(at..at + 2) == Some(b"''")
        };
        if !escape && Some(byte) == quote {
            break;
        }
        at += if escape { 2 } else { 1 };
    }
    open + 1..at.min(text.len())
}

/// Reads the string at `range` as Markdown.
pub fn links(text: &str, range: Range<usize>, quoting: Quoting) -> Vec<Link> {
    let source = slice(text, range.clone());
    if !source.contains('[') {
        return Vec::new();
    }
    let unquoted = Unquoted::new(source, quoting);
    let place = |inner: Range<usize>| {
        range.start + unquoted.source_offset(inner.start)
            ..range.start + unquoted.source_offset(inner.end)
    };
    let placed = |link: Link| Link {
        range: place(link.range),
        target_range: place(link.target_range),
        quoting: Some(quoting),
        ..link
    };
    let found = Structure::read(&unquoted.text, 0).found;
    let links = body::links(&unquoted.text, 0, &found);
    links.into_iter().map(placed).collect()
}

pub struct Unquoted {
    pub text: String,
    /// Offsets in `text` and in the source, after each escape.
    pub marks: Vec<(usize, usize)>,
}

impl Unquoted {
    pub fn new(source: &str, quoting: Quoting) -> Self {
        let mut text = String::with_capacity(source.len());
        let mut marks = vec![(0, 0)];
        let mut rest = source;
        while let Some(first) = rest.chars().next() {
            let (meant, length) = match (first, quoting) {
                ('\'', Quoting::Single) => ('\'', 2),
                ('\\', Quoting::Double) => escape_at_start(rest).unwrap_or(('\\', 1)),
                // YAML folds a line break, with the next line's indentation, into one space.
                ('\r' | '\n', _) => (' ', rest.len() - rest.trim_ascii_start().len()),
                _ => (first, first.len_utf8()),
            };
            text.push(meant);
            rest = rest.get(length..).unwrap_or_default();
            if length != meant.len_utf8() {
                marks.push((text.len(), source.len() - rest.len()));
            }
        }
        Self { text, marks }
    }

    pub fn source_offset(&self, offset: usize) -> usize {
        let passed = self.marks.partition_point(|&(mark, _)| mark <= offset);
        self.marks
            .get(passed.saturating_sub(1))
            .map_or(offset, |(mark, source)| source + offset - mark)
    }
}

/// The character that an escape means, and the escape's length.
fn escape_at_start(text: &str) -> Option<(char, usize)> {
    let hex = |range: Range<usize>| u32::from_str_radix(text.get(range)?, 16).ok();
    let code = |digits: usize| {
        let length = r"\u".len() + digits;
        let character = char::from_u32(hex(2..length)?)?;
        Some((character, length))
    };
    // As in `\ud83d\ude00`.
    let surrogates = || {
        let high = u16::try_from(hex(2..6)?).ok()?;
        let low = u16::try_from(hex(8..12)?).ok()?;
        let character = char::decode_utf16([high, low]).next()?.ok()?;
        Some((character, 12))
    };
    match text.chars().nth(1)? {
        'n' => Some(('\n', 2)),
        'r' => Some(('\r', 2)),
        't' => Some(('\t', 2)),
        'x' => code(2),
        'u' => code(4).or_else(surrogates),
        'U' => code(8),
        same @ ('"' | '\\' | '/' | ' ') => Some((same, 2)),
        _ => None,
    }
}
