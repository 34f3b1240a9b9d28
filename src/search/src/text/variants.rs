//! Marks that people leave out when they type, and letters that look the same and have several
//! codes.

use unicode_normalization::UnicodeNormalization;

/// The vowel and chanting marks of Hebrew and Arabic, and the stroke that stretches an Arabic word.
pub fn is_optional_mark(c: char) -> bool {
    matches!(c,
        // Hebrew
        '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c4}' | '\u{5c5}'
        | '\u{5c7}'
        // Arabic
        | '\u{610}'..='\u{61a}' | '\u{640}' | '\u{64b}'..='\u{652}' | '\u{656}'..='\u{65f}'
        | '\u{670}' | '\u{6d6}'..='\u{6dc}' | '\u{6df}'..='\u{6e8}' | '\u{6ea}'..='\u{6ed}')
}

/// One code for the forms of a letter that a reader can't tell apart, or that a PDF doesn't.
pub fn usual_letter(c: char) -> char {
    match c {
        // The alef with a wasla stands only in text that has its vowel marks.
        '\u{671}' => '\u{627}',
        // Text that is copied from a PDF often has a Kangxi radical in place of the character.
        '\u{2f00}'..='\u{2fd5}' => match c.nfkc().next() {
            Some(plain) if plain != c => usual_letter(plain),
            _ => c,
        },
        // One radical stands for each of these in Chinese and Japanese fonts.
        '戶' | '戸' => '户',
        '靑' => '青',
        '黃' => '黄',
        '黒' => '黑',
        _ => c,
    }
}
