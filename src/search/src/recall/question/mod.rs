//! What a question asks for: its telling words, and the time that it names.

mod concept;
mod irregular;
mod language;

use std::collections::BTreeSet;

pub use concept::{Concept, Likeness};
pub use irregular::base_form;
use jiff::civil::Date;
use language::{Evidence, has_too_many_accents_for_english};

use super::dates::When;
use crate::text::{each_word, is_unspaced};

/// In a script without spaces, what a lone letter or a piece of grammar counts for, beside a pair
/// of letters.
const WEAK_PIECE: f32 = 0.4;

pub struct Question<'a> {
    pub text: &'a str,
    /// In the order asked.
    pub concepts: Vec<Concept>,
    pub when: When,
    /// Nothing shows it to be in another language.
    pub is_english: bool,
}

impl<'a> Question<'a> {
    pub fn new(text: &'a str, today: Date) -> Self {
        let mut words = Vec::new();
        each_word(text, |word, at| words.push((word.to_owned(), at)));
        let evidence = Evidence::of(
            words
                .iter()
                .map(|(word, _)| word.as_str())
                .collect::<BTreeSet<_>>()
                .into_iter(),
        );
        let is_stop_word = |word: &str| evidence.language_of(word).stops(word);
        let mut telling: Vec<_> = words
            .iter()
            .filter(|(word, at)| !is_stop_word(word) || is_name(text, *at))
            .collect();
        let when = When::named_in(text, today, is_stop_word);
        if telling.is_empty() {
            telling.extend(&words);
        }
        let mut concepts = Vec::<Concept>::new();
        for (word, _) in &telling {
            let language = evidence.language_of(word);
            let mut concept = Concept::new(
                word,
                weight(word, is_stop_word),
                language,
                evidence.confirms(language),
            );
            concept.is_date = when.is_named_by(word);
            if !concepts.iter().any(|known| known.is_same_as(&concept)) {
                concepts.push(concept);
            }
        }
        let english = telling
            .iter()
            .filter(|(word, _)| evidence.language_of(word).is_english())
            .count();
        let is_english = english * 2 > telling.len() && !has_too_many_accents_for_english(text);
        Self {
            text,
            concepts,
            when,
            is_english,
        }
    }

    /// Tells the terms that ranking could ask a corpus for.
    pub fn needs(&self) -> impl Fn(&str) -> bool {
        let mut by_first_byte = vec![Vec::new(); 256];
        for concept in &self.concepts {
            let starts: BTreeSet<_> = concept
                .prefixes()
                .iter()
                .filter_map(|prefix| prefix.bytes().next())
                .collect();
            for byte in starts {
                by_first_byte[usize::from(byte)].push(concept);
            }
        }
        move |term| {
            let Some(first_byte) = term.bytes().next() else {
                return false;
            };
            let stands_for = |concept: &&Concept| {
                concept.likeness(term).is_some() || concept.is_misspelling_of(term)
            };
            self.when.may_need(term)
                || by_first_byte[usize::from(first_byte)]
                    .iter()
                    .any(stands_for)
        }
    }
}

/// `words` without stop words, numbers, dates and single letters.
pub fn telling_words(mut words: Vec<&str>) -> Vec<&str> {
    words.retain(|word| word.starts_with(char::is_alphabetic) && word.chars().nth(1).is_some());
    let evidence = Evidence::of(words.iter().copied());
    words.retain(|word| !evidence.language_of(word).stops(word));
    words
}

/// A capital within a sentence makes "Will" and "IT" words to look for, unless most words start
/// with a capital.
fn is_name(text: &str, at: usize) -> bool {
    let mut letters = text[at..].chars();
    let is_capitalised = letters.next().is_some_and(char::is_uppercase)
        && letters.next().is_some_and(char::is_alphabetic);
    let is_within_sentence = text[..at].trim_end().ends_with(char::is_alphanumeric);
    if !is_capitalised || !is_within_sentence {
        return false;
    }
    let words = text.split_whitespace();
    let small = words
        .clone()
        .filter(|word| word.starts_with(char::is_lowercase));
    small.count() * 3 >= words.count()
}

fn weight(word: &str, is_stop_word: impl Fn(&str) -> bool) -> f32 {
    // Japanese writes its grammar in hiragana.
    let is_grammar =
        |c: char| matches!(c, '\u{3041}'..='\u{309f}') || is_stop_word(c.encode_utf8(&mut [0; 4]));
    let is_weak = word.starts_with(is_unspaced)
        && (word.chars().count() == 1 || word.chars().any(is_grammar));
    if is_weak { WEAK_PIECE } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn telling(text: &str) -> Vec<String> {
        Question::new(text, Date::ZERO)
            .concepts
            .into_iter()
            .map(|concept| concept.word)
            .collect()
    }

    #[test]
    fn english_is_told_from_languages_whose_stop_words_do_not_show() {
        let is_english = |text| Question::new(text, Date::ZERO).is_english;
        let english = [
            "car keys",
            "Who is Gödel?",
            "the café in Zürich",
            "What’s Zoë’s number for the shop?",
        ];
        let others = [
            "Số điện thoại của mẹ là gì?",
            "Arabanın anahtarı nerede?",
            "Kur yra mano dviratis z\u{30c}alias?",
        ];
        assert_eq!(
            (english.map(is_english), others.map(is_english)),
            ([true; 4], [false; 3])
        );
    }

    #[test]
    fn stop_words_go_unless_they_are_names_or_all_there_is() {
        assert_eq!(
            telling("Who won the game, and which games won't I play?"),
            ["won", "game", "play"]
        );
        assert_eq!(
            telling("What did Will say about IT?"),
            ["will", "say", "it"]
        );
        assert_eq!(telling("WHERE IS THE CAR"), ["car"]);
        assert_eq!(telling("the who"), ["the", "who"]);
        assert_eq!(telling("Wo ist mein Schlüssel?"), ["schlussel"]);
    }
}
