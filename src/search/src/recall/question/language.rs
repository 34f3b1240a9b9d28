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

struct Traits {
    /// The language's code in the lists of stop words.
    code: &'static str,
    script: Script,
    stemming: Option<Algorithm>,
}

const fn language(code: &'static str, script: Script, stemming: Option<Algorithm>) -> Traits {
    Traits {
        code,
        script,
        stemming,
    }
}

/// Without evidence, the first language of a script is assumed. An earlier language wins a tie.
const LANGUAGES: [Traits; 30] = [
    language("en", Script::Latin, Some(Algorithm::English)),
    language("de", Script::Latin, Some(Algorithm::German)),
    language("es", Script::Latin, Some(Algorithm::Spanish)),
    language("fr", Script::Latin, Some(Algorithm::French)),
    language("pt", Script::Latin, Some(Algorithm::Portuguese)),
    language("it", Script::Latin, Some(Algorithm::Italian)),
    language("nl", Script::Latin, Some(Algorithm::Dutch)),
    language("sv", Script::Latin, Some(Algorithm::Swedish)),
    language("da", Script::Latin, Some(Algorithm::Danish)),
    language("no", Script::Latin, Some(Algorithm::Norwegian)),
    language("fi", Script::Latin, Some(Algorithm::Finnish)),
    language("tr", Script::Latin, Some(Algorithm::Turkish)),
    language("hu", Script::Latin, Some(Algorithm::Hungarian)),
    language("pl", Script::Latin, None),
    language("ro", Script::Latin, Some(Algorithm::Romanian)),
    language("cs", Script::Latin, None),
    language("id", Script::Latin, None),
    language("ru", Script::Cyrillic, Some(Algorithm::Russian)),
    language("uk", Script::Cyrillic, None),
    language("ar", Script::Arabic, Some(Algorithm::Arabic)),
    language("fa", Script::Arabic, None),
    language("el", Script::Distinct, Some(Algorithm::Greek)),
    language("ta", Script::Distinct, Some(Algorithm::Tamil)),
    language("he", Script::Distinct, None),
    language("hi", Script::Distinct, None),
    language("bn", Script::Distinct, None),
    language("zh", Script::Distinct, None),
    language("ja", Script::Distinct, None),
    language("ko", Script::Distinct, None),
    language("th", Script::Distinct, None),
];

/// For each folded stop word, a bit for each language that lists it.
static STOP_WORDS: LazyLock<HashMap<Box<str>, u32>> = LazyLock::new(|| {
    let mut words = HashMap::new();
    for (number, Traits { code, .. }) in LANGUAGES.iter().enumerate() {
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
            self.traits().script == Script::Distinct || self.is_among(*listed)
        })
    }

    pub fn stemmer(self) -> Option<Stemmer> {
        self.traits().stemming.map(Stemmer::create)
    }

    fn all() -> impl Iterator<Item = Self> {
        (0..LANGUAGES.len()).map(Self)
    }

    fn traits(self) -> &'static Traits {
        &LANGUAGES[self.0]
    }

    /// `languages` has a bit for each language, as in [`STOP_WORDS`].
    fn is_among(self, languages: u32) -> bool {
        languages & (1 << self.0) != 0
    }

    fn coded(code: &str) -> Self {
        let found = Self::all().find(|language| language.traits().code == code);
        found.unwrap_or(Self::ENGLISH)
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
                if Language::ENGLISH.stops(word) {
                    stop_words += 1;
                }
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
            for (language, count) in Language::all().zip(&mut counts) {
                if language.is_among(*listed) {
                    *count += 1;
                }
            }
        }
        Self(counts)
    }

    /// Bare keywords are only taken for English.
    pub fn confirms(&self, language: Language) -> bool {
        self.stop_words_of(language) >= LEAST_EVIDENCE
    }

    fn stop_words_of(&self, Language(number): Language) -> usize {
        self.0[number]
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
        let mut languages = Language::all().filter(|language| language.traits().script == script);
        let mut best = languages.next().unwrap_or(Language::ENGLISH);
        for rival in languages {
            if self.confirms(rival) && self.stop_words_of(rival) > self.stop_words_of(best) {
                best = rival;
            }
        }
        best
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
                .all(|traits| stop_words::lookup(traits.code).is_some())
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
