//! Stop words and stems. A word's script narrows down its language, and the question's stop words
//! settle it.

use std::collections::HashMap;
use std::sync::LazyLock;

use protocol::text::nfc;
use rust_stemmers::{Algorithm, Stemmer};

use crate::text::{each_word, fold_accents, is_unspaced};

/// One stop word proves nothing: "car" is French for "because".
const LEAST_EVIDENCE: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Script {
    Latin,
    Cyrillic,
    Arabic,
    /// Its lists hold no word of another language's, so all of them apply at once.
    Distinct,
}

/// The first of each script is assumed, and an earlier one wins a tie.
const LANGUAGES: [(&str, Script, Option<Algorithm>); 30] = [
    ("en", Script::Latin, Some(Algorithm::English)),
    ("de", Script::Latin, Some(Algorithm::German)),
    ("es", Script::Latin, Some(Algorithm::Spanish)),
    ("fr", Script::Latin, Some(Algorithm::French)),
    ("pt", Script::Latin, Some(Algorithm::Portuguese)),
    ("it", Script::Latin, Some(Algorithm::Italian)),
    ("nl", Script::Latin, Some(Algorithm::Dutch)),
    ("sv", Script::Latin, Some(Algorithm::Swedish)),
    ("da", Script::Latin, Some(Algorithm::Danish)),
    ("no", Script::Latin, Some(Algorithm::Norwegian)),
    ("fi", Script::Latin, Some(Algorithm::Finnish)),
    ("tr", Script::Latin, Some(Algorithm::Turkish)),
    ("hu", Script::Latin, Some(Algorithm::Hungarian)),
    ("pl", Script::Latin, None),
    ("ro", Script::Latin, Some(Algorithm::Romanian)),
    ("cs", Script::Latin, None),
    ("id", Script::Latin, None),
    ("ru", Script::Cyrillic, Some(Algorithm::Russian)),
    ("uk", Script::Cyrillic, None),
    ("ar", Script::Arabic, Some(Algorithm::Arabic)),
    ("fa", Script::Arabic, None),
    ("el", Script::Distinct, Some(Algorithm::Greek)),
    ("ta", Script::Distinct, Some(Algorithm::Tamil)),
    ("he", Script::Distinct, None),
    ("hi", Script::Distinct, None),
    ("bn", Script::Distinct, None),
    ("zh", Script::Distinct, None),
    ("ja", Script::Distinct, None),
    ("ko", Script::Distinct, None),
    ("th", Script::Distinct, None),
];

/// For each folded stop word, a bit for each language that lists it.
static STOP_WORDS: LazyLock<HashMap<Box<str>, u32>> = LazyLock::new(|| {
    let mut words = HashMap::new();
    for (number, (code, ..)) in LANGUAGES.iter().enumerate() {
        let list = stop_words::lookup(code).unwrap_or_default();
        // The English list has "won" for the sake of "won't", which never gets here.
        let is_half = |word: &str| *code == "en" && list.contains(&format!("{word}'t").as_str());
        for word in list.iter().filter(|word| !is_half(word)) {
            let word = if word.starts_with(is_unspaced) {
                (*word).to_owned()
            } else {
                fold_accents(word)
            };
            *words.entry(word.into()).or_default() |= 1 << number;
        }
    }
    words
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Language(usize);

impl Language {
    const ENGLISH: Self = Self(0);

    pub fn is_english(self) -> bool {
        self == Self::ENGLISH
    }

    pub fn stops(self, word: &str) -> bool {
        STOP_WORDS.get(word).is_some_and(|listed| {
            LANGUAGES[self.0].1 == Script::Distinct || listed >> self.0 & 1 == 1
        })
    }

    pub fn stemmer(self) -> Option<Stemmer> {
        LANGUAGES[self.0].2.map(Stemmer::create)
    }

    fn coded(code: &str) -> Self {
        Self(
            LANGUAGES
                .iter()
                .position(|language| language.0 == code)
                .unwrap_or(0),
        )
    }
}

/// Stop words don't tell every language: Vietnamese has no list, and a Turkish question may hold
/// none.
pub fn has_too_many_accents_for_english(text: &str) -> bool {
    let mut accented = 0;
    let mut stop_words = 0;
    for piece in nfc(text).split_whitespace() {
        if piece.contains(|letter: char| letter.is_alphabetic() && !letter.is_ascii()) {
            accented += 1;
        } else {
            each_word(piece, |word, _| {
                stop_words += usize::from(Language::ENGLISH.stops(word))
            });
        }
    }
    accented > stop_words
}

/// How many of a question's words each language lists.
pub struct Evidence([usize; LANGUAGES.len()]);

impl Evidence {
    pub fn of<'a>(distinct_words: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = [0; LANGUAGES.len()];
        for listed in distinct_words.filter_map(|word| STOP_WORDS.get(word)) {
            counts
                .iter_mut()
                .enumerate()
                .for_each(|(number, count)| *count += (listed >> number & 1) as usize);
        }
        Self(counts)
    }

    /// Bare keywords are only taken for English.
    pub fn confirms(&self, language: Language) -> bool {
        self.0[language.0] >= LEAST_EVIDENCE
    }

    pub fn language_of(&self, word: &str) -> Language {
        match word.chars().next().unwrap_or_default() {
            ..='\u{36f}' | '\u{1e00}'..='\u{1eff}' => self.likeliest(Script::Latin),
            '\u{370}'..='\u{3ff}' => Language::coded("el"),
            '\u{400}'..='\u{52f}' => self.likeliest(Script::Cyrillic),
            '\u{600}'..='\u{6ff}' => self.likeliest(Script::Arabic),
            '\u{b80}'..='\u{bff}' => Language::coded("ta"),
            _ => Language::coded("zh"),
        }
    }

    fn likeliest(&self, script: Script) -> Language {
        let mut languages = (0..LANGUAGES.len())
            .filter(|&number| LANGUAGES[number].1 == script)
            .map(Language);
        let assumed = languages.next().unwrap_or(Language::ENGLISH);
        let rivals = languages.filter(|&language| self.confirms(language));
        rivals.fold(assumed, |best, rival| {
            if self.0[rival.0] > self.0[best.0] {
                rival
            } else {
                best
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_a_list() {
        assert!(
            LANGUAGES
                .iter()
                .all(|(code, ..)| stop_words::lookup(code).is_some())
        );
    }

    #[test]
    fn stop_words_tell_the_language() {
        for (question, code) in [
            ("where did i park the car", "en"),
            ("car tax", "en"),
            ("wo habe ich das auto geparkt", "de"),
            ("donde esta el coche de mi hermana", "es"),
            ("ou est la voiture de ma soeur", "fr"),
            ("где моя машина", "ru"),
        ] {
            assert_eq!(
                Evidence::of(question.split(' ')).language_of(question),
                Language::coded(code),
                "{question}"
            );
        }
    }
}
