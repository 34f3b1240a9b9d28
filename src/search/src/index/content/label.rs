//! The terms by which a file is found, apart from its words.

use protocol::text::shorten;

/// Longer than any path or query.
pub const NAME_CHARS: usize = 4_200;

/// The kinds of label. A kind's value is the first character of its labels.
#[derive(Debug, Clone, Copy)]
#[repr(u8)]
pub enum Label {
    /// As the note first spells it.
    Tag = b'#',
    /// The folded name.
    Property = b':',
    /// The key of a link, or of any other reference.
    Link = b'>',
    Task = b'o',
    /// The character in a task's box.
    TaskStatus = b'x',
    /// A task may have a due or scheduled date, readable or not.
    DatedTask = b'd',
    Fault = b'!',
    /// The file is binary or in another encoding, so it may hold links that weren't seen.
    NotUtf8 = b'~',
    /// The file is too large to parse in one piece, so its facts and labels may be incomplete.
    Cut = b'+',
    /// Its tokens are not in the index, so `search` reads it.
    Unlisted = b'*',
    /// Its recall terms are not in the index, so `memory_search` reads it.
    UnlistedForRecall = b'?',
}

impl Label {
    pub fn with(self, value: &str) -> String {
        format!(
            "{}{}",
            char::from(self as u8),
            shorten(value, NAME_CHARS).replace('\n', "\u{1}")
        )
    }
}
