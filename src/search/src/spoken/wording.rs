//! How well what a person says fits a task, a list item or a remembered fact.

use itertools::Itertools;
use rust_stemmers::{Algorithm, Stemmer};

use super::{are_the_same, in_digits, is_number, is_within, without, words};
use crate::recall::base_form;

const FILLERS: &str = "a an the my our your his her their some i we you he she it me user s ve m d \
    ll am is are was were be been have has had do does did that this to of for with from at about \
    and on off in out up down just now already please";
/// The fillers in each pair say opposite things.
const OPPOSITES: [[&str; 2]; 3] = [["on", "off"], ["in", "out"], ["up", "down"]];
/// An item with one of these words is another job without it: "Don't sell the car".
const TURNING_WORDS: [&str; 9] = [
    "not", "don", "dont", "never", "no", "whether", "if", "ask", "remind",
];
/// The stems of words that speak of an item, and need not be in it.
const ABOUT_AN_ITEM: [&str; 12] = [
    "done", "finish", "complet", "mark", "tick", "cross", "as", "task", "item", "fact", "list",
    "note",
];
/// A list says "bread" where a person says "bought the bread" or "picked up the bread".
const BUY: &str = "buy";
const WAYS_TO_BUY: [&str; 4] = ["get", "purchas", "pick", "fetch"];
const SHOPPING: [&str; 2] = ["shop", "groceri"];

/// The best last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WordingFit {
    /// Some of the item's words.
    Part,
    /// All of them in some form, and words that say where the item is or that it is done.
    Reworded,
    /// All of them in some form, and no others.
    Whole,
    /// Its very words.
    Same,
}

#[derive(Debug, Default)]
pub struct Wording {
    words: Vec<String>,
    /// The stems of the words that are no fillers.
    stems: Vec<String>,
}

impl Wording {
    pub fn new(text: &str) -> Self {
        let words = words(text);
        let stemmer = Stemmer::create(Algorithm::English);
        let mut stems = Vec::new();
        for word in words.iter().filter(|word| !is_filler(word)) {
            let stem = stemmer.stem(base_form(word));
            if WAYS_TO_BUY.contains(&&*stem) {
                stems.push(BUY.to_owned());
            } else {
                stems.push(in_digits(word).unwrap_or(stem.into_owned()));
            }
        }
        Self { words, stems }
    }

    /// How well these spoken words fit `item`. `place` is the name of the item's note.
    pub fn fit(&self, item: &Self, place: &Self) -> Option<WordingFit> {
        if self.words == item.words && !self.words.is_empty() {
            return Some(WordingFit::Same);
        }
        let more = without(&self.stems, &item.stems);
        let shared = without(&self.stems, &more);
        if without(&shared, &[BUY]).is_empty()
            || !is_within(&shared, &item.stems)
            || self.contradicts(item)
        {
            return None;
        }
        let is_whole = are_the_same(&shared, &item.stems);
        let is_shopping = SHOPPING.iter().any(|stem| place.has_stem(stem));
        let mut unexplained = without(&without(&more, &ABOUT_AN_ITEM), &place.stems);
        // "Bought the bread" is not "Bake bread", but on a shopping list it is "rye bread".
        if is_whole || is_shopping {
            unexplained = without(&unexplained, &[BUY]);
        }
        if !unexplained.is_empty() {
            None
        } else if !is_whole {
            Some(WordingFit::Part)
        } else if more.is_empty() {
            Some(WordingFit::Whole)
        } else {
            Some(WordingFit::Reworded)
        }
    }

    /// How many of its telling words `other` has too.
    pub fn words_shared_with(&self, other: &Self) -> usize {
        let stems = self.stems.iter().unique();
        stems.filter(|stem| other.has_stem(stem)).count()
    }

    /// The starts of its telling words, which all of their regular forms have.
    pub fn word_starts(&self) -> Vec<String> {
        let mut starts = without(&without(&self.stems, &ABOUT_AN_ITEM), &[BUY]);
        for start in &mut starts {
            // The stem of "berry" is "berri", and that of "baking" is "bake".
            if start.len() > 3 && start.ends_with(['i', 'e']) {
                start.pop();
            }
        }
        starts
    }

    pub fn has_number(&self) -> bool {
        self.words.iter().any(|word| is_number(word))
    }

    fn has_stem(&self, stem: &str) -> bool {
        self.stems.iter().any(|own| own == stem)
    }

    fn contradicts(&self, item: &Self) -> bool {
        let says = |wording: &Self, word: &str, opposite: &str| {
            wording.has_word(word) && !wording.has_word(opposite)
        };
        let says_the_opposite = OPPOSITES.iter().any(|[one, other]| {
            (says(self, one, other) && says(item, other, one))
                || (says(self, other, one) && says(item, one, other))
        });
        let mut turning_words = TURNING_WORDS.iter();
        let drops_a_turn = turning_words.any(|word| item.has_word(word) && !self.has_word(word));
        let origin = self.word_after("from");
        let is_reversed = origin.is_some() && origin == item.word_after("to");
        says_the_opposite || drops_a_turn || is_reversed
    }

    /// In any regular form.
    fn has_word(&self, wanted: &str) -> bool {
        self.has_stem(wanted) || self.words.iter().any(|own| own == wanted)
    }

    /// The first word after `preposition` that is no filler.
    fn word_after(&self, preposition: &str) -> Option<&String> {
        let mut rest = self.words.iter().skip_while(|word| *word != preposition);
        rest.find(|word| !is_filler(word))
    }
}

fn is_filler(word: &str) -> bool {
    FILLERS.split(' ').any(|filler| filler == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(said: &str, item: &str, place: &str) -> Option<WordingFit> {
        Wording::new(said).fit(&Wording::new(item), &Wording::new(place))
    }

    #[test]
    fn items_fit_in_any_tense() {
        use WordingFit::{Part, Reworded, Same, Whole};
        for (said, item, place, wanted) in [
            ("pay the bill.", "Pay the bill", "", Same),
            ("I've paid the bill", "Pay bill", "", Whole),
            ("picked up stamps", "Buy stamps", "", Whole),
            ("I am allergic to nuts", "Is allergic to nuts", "", Whole),
            ("bought the bread", "bread", "", Reworded),
            ("bread on my shopping list", "bread", "Shopping", Reworded),
            ("bought the bread", "rye bread", "Shopping", Part),
            ("bread", "Buy bread", "", Part),
            ("asked Tom", "Ask Tom about it", "", Whole),
            ("the passport is done", "Renew the passport", "", Part),
        ] {
            assert_eq!(fit(said, item, place), Some(wanted), "{said}");
        }
    }

    #[test]
    fn another_word_makes_another_item() {
        for (said, item) in [
            ("bought the bread", "Bake bread"),
            ("called the dentist", "Pay the dentist"),
            ("oat milk", "milk"),
            ("turned off the heating", "Turn on the heating"),
            ("chapter 3", "Read chapter 4"),
            ("bought it", "Buy stamps"),
            ("tea", "team meeting"),
            ("sold the car", "Don't sell the car"),
            ("cancel gym", "Do not cancel gym"),
            ("booked the hotel", "Ask Tom whether to book the hotel"),
            ("moved it from Rome to Oslo", "Move it from Oslo to Rome"),
        ] {
            assert_eq!(fit(said, item, "Tasks"), None, "{said}");
        }
    }
}
