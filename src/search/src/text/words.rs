//! Splitting text of any script into folded words. Nothing here depends on a language.

use unicode_normalization::UnicodeNormalization;

use super::accents::{fold_accents, push_without_accents};
use super::script::{continues_word, is_mark, is_unspaced, is_word_by_itself};
use super::variants::usual_letter;

/// Longer runs are hashes or base64, which nobody asks for.
const WORD_BYTES: usize = 96;

/// Calls `emit` with each word and the offset where it starts. Scripts without spaces give each
/// pair of neighbouring letters, and the letters that are words by themselves.
pub fn each_word(text: &str, mut emit: impl FnMut(&str, usize)) {
    let mut word = String::new();
    let mut at = 0;
    loop {
        at += text[at..]
            .bytes()
            .take_while(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
            .count();
        let Some(skipped) = text[at..].find(char::is_alphanumeric) else {
            return;
        };
        let start = at + skipped;
        let rest = &text[start..];
        let plain = rest
            .bytes()
            .take_while(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
            .count();
        let length = rest[plain..]
            .find(|c| !continues_word(c))
            .map_or(rest.len(), |more| plain + more);
        if length == 0 {
            at = start + each_pair(rest, |pair, offset| emit(pair, start + offset));
            continue;
        }
        at = start + length;
        if length > WORD_BYTES || is_negated(&text[at..]) {
            continue;
        }
        let folded = if length > plain {
            word.clear();
            push_without_accents(&mut word, &rest[..length]);
            &word
        } else {
            &rest[..length]
        };
        if !folded.is_empty() {
            emit(folded, start);
        }
        if let Some(ending) = joined_ending(&text[..start], &rest[..length], &text[at..]) {
            emit(&fold_accents(&[&rest[..length], ending].concat()), start);
        }
    }
}

/// The second part of a word like "Wi-Fi", "e-mail" or "to-do", which is also written as one word.
/// If both parts are long, or there are more than two parts, the text is taken for a file's name.
fn joined_ending<'a>(before: &str, word: &str, after: &'a str) -> Option<&'a str> {
    let after = after.strip_prefix('-')?;
    if before.ends_with('-') || !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let letters = after.bytes().take_while(u8::is_ascii_alphabetic);
    let (ending, rest) = after.split_at(letters.take(WORD_BYTES).count());
    let goes_on = rest.starts_with(|c| c == '-' || continues_word(c));
    let has_short_part = matches!(word.len().min(ending.len()), 1 | 2);
    if goes_on || !has_short_part {
        return None;
    }
    Some(ending)
}

/// The "won" of "won't" and the "don" of "don't" are no words.
fn is_negated(after: &str) -> bool {
    let ending = after
        .strip_prefix(['\'', '’'])
        .and_then(|rest| rest.strip_prefix(['t', 'T']));
    ending.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

/// Returns the length of the run of unspaced letters that `text` starts with.
fn each_pair(text: &str, mut emit: impl FnMut(&str, usize)) -> usize {
    let mut pair = String::new();
    let mut previous = 0;
    let mut at = 0;
    while let Some(first) = text[at..]
        .chars()
        .next()
        .filter(|&c| is_unspaced(c) && c.is_alphanumeric())
    {
        let marks = &text[at + first.len_utf8()..];
        let end = text.len() - marks.trim_start_matches(is_mark).len();
        let split = pair.len();
        pair.extend(text[at..end].chars().take(8).nfkc().map(usual_letter));
        if split > 0 {
            emit(&pair, previous);
        }
        pair.drain(..split);
        if pair.starts_with(is_word_by_itself) {
            emit(&pair, at);
        }
        previous = at;
        at = end;
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        let mut words = Vec::new();
        each_word(text, |word, _| words.push(word.to_owned()));
        words
    }

    #[test]
    fn words_fold_across_case_form_and_accents() {
        assert_eq!(
            words("CAFE\u{301}, Straße; İstanbul'da ＡＢ"),
            ["cafe", "strasse", "istanbul", "da", "ab"]
        );
        assert_eq!(words("I won't, l'école"), ["i", "t", "l", "ecole"]);
    }

    #[test]
    fn a_short_part_also_joins_its_partner() {
        assert_eq!(
            words("Wi-Fi, well-known how-to-cook a-1"),
            [
                "wi", "wifi", "fi", "well", "known", "how", "to", "cook", "a", "1"
            ]
        );
    }

    #[test]
    fn unspaced_scripts_give_pairs() {
        assert_eq!(words("去图书x"), ["去", "去图", "图", "图书", "书", "x"]);
        assert_eq!(words("แมว"), ["แม", "มว"]);
        for text in ["학교에서", "がっこう"] {
            assert_eq!(words(&text.nfd().collect::<String>()), words(text));
        }
    }

    #[test]
    fn every_character_is_passed() {
        let all: String = ('\0'..=char::MAX)
            .flat_map(|c| [' ', c])
            .take(140_000)
            .collect();
        each_word(&all, |word, at| {
            assert!(!word.is_empty() && all.is_char_boundary(at))
        });
    }
}
