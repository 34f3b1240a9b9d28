//! Reading text of any size in bounded memory, as a series of windows. All but huge notes are one
//! window.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::ControlFlow;

use memchr::{memmem, memrchr};
use protocol::text::decoded;

/// A match that is shorter than this lies whole in one window. No spelling of a query's phrase is
/// longer.
pub const OVERLAP_BYTES: usize = 16 << 10;

pub struct Window<'a> {
    /// Where `overlapping` starts in the file.
    pub offset: u64,
    /// The end of the window before, and then this window's own text. A byte that isn't UTF-8 reads
    /// as `?`.
    pub overlapping: &'a str,
    overlap: usize,
    /// The bytes of [`Self::text`], as they were read.
    pub bytes: &'a [u8],
    pub is_utf8: bool,
    pub is_last: bool,
    /// The window had to end inside a word.
    pub splits_word: bool,
}

impl Window<'_> {
    pub fn text(&self) -> &str {
        self.overlapping.get(self.overlap..).unwrap_or_default()
    }

    /// Where [`Self::text`] starts in the file.
    pub fn start(&self) -> u64 {
        self.offset + self.overlap as u64
    }
}

/// `size` is the most bytes of a window's own text. `expected_bytes` only sizes the buffer.
pub fn each_window(
    mut source: impl Read,
    expected_bytes: u64,
    size: usize,
    mut visit: impl FnMut(&Window<'_>) -> ControlFlow<()>,
) -> io::Result<()> {
    let mut buffer =
        Vec::with_capacity(expected_bytes.min((size + OVERLAP_BYTES) as u64) as usize + 1);
    let mut offset = 0;
    let mut overlap = 0;
    loop {
        let wanted = overlap + size - buffer.len();
        let read = source
            .by_ref()
            .take(wanted as u64)
            .read_to_end(&mut buffer)?;
        let is_last = read < wanted;
        let half = overlap + size / 2;
        let between_words = if is_last {
            Some(buffer.len())
        } else {
            last_break(&buffer[half..]).map(|at| half + at)
        };
        let end = between_words.unwrap_or_else(|| character_start(&buffer, buffer.len() - 1));
        let text = decoded(&buffer[..end]);
        let is_utf8 = matches!(text, Cow::Borrowed(_));
        let splits_word = between_words.is_none();
        let bytes = &buffer[overlap..end];
        let window = Window {
            offset,
            overlapping: &text,
            overlap,
            bytes,
            is_utf8,
            is_last,
            splits_word,
        };
        if visit(&window).is_break() || is_last {
            return Ok(());
        }
        let kept_from = overlap_start(&buffer, end);
        buffer.drain(..kept_from);
        offset += kept_from as u64;
        overlap = end - kept_from;
    }
}

/// Where the text starts that the next window repeats: at least [`OVERLAP_BYTES`] before `end`, and
/// at the start of a line if one is near.
fn overlap_start(bytes: &[u8], end: usize) -> usize {
    let latest = end.saturating_sub(OVERLAP_BYTES);
    let earliest = latest.saturating_sub(OVERLAP_BYTES);
    match memrchr(b'\n', &bytes[earliest..latest]) {
        Some(line_end) => earliest + line_end + 1,
        None => character_start(bytes, latest),
    }
}

/// The place after the last empty line, or else after the last line, or else after the last word.
fn last_break(bytes: &[u8]) -> Option<usize> {
    let after_word = || {
        bytes
            .iter()
            .rposition(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
    };
    let after_paragraph = memmem::rfind(bytes, b"\n\n").map(|at| at + 1);
    after_paragraph
        .or_else(|| memrchr(b'\n', bytes))
        .or_else(after_word)
        .map(|at| at + 1)
}

fn character_start(bytes: &[u8], at: usize) -> usize {
    (at.saturating_sub(3)..=at)
        .rfind(|&at| bytes.get(at).is_some_and(|byte| byte & 0xc0 != 0x80))
        .unwrap_or(at)
}
