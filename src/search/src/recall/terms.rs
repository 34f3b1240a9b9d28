//! What an index stores for recall. Terms are whole folded words, and dates behind a sign.
//! Stemming happens when a question is asked, so no note's language has to be guessed.

use notes::body_start;
use protocol::VaultPath;

use super::dates::{MENTIONED_DATE, OWN_DATE, each_date};
use crate::text::each_word;

/// Goes up whenever a note would get other terms. A saved index must then be rebuilt.
pub const TERMS_VERSION: u32 = 4;

/// A word of the note's name counts as this many of its text.
const NAME_REPEATS: usize = 4;
/// Properties that say which day a note is from, in lower case and without `-`, `_` or spaces.
const DATE_KEYS: [&str; 6] = [
    "date",
    "day",
    "created",
    "createdat",
    "datecreated",
    "creationdate",
];

/// Emits a term each time that it occurs. `text` is the note, or the first piece of a large one.
pub fn terms_of_note(path: &VaultPath, text: &str, emit: &mut dyn FnMut(&str)) {
    each_word(path.parent().as_str(), |word, _| emit(word));
    each_word(title(path), |word, _| {
        for _ in 0..NAME_REPEATS {
            emit(word);
        }
    });
    let frontmatter = &text[..body_start(text)];
    let date_values = frontmatter.lines().filter_map(date_property);
    for dated in date_values.chain([path.as_str()]) {
        each_date(dated, |date, _| {
            if date.year != 0 {
                emit(&format!("{OWN_DATE}{}", date.digits()));
            }
        });
    }
    terms_of_more(text, emit);
}

/// For each further piece of a large note. Cut pieces at a line's end or a space.
pub fn terms_of_more(text: &str, emit: &mut dyn FnMut(&str)) {
    each_word(text, |word, _| emit(word));
    each_date(text, |date, _| {
        emit(&format!("{MENTIONED_DATE}{}", date.digits()))
    });
}

/// The file's name without `.md`.
pub fn title(path: &VaultPath) -> &str {
    path.name()
        .rsplit_once('.')
        .map_or(path.name(), |(title, _)| title)
}

fn date_property(line: &str) -> Option<&str> {
    let (key, value) = line.split_once(':')?;
    let key = key.to_ascii_lowercase().replace(['-', '_', ' '], "");
    DATE_KEYS.contains(&key.as_str()).then_some(value)
}
