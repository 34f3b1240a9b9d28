//! Names and list items as people say them. Nothing here looks at a vault.

mod name;
mod wording;

pub use name::{Name, NameFit};
pub use wording::{Wording, WordingFit};

use crate::text::{continues_word, fold_accents, is_unspaced};

/// Each word stands at its own number.
const NUMBER_WORDS: [&str; 13] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve",
];

/// Folded, in order. In a script without spaces, each letter counts as a word.
fn words(text: &str) -> Vec<String> {
    let folded = fold_accents(text);
    let mut words = Vec::new();
    let mut word = String::new();
    for letter in folded.chars() {
        // "C++" and "C#" are not "C".
        let is_suffix = matches!(letter, '+' | '#') && !word.is_empty();
        let is_part = is_suffix || (continues_word(letter) && letter != '_');
        if is_part && !is_unspaced(letter) {
            word.push(letter);
            continue;
        }
        if !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        if is_unspaced(letter) && letter.is_alphanumeric() {
            words.push(letter.to_string());
        }
    }
    if !word.is_empty() {
        words.push(word);
    }
    words
}

/// A person says "chapter two" for "Chapter 2".
fn in_digits(word: &str) -> Option<String> {
    let number = NUMBER_WORDS.iter().position(|own| *own == word)?;
    Some(number.to_string())
}

fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric)
}

/// Whether each of `part` is in `whole`. Numbers must also stand in the same order, since
/// 2031-02-03 is not 2031-03-02.
fn is_within(part: &[String], whole: &[String]) -> bool {
    let mut numbers = whole.iter().filter(|word| is_number(word));
    part.iter().all(|word| {
        if is_number(word) {
            numbers.any(|number| number == word)
        } else {
            whole.contains(word)
        }
    })
}

fn are_the_same(one: &[String], other: &[String]) -> bool {
    is_within(one, other) && is_within(other, one)
}

/// `words` without those that are in `others`.
fn without(words: &[String], others: &[impl AsRef<str>]) -> Vec<String> {
    let is_kept = |word: &&String| !others.iter().any(|other| other.as_ref() == word.as_str());
    words.iter().filter(is_kept).cloned().collect()
}
