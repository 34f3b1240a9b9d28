//! How well what a person says fits the name of a note, a folder, a heading or a property.

use itertools::Itertools;

use super::{are_the_same, in_digits, is_number, is_within, without, words};

const ARTICLES: [&str; 4] = ["the", "my", "our", "your"];
/// Words that join the parts of a name, or say what kind of thing has it.
const FILLERS: [&str; 19] = [
    "an", "s", "of", "to", "for", "in", "on", "and", "about", "under", "called", "named", "list",
    "note", "file", "page", "folder", "section", "property",
];
/// In a shorter word, a doubled letter often makes another word, as in "desert" and "dessert".
const UNDOUBLED_LETTERS: usize = 7;

/// The best last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameFit {
    /// Fewer than half of the name's words.
    Hint,
    /// At least half of the name's words: "Lisbon" for "Lisbon trip".
    Part,
    /// The name, and words of its folders: "the pancake recipe" for "Recipes/Pancakes".
    WithFolder,
    /// The name, apart from fillers and plurals: "my shopping list" for "Shopping".
    Reworded,
    /// The name, apart from articles, letter case, accents, spacing and punctuation.
    Same,
}

#[derive(Debug, Clone, Default)]
pub struct Name {
    /// All words but a leading article.
    words: Vec<String>,
    /// The singulars of the words that are no fillers.
    telling: Vec<String>,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let mut words = words(text);
        // A last "a", as in "Plan A", is no article.
        let starts_with_article = words
            .first()
            .is_some_and(|first| first == "a" || ARTICLES.contains(&first.as_str()));
        if starts_with_article && words.len() > 1 {
            words.remove(0);
        }
        let mut singulars = words.iter().map(|word| usual_form(word)).collect_vec();
        if let Some(at) = singulars.windows(2).position(|pair| pair == ["to", "do"]) {
            singulars.splice(at..at + 2, ["task".to_owned()]);
        }
        let telling = without(&without(&singulars, &FILLERS), &ARTICLES);
        Self { words, telling }
    }

    /// Whether it has no word but fillers, as "the list" has.
    pub fn says_nothing(&self) -> bool {
        self.telling.is_empty()
    }

    /// `word` is folded.
    pub fn has(&self, word: &str) -> bool {
        let word = usual_form(word);
        self.words.iter().any(|own| usual_form(own) == word) || self.telling.contains(&word)
    }

    /// Whether each of its telling words is one of `words`, which are folded and singular.
    pub fn has_only(&self, words: &[&str]) -> bool {
        let mut telling = self.telling.iter();
        !self.says_nothing() && telling.all(|word| words.contains(&word.as_str()))
    }

    /// How well these spoken words fit `name`.
    pub fn fit(&self, name: &Self) -> Option<NameFit> {
        self.fit_in(name, Self::default)
    }

    /// The same for a note, whose `folders` may be said too.
    pub fn fit_in(&self, name: &Self, folders: impl FnOnce() -> Self) -> Option<NameFit> {
        let is_spelled_alike = self.words.concat() == name.words.concat();
        if is_spelled_alike && !self.words.is_empty() && self.numbers().eq(name.numbers()) {
            return Some(NameFit::Same);
        }
        let more = without(&self.telling, &name.telling);
        let shared = without(&self.telling, &more);
        if shared.is_empty() || !is_within(&shared, &name.telling) {
            return None;
        }
        if !more.is_empty() && !is_within(&more, &folders().telling) {
            return None;
        }
        // "Reading notes" is not the reading list.
        if self.has("list") && !name.has("list") && name.has("note") {
            return Some(NameFit::Hint);
        }
        if are_the_same(&shared, &name.telling) {
            return Some(if more.is_empty() {
                NameFit::Reworded
            } else {
                NameFit::WithFolder
            });
        }
        let word_count = |words: &[String]| words.iter().filter(|word| !is_number(word)).count();
        if word_count(&shared) > 0 && 2 * word_count(&shared) >= word_count(&name.telling) {
            Some(NameFit::Part)
        } else {
            Some(NameFit::Hint)
        }
    }

    /// What these spoken words say besides the whole of `name`, as "packing" in "the packing list
    /// for Lisbon".
    pub fn besides(&self, name: &Self) -> Option<Self> {
        let more = without(&self.telling, &name.telling);
        if name.says_nothing() || more.is_empty() || !is_within(&name.telling, &self.telling) {
            return None;
        }
        Some(Self {
            words: more.clone(),
            telling: more,
        })
    }

    fn numbers(&self) -> impl Iterator<Item = &String> {
        self.words.iter().filter(|word| is_number(word))
    }
}

/// One form for a word's singular, its plural, and its spellings with a letter doubled or not.
fn usual_form(word: &str) -> String {
    if is_number(word) {
        return word.to_owned();
    }
    if let Some(number) = in_digits(word) {
        return number;
    }
    let singular = singular(word);
    if singular == "todo" {
        return "task".to_owned();
    }
    let undoubled: String = singular.chars().dedup().collect();
    if undoubled.chars().count() >= UNDOUBLED_LETTERS {
        undoubled
    } else {
        singular
    }
}

fn singular(word: &str) -> String {
    if word.len() <= 3 || word.ends_with("ss") || word == "news" {
        return word.to_owned();
    }
    let ends_in_ie = ["movies", "cookies", "smoothies", "brownies"].contains(&word);
    if let Some(stem) = word
        .strip_suffix("ies")
        .filter(|stem| stem.len() > 1 && !ends_in_ie)
    {
        return format!("{stem}y");
    }
    let adds_es = ["ches", "shes", "sses", "xes", "toes"];
    if adds_es.iter().any(|ending| word.ends_with(ending)) {
        return word.strip_suffix("es").unwrap_or(word).to_owned();
    }
    word.strip_suffix('s').unwrap_or(word).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(said: &str, path: &str) -> Option<NameFit> {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        Name::new(said).fit_in(&Name::new(name), || Name::new(folders))
    }

    #[test]
    fn names_fit_as_people_say_them() {
        for (said, path, wanted) in [
            ("my shopping list", "🛒 ShoppingList", NameFit::Same),
            ("cafe", "Cafe\u{301}", NameFit::Same),
            ("my shoping list", "Shopping", NameFit::Reworded),
            ("the to-do list", "Tasks", NameFit::Reworded),
            ("grocery list", "Groceries", NameFit::Reworded),
            ("Anna's birthday", "Birthday of Anna", NameFit::Reworded),
            ("pancake recipe", "Recipes/Pancakes", NameFit::WithFolder),
            ("Lisbon", "Lisbon trip 2031", NameFit::Part),
            ("garden", "Garden party guests", NameFit::Hint),
            ("reading list", "Reading notes", NameFit::Hint),
        ] {
            assert_eq!(fit(said, path), Some(wanted), "{said}");
        }
    }

    #[test]
    fn another_word_or_number_makes_another_name() {
        for (said, path) in [
            ("2031-02-03", "2031-03-02"),
            ("Meeting 1", "Meeting 2"),
            ("Plan A", "Plan B"),
            ("diary", "Dairy"),
            ("desert", "Dessert"),
            ("Maria", "Mary"),
            ("C++", "C"),
            ("recipes", "Recipes/Dal"),
            ("the list", "Shopping list"),
            ("🛒", "🏠"),
        ] {
            assert_eq!(fit(said, path), None, "{said}");
        }
    }
}
