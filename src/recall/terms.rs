//! What an index stores for recall. Terms are whole folded words, and dates behind a sign.
//! Stemming happens when a question is asked, so no note's language has to be guessed.

use super::words::each_word;
use crate::values::VaultPath;

/// Goes up whenever a note would get other terms. A saved index must then be rebuilt.
pub const TERMS_VERSION: u32 = 1;

/// Emits a term each time that it occurs. `text` is the note, or the first piece of a large one.
pub fn terms_of_note(path: &VaultPath, text: &str, emit: &mut dyn FnMut(&str)) {
    each_word(path.as_str(), |word, _| emit(word));
    terms_of_more(text, emit);
}

/// For each further piece of a large note. Cut pieces at a line's end or a space.
pub fn terms_of_more(text: &str, emit: &mut dyn FnMut(&str)) {
    each_word(text, |word, _| emit(word));
}
