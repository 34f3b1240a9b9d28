//! Which characters make words, and which scripts have no spaces between them.

use unicode_normalization::char::is_combining_mark;

pub fn continues_word(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric()
    } else {
        !is_unspaced(c) && (c.is_alphanumeric() || is_mark(c))
    }
}

/// Text in these scripts is split into pairs of characters. Korean has spaces, but joins particles
/// to its words.
pub fn is_unspaced(c: char) -> bool {
    is_word_by_itself(c)
        || matches!(c,
            '\u{0e00}'..='\u{0eff}' // Thai, Lao
            | '\u{1000}'..='\u{109f}' // Myanmar
            | '\u{1100}'..='\u{11ff}' // Hangul, decomposed
            | '\u{1780}'..='\u{17ff}' // Khmer
            | '\u{3005}' | '\u{3040}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}') // Kana
}

/// Han characters and Hangul syllables.
pub fn is_word_by_itself(c: char) -> bool {
    matches!(c,
        '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}' // Han
        | '\u{ac00}'..='\u{d7a3}') // Hangul
}

/// What belongs to the letter before it.
pub fn is_mark(c: char) -> bool {
    is_combining_mark(c) || matches!(c, '\u{1160}'..='\u{11ff}' | '\u{ff9e}' | '\u{ff9f}')
}
