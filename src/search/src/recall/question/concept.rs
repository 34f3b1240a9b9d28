//! One word of a question, and the terms that stand for it.

use std::borrow::Cow;

use rust_stemmers::Stemmer;

use super::irregular;
use super::language::Language;
use crate::text::is_unspaced;

/// Forms of one word share this many letters, or their whole root.
const SHARED_LETTERS: usize = 4;
/// A slip of the keyboard or the speech recogniser is looked for after this many letters, in words
/// this long.
const SURE_LETTERS: usize = 2;
const MISSPELT_LETTERS: usize = 5;
/// A word this long means the same at the head of any compound.
const COMPOUND_LETTERS: usize = 6;
const ARABIC_ARTICLE: &str = "ال";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    /// The same word, perhaps inflected.
    Same,
    /// A word that starts alike: "adopt" for "adoptive".
    Similar,
}

pub struct Concept {
    pub word: String,
    /// 1 for an ordinary word.
    pub weight: f32,
    /// It is part of a date that the question names.
    pub is_date: bool,
    /// The stems of the word and of its irregular forms.
    stems: Vec<String>,
    prefixes: Vec<String>,
    language: Language,
    stemmer: Option<Stemmer>,
    /// The language may be one whose endings no stemmer here knows.
    is_lenient: bool,
}

impl Concept {
    pub fn new(word: &str, weight: f32, language: Language, is_confirmed: bool) -> Self {
        let inflects = word.chars().nth(1).is_some()
            && !word.contains(|c: char| c.is_numeric() || is_unspaced(c));
        let mut concept = Self {
            word: word.to_owned(),
            weight,
            is_date: false,
            stems: Vec::new(),
            prefixes: vec![word.to_owned()],
            language,
            stemmer: language.stemmer(),
            is_lenient: !(language.is_english() && is_confirmed),
        };
        if inflects {
            concept.add_inflections();
        }
        concept
    }

    /// Works out the stems and the prefixes of the word and of its irregular forms.
    fn add_inflections(&mut self) {
        let word = self.word.as_str();
        let mut forms = Vec::new();
        if self.language.is_english() {
            let stem = self.stem(word);
            let is_form = |form: &str| form.get(..1) == word.get(..1) && self.stem(form) == stem;
            forms.extend(irregular::family(is_form));
        }
        forms.push(word);

        let mut stems = Vec::new();
        let mut all_prefixes = Vec::new();
        for form in forms {
            let stem = self.stem(form).into_owned();
            all_prefixes.extend(prefixes(form, &stem));
            stems.push(stem);
        }
        self.stems = stems;
        self.prefixes = covering(all_prefixes);
    }

    /// Every term with a [`Self::likeness`] starts with just one of these.
    pub fn prefixes(&self) -> &[String] {
        &self.prefixes
    }

    pub fn likeness(&self, term: &str) -> Option<Likeness> {
        if term == self.word {
            return Some(Likeness::Same);
        }
        let inflects = !self.stems.is_empty();
        if !inflects || !self.prefixes.iter().any(|prefix| term.starts_with(prefix)) {
            return None;
        }
        let likeness = if self.has_stem(&self.stem(term)) {
            Likeness::Same
        } else if self.is_similar(term) {
            Likeness::Similar
        } else {
            return None;
        };
        if self.language.stops(term) {
            return None;
        }
        Some(likeness)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.word == other.word || other.stems.last().is_some_and(|stem| self.has_stem(stem))
    }

    /// How the terms start that this word may be a misspelling of.
    pub fn respelling_prefix(&self) -> Option<&str> {
        let is_long = self.word.chars().count() >= MISSPELT_LETTERS;
        if !is_long || self.stems.is_empty() {
            return None;
        }
        Some(first_letters(&self.word, SURE_LETTERS))
    }

    pub fn is_misspelling_of(&self, term: &str) -> bool {
        term.len().abs_diff(self.word.len()) <= 3
            && self
                .respelling_prefix()
                .is_some_and(|prefix| term.starts_with(prefix))
            && strsim::osa_distance(term, &self.word) == 1
            && !self.language.stops(term)
    }

