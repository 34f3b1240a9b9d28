//! The lenient folding of `memory_search`.

use unicode_normalization::UnicodeNormalization;

use super::variants::{is_optional_mark, usual_letter};

/// Lower case, without the accents and vowel points that people and speech recognisers leave out.
pub fn fold_accents(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    push_without_accents(&mut folded, text);
    folded
}

pub(super) fn push_without_accents(folded: &mut String, text: &str) {
    if text.is_ascii() {
        folded.push_str(text);
        folded.make_ascii_lowercase();
        return;
    }
    for c in text.nfkd().flat_map(char::to_lowercase) {
        match c {
            '\u{306}' if folded.ends_with('и') => {
                folded.pop();
                folded.push('й');
            }
            '\u{300}'..='\u{36f}' | '\u{653}'..='\u{655}' | '\u{fe00}'..='\u{fe0f}' => {}
            _ if is_optional_mark(c) => {}
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ı' => folded.push('i'),
            'ł' => folded.push('l'),
            'ø' => folded.push('o'),
            'đ' => folded.push('d'),
            'ς' => folded.push('σ'),
            _ => folded.push(usual_letter(c)),
        }
    }
}
