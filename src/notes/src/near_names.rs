//! Whether two names probably mean the same note. This is stricter than the likeness by which an
//! error offers names.

use protocol::text::fold_name;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Words that people add to a name or leave out of it.
const FILLERS: [&str; 11] = [
    "a", "an", "the", "my", "our", "of", "to", "for", "list", "note", "notes",
];
/// In a shorter word, one other letter makes another word, or another person.
const SLIP_CHARS: usize = 5;
/// Swapped or doubled letters seldom make another word.
const SWAP_CHARS: usize = 4;
/// In a shorter name, one wrong letter often makes another word, as in `Waiting` and `Writing`.
const WRONG_LETTER_CHARS: usize = 8;
/// Chinese for "list" and "notes".
const FILLER_ENDINGS: [&str; 3] = ["清单", "列表", "笔记"];
const PLURAL_CHARS: usize = 3;
const SHORTEST_BYTES: usize = 3;

pub struct NoteName {
    words: Vec<String>,
}

impl NoteName {
    /// `name` has no folder and no extension.
    pub fn new(name: &str) -> Self {
        let shorter = FILLER_ENDINGS
            .iter()
            .find_map(|ending| name.strip_suffix(ending));
        let name = shorter.filter(|rest| !rest.is_empty()).unwrap_or(name);
        let mut spaced = String::new();
        let mut previous = ' ';
        for character in name.nfkd().filter(|c| !is_accent(*c)) {
            let starts_a_word = (previous.is_lowercase() && character.is_uppercase())
                || previous.is_numeric() != character.is_numeric()
                || is_ideograph(character);
            if starts_a_word {
                spaced.push(' ');
            }
            let is_in_word = character.is_alphanumeric() || is_combining_mark(character);
            spaced.push(if is_in_word { character } else { ' ' });
            previous = character;
        }
        Self {
            words: fold_name(&spaced)
                .split_whitespace()
                .map(str::to_owned)
                .collect(),
        }
    }

    /// Whether this new name has at least half of the words of `other`, maybe misspelt, and no
    /// word of its own. Such a word would make a new subject.
    pub fn is_near(&self, other: &Self) -> bool {
        if self.is_too_short() || other.is_too_short() || !self.numbers().eq(other.numbers()) {
            return false;
        }
        if self.words.concat() == other.words.concat() {
            return true;
        }
        let known = other.telling_words();
        let is_long =
            known.iter().map(|word| word.chars().count()).sum::<usize>() >= WRONG_LETTER_CHARS;
        let mut words = self.telling_words();
        words.retain(|word| known.contains(word) || !other.has_filler_like(word));
        let is_known = |word: &&str| {
            known
                .iter()
                .any(|own| is_alike(word, own) || (is_long && has_wrong_letter(word, own)))
        };
        2 * words.len() >= known.len() && words.iter().all(is_known)
    }

    fn has_filler_like(&self, word: &str) -> bool {
        let mut fillers = self
            .words
            .iter()
            .filter(|own| own.len() >= SWAP_CHARS && FILLERS.contains(&own.as_str()));
        fillers.any(|filler| strsim::osa_distance(word, filler) == 1)
    }

    /// A letter or two say nothing of what a note is about.
    fn is_too_short(&self) -> bool {
        self.words.iter().map(String::len).sum::<usize>() < SHORTEST_BYTES
    }

    fn numbers(&self) -> impl Iterator<Item = &str> {
        self.words
            .iter()
            .filter(|word| is_number(word))
            .map(|number| number.trim_start_matches('0'))
    }

    /// The words that are neither fillers nor numbers. A last `a`, as in `Plan A`, is no filler.
    fn telling_words(&self) -> Vec<&str> {
        let is_filler =
            |position: usize, word: &str| FILLERS.contains(&word) && (word != "a" || position == 0);
        let words = self.words.iter().map(String::as_str).enumerate();
        let telling: Vec<&str> = words
            .filter(|(position, word)| !is_filler(*position, word) && !is_number(word))
            .map(|(_, word)| word)
            .collect();
        if telling.is_empty() {
            self.words.iter().map(String::as_str).collect()
        } else {
            telling
        }
    }
}

fn is_alike(a: &str, b: &str) -> bool {
    let is_plural = |one: &str, many: &str| {
        let changes_y = one
            .strip_suffix('y')
            .is_some_and(|stem| many.strip_suffix("ies") == Some(stem));
        one.len() >= PLURAL_CHARS
            && (changes_y || matches!(many.strip_prefix(one), Some("s" | "es")))
    };
    a == b || is_plural(a, b) || is_plural(b, a) || is_slip(a, b)
}

/// A letter is dropped, added, doubled or swapped with the next.
fn is_slip(a: &str, b: &str) -> bool {
    let shortest = a.chars().count().min(b.chars().count());
    if shortest < SWAP_CHARS || strsim::osa_distance(a, b) != 1 {
        return false;
    }
    match strsim::hamming(a, b) {
        Ok(other_letters) => other_letters == 2,
        Err(_) => shortest >= SLIP_CHARS || without_doubles(a) == without_doubles(b),
    }
}

fn without_doubles(word: &str) -> Vec<char> {
    let mut letters: Vec<char> = word.chars().collect();
    letters.dedup();
    letters
}

/// Another first letter makes another word, as in `Wealth` and `Health`.
fn has_wrong_letter(a: &str, b: &str) -> bool {
    a.chars().count() >= SLIP_CHARS
        && a.chars().next() == b.chars().next()
        && strsim::hamming(a, b) == Ok(1)
}

fn is_number(word: &str) -> bool {
    word.starts_with(char::is_numeric)
}

fn is_accent(character: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&character)
}

/// Chinese and Japanese put no spaces between words.
fn is_ideograph(character: char) -> bool {
    ('\u{3400}'..='\u{9fff}').contains(&character)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The new name comes first.
    fn are_near(pair: &str) -> bool {
        let (new, existing) = pair.split_once('|').unwrap();
        NoteName::new(new).is_near(&NoteName::new(existing))
    }

    #[test]
    fn names_that_a_person_would_take_for_one_are_near() {
        for pair in [
            "shopping|Shopping list",
            "my shopping list|🛒 Shopping",
            "shoping|ShoppingList",
            "todo|To-do",
            "Shopping list|Shopping",
            "Shopping lst|Shopping list",
            "Helth|Health",
            "Workk|Work",
            "Wrok|Work",
            "Grocaries|Groceries",
            "购物清单|购物",
            "grocery|Groceries",
            "cafe ideas|Ideas (Café)",
            "Trip 2031|Japan trip 2031",
            "购物|购物清单",
        ] {
            assert!(are_near(pair), "{pair}");
        }
    }

    #[test]
    fn names_that_differ_in_a_number_or_a_word_are_not() {
        for pair in [
            "2031-02-03|2031-02-04",
            "Meeting 1|Meeting 2",
            "Shopping|Shopping 2",
            "Plan A|Plan B",
            "Call Tim|Call Tom",
            "Reading list|Shopping list",
            "Ideas|Ideas for the garden shed roof",
            "a|b",
            "Project Beta|Projects",
            "Tuesday meeting|Meeting notes",
            "Python decorators|Python",
            "Wealth|Health",
            "Wealth plan|Health plan",
            "Waiting|Writing",
            "Maria|Mario",
            "🛒|🏠",
        ] {
            assert!(!are_near(pair), "{pair}");
        }
    }
}