    fn has_stem(&self, stem: &str) -> bool {
        self.stems.iter().any(|own| own == stem)
    }

    fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        self.stemmer
            .as_ref()
            .map_or(Cow::Borrowed(word), |stemmer| stemmer.stem(word))
    }

    fn is_similar(&self, term: &str) -> bool {
        let shared = shared_letters(term, &self.word);
        let one = term.chars().count() - shared;
        let other = self.word.chars().count() - shared;
        let shorter_end = one.min(other);
        let longer_end = one.max(other);
        shared >= SHARED_LETTERS
            && match shorter_end {
                0 => longer_end <= 5 || shared >= COMPOUND_LETTERS,
                1 | 2 => shared > SHARED_LETTERS || (self.is_lenient && longer_end <= 3),
                _ => false,
            }
    }
}

fn prefixes(form: &str, stem: &str) -> Vec<String> {
    if form.starts_with(|c| ('\u{600}'..='\u{6ff}').contains(&c)) {
        // Arabic stems lose letters at the front too.
        let root = first_letters(stem, SHARED_LETTERS - 1);
        return vec![
            first_letters(form, SHARED_LETTERS).to_owned(),
            root.to_owned(),
            format!("{ARABIC_ARTICLE}{root}"),
        ];
    }
    // These are the last letters that English endings change: try, tried; bake, baking.
    let root = first_letters(form, shared_letters(form, stem).max(SURE_LETTERS));
    let root = root
        .strip_suffix(['e', 'i', 'y'])
        .filter(|rest| rest.len() >= SURE_LETTERS)
        .unwrap_or(root);
    vec![first_letters(root, SHARED_LETTERS).to_owned()]
}

/// Drops each prefix that a shorter prefix covers.
fn covering(mut prefixes: Vec<String>) -> Vec<String> {
    prefixes.sort();
    prefixes.dedup_by(|longer, shorter| longer.starts_with(shorter.as_str()));
    prefixes
}

fn shared_letters(one: &str, other: &str) -> usize {
    one.chars()
        .zip(other.chars())
        .take_while(|(a, b)| a == b)
        .count()
}

fn first_letters(word: &str, letters: usize) -> &str {
    word.char_indices()
        .nth(letters)
        .map_or(word, |(end, _)| &word[..end])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recall::question::language::Evidence;

    fn likeness(question: &str, term: &str) -> Option<Likeness> {
        let word = question.rsplit(' ').next().unwrap();
        let evidence = Evidence::of(question.split(' '));
        let language = evidence.language_of(word);
        Concept::new(word, 1.0, language, evidence.confirms(language)).likeness(term)
    }

    #[test]
    fn inflected_forms_are_the_same_word() {
        for (question, term) in [
            ("buy", "bought"),
            ("went", "going"),
            ("buying", "bought"),
            ("tries", "try"),
            ("bake", "baking"),
            ("running", "run"),
            ("wo sind die hauser", "haus"),
            ("donde estan los gatos", "gato"),
            ("книгами", "книга"),
            ("الكتاب", "كتاب"),
            ("كتاب", "الكتاب"),
        ] {
            assert_eq!(likeness(question, term), Some(Likeness::Same), "{question}");
        }
    }

    #[test]
    fn words_that_start_alike_are_similar_at_most() {
        assert_eq!(
            likeness("wo ist der zahnarzt", "zahnarzttermine"),
            Some(Likeness::Similar)
        );
        assert_eq!(
            likeness("gdzie jest samochod", "samochodem"),
            Some(Likeness::Similar)
        );
        for (word, term) in [
            ("car", "carpet"),
            ("2023", "20231"),
            ("plant", "plastic"),
            ("theme", "them"),
            ("图", "图书"),
        ] {
            assert_eq!(likeness(word, term), None, "{word}");
        }
    }
}
