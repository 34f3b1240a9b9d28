//! The one task or list item that a person's words name.

use itertools::Itertools;
use notes::quote;
use protocol::{Error, ErrorKind, VaultPath};
use search::{Wording, WordingFit};

use super::speech::{full_name, one_of};

const NEAREST: usize = 3;

/// A task or a list item, and how the words fit it.
pub struct Candidate<T> {
    pub note: VaultPath,
    /// As it is spoken.
    pub text: String,
    pub heading: Option<String>,
    pub fit: Option<WordingFit>,
    shared_words: usize,
    pub item: T,
}

impl<T> Candidate<T> {
    /// The words may also name the note, and the heading above the item.
    pub fn new(
        said: &Wording,
        note: &VaultPath,
        heading: Option<String>,
        text: String,
        item: T,
    ) -> Self {
        let wording = Wording::new(&text);
        let shared_words = said.words_shared_with(&wording);
        let mut place = Wording::default();
        if shared_words > 0 {
            let heading = heading.as_deref().unwrap_or_default();
            place = Wording::new(&format!("{} {heading}", full_name(note)));
        }
        Self {
            note: note.clone(),
            text,
            heading,
            fit: said.fit(&wording, &place),
            shared_words,
            item,
        }
    }

    fn described(&self) -> String {
        let place = match &self.heading {
            Some(heading) if heading != self.note.stem() => format!(" under {heading}"),
            _ => String::new(),
        };
        format!("{}{place} in {}", quote(&self.text), full_name(&self.note))
    }
}

/// Those that fit best. Empty if none fits.
pub fn best<T>(candidates: &[Candidate<T>]) -> Vec<&Candidate<T>> {
    let fitting = candidates.iter().filter(|it| it.fit.is_some());
    fitting.max_set_by_key(|it| it.fit)
}

/// `things` is like "tasks".
pub fn several_fit<T>(said: &str, things: &str, fitting: &[&Candidate<T>]) -> Error {
    let choices = fitting.iter().map(|it| it.described()).collect();
    Error::invalid(format!("several {things} fit {}.", quote(said)))
        .with_excerpts(format!("Which one: {}?", one_of(choices)))
}

/// Offers those of `others` that have most words in common with what was said.
pub fn none_fits<'a, T: 'a>(fact: String, others: impl Iterator<Item = &'a Candidate<T>>) -> Error {
    let error = ErrorKind::NotFound.because(fact);
    let alike = others.filter(|it| it.shared_words > 0);
    let near = alike.max_set_by_key(|it| it.shared_words);
    if near.is_empty() {
        return error;
    }
    let choices = near.iter().take(NEAREST).map(|it| it.described()).collect();
    error.with_excerpts(format!("Did you mean {}?", one_of(choices)))
}
