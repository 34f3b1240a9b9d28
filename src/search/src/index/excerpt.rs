//! The line around a place in a text, as a reply shows it.

use std::ops::Range;
use std::os::unix::fs::FileExt;

use protocol::text::decoded;
use vault::VisibleFile;

/// A longer line is cut to the part around the place.
const LINE_BYTES: usize = 600;
const LEAD_BYTES: usize = 200;

/// The line of `text` that holds the byte at `place`, without its line end.
pub fn line_around(text: &str, place: usize) -> Range<usize> {
    let place = text.floor_char_boundary(place);
    let earliest = text.ceil_char_boundary(place.saturating_sub(LINE_BYTES));
    let latest = text.floor_char_boundary(place + LINE_BYTES);
    let before = text[earliest..place]
        .rsplit(['\n', '\r', '\u{feff}'])
        .next();
    let after = text[place..latest].split(['\n', '\r']).next();
    let mut start = place - before.map_or(0, str::len);
    let end = place + after.map_or(0, str::len);
    if end - start >= LINE_BYTES {
        start = start.max(text.ceil_char_boundary(place.saturating_sub(LEAD_BYTES)));
    }
    start..end.min(text.floor_char_boundary(start + LINE_BYTES))
}

/// The same in a file, of which only that much is read.
pub fn line_in(file: &VisibleFile, offset: usize) -> Option<String> {
    // The margin keeps a character that the reading has cut out of the line.
    let reach = LINE_BYTES + 2 * char::MAX.len_utf8();
    let start = offset.saturating_sub(reach);
    let mut bytes = vec![0; offset - start + reach];
    let length = file.file.read_at(&mut bytes, start as u64).ok()?;
    let text = decoded(&bytes[..length]);
    Some(text[line_around(&text, offset - start)].to_owned())
}
