//! Text in the order that people expect: `_inbox`, `2 Areas`, `10 Archive`, `école`, `Zoo`.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Compares as its text sorts: without letter case or accents, and with each run of digits as a
/// number.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct NaturalKey(Vec<u8>);

/// The first byte of each character or number in a key. An earlier class sorts first, and no class
/// is zero.
#[repr(u8)]
enum Class {
    Punctuation = 1,
    Number,
    Letter,
}

impl NaturalKey {
    pub fn of(text: &str) -> Self {
        let plain = if text.is_ascii() {
            text.to_ascii_lowercase()
        } else {
            plain_letters(text)
        };
        let mut key = Vec::with_capacity(2 * plain.len());
        let mut rest = plain.as_str();
        while let Some(first) = rest.chars().next() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let (piece, after) = rest.split_at(digits.max(first.len_utf8()));
            if digits > 0 {
                let number = piece.trim_start_matches('0');
                // A number with more digits is the larger one.
                let length = u8::try_from(number.len()).unwrap_or(u8::MAX);
                key.extend([Class::Number as u8, length]);
                key.extend(number.bytes());
            } else {
                let class = if first.is_alphanumeric() {
                    Class::Letter
                } else {
                    Class::Punctuation
                };
                key.push(class as u8);
                key.extend(piece.bytes());
            }
            rest = after;
        }
        Self(key)
    }

    pub fn starts_with_a_number(&self) -> bool {
        self.0.first() == Some(&(Class::Number as u8))
    }

    /// With a zero byte appended, these bytes still sort before those of any longer text.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

fn plain_letters(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.nfkd().flat_map(char::to_lowercase) {
        match letter {
            // In Russian, й is a letter of its own, which follows и.
            '\u{306}' if plain.ends_with('и') => {
                plain.pop();
                plain.push('й');
            }
            _ if is_combining_mark(letter) => {}
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'ı' => plain.push('i'),
            'ł' => plain.push('l'),
            'ø' => plain.push('o'),
            'đ' => plain.push('d'),
            'ς' => plain.push('σ'),
            _ => plain.push(letter),
        }
    }
    plain
}
