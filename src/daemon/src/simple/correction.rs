//! The `change_note` call that a model meant, where it has guessed the old words.
//!
//! A small model follows whatever a refusal tells it to send. So a refusal names a call only if
//! the note leaves one way to make the change.

use itertools::Itertools;
use jiff::fmt::strtime;
use search::Wording;

/// Words that stand in the note, and what replaces them.
pub struct Correction {
    pub old: String,
    pub new: String,
}

/// A value replaces only a value of its own kind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ValueKind {
    Number,
    Weekday,
}

impl ValueKind {
    fn of(word: &str) -> Option<Self> {
        let digits = word.trim_start_matches(['$', '£', '€']);
        if digits.starts_with(|c: char| c.is_ascii_digit()) {
            Some(Self::Number)
        } else if strtime::parse("%A", word).is_ok() {
            Some(Self::Weekday)
        } else {
            None
        }
    }
}

impl Correction {
    /// `lines` are those of the note's body.
    pub fn find(guessed: &str, wanted: &str, lines: &[&str]) -> Option<Self> {
        let guessed_words = words_of(guessed);
        let wanted_words = words_of(wanted);
        let is_new = |word: &&str| !guessed_words.iter().any(|old| is_same(old, word));
        let position = wanted_words.iter().positions(is_new).exactly_one().ok()?;
        let new_word = wanted_words[position];
        let next_word = wanted_words.get(position + 1).copied();

        // One guessed value says nothing of its subject. More words must share one with the line.
        let is_bare_value = matches!(guessed_words[..], [only] if ValueKind::of(only).is_some());
        let subject = Wording::new(guessed);
        let mut places = Vec::new();
        for line in lines.iter().filter(|line| !line.starts_with('#')) {
            if is_bare_value || subject.words_shared_with(&Wording::new(line)) > 0 {
                places.extend(Place::all_in(line));
            }
        }

        let kind = ValueKind::of(new_word);
        places.retain(|place| ValueKind::of(place.word) == kind);
        // The word after a value is its unit. Any other word is known only by the word after it.
        if kind.is_none() || next_word.is_some() {
            let next_word = next_word?;
            places.retain(|place| place.next.is_some_and(|next| is_same(next, next_word)));
        }
        let place = places.into_iter().exactly_one().ok()?;
        let new_word = if kind.is_none() && place.word.starts_with(char::is_lowercase) {
            new_word.to_lowercase()
        } else {
            new_word.to_owned()
        };
        Some(Self {
            old: place.word.to_owned(),
            new: new_word,
        })
    }
}

/// A word of the note, and the word that follows it.
struct Place<'a> {
    word: &'a str,
    next: Option<&'a str>,
}

impl<'a> Place<'a> {
    fn all_in(line: &'a str) -> Vec<Self> {
        let words = words_of(line);
        let place = |(position, word): (usize, &&'a str)| Self {
            word,
            next: words.get(position + 1).copied(),
        };
        words.iter().enumerate().map(place).collect()
    }
}

fn words_of(text: &str) -> Vec<&str> {
    let marks = ['.', ',', ':', ';', '!', '?', '"', '(', ')', '*'];
    let words = text.split_whitespace().map(|word| word.trim_matches(marks));
    words.filter(|word| !word.is_empty()).collect()
}

fn is_same(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}
