//! Making two texts ready for a diff by lines.

use std::borrow::Cow;

/// Both texts, each with a line end after its last line. Without that, an append to a note that has
/// no final newline would seem to remove its last line.
///
/// Texts that differ only in that line end stay as they are, so that the difference shows.
pub fn with_last_lines_ended<'a>(old: &'a str, new: &'a str) -> (Cow<'a, str>, Cow<'a, str>) {
    let ended_old = ended_like(old, new);
    let ended_new = ended_like(new, old);
    if ended_old == ended_new {
        (Cow::Borrowed(old), Cow::Borrowed(new))
    } else {
        (ended_old, ended_new)
    }
}

fn ended_like<'a>(text: &'a str, other: &str) -> Cow<'a, str> {
    if text.is_empty() || text.ends_with('\n') {
        return Cow::Borrowed(text);
    }
    let has_crlf = text.contains("\r\n") || other.contains("\r\n");
    let line_end = if has_crlf { "\r\n" } else { "\n" };
    Cow::Owned(format!("{text}{line_end}"))
}
