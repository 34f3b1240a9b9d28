//! A needle, and text prepared to be searched for it.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::logic::Logic;
use super::regex::BoundedRegex;
use crate::text::{Form, fold, is_composed};

#[derive(Debug, Clone)]
pub enum Pattern {
    Text {
        /// As it was asked for.
        source: String,
        /// The same, in `form`.
        needle: String,
        form: Form,
    },
    Regex(BoundedRegex),
}

/// Converts its text when a pattern first needs that form.
pub struct Haystack<'a> {
    pub source: &'a str,
    forms: [OnceCell<Cow<'a, str>>; Form::ALL.len()],
}

impl<'a> Haystack<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            forms: Default::default(),
        }
    }

    pub fn get(&self, form: Form) -> &str {
        self.forms[form as usize].get_or_init(|| match form {
            Form::Composed if is_composed(self.source) => self.source.into(),
            Form::Cased if self.source.is_ascii() => self.source.into(),
            _ => form.of(self.source).into(),
        })
    }
}

impl Pattern {
    pub fn text(source: &str, form: Form) -> Self {
        Self::Text {
            source: source.to_owned(),
            needle: form.of(source),
            form,
        }
    }

    pub fn form(&self) -> Form {
        match self {
            Self::Text { form, .. } => *form,
            Self::Regex(_) => Form::Composed,
        }
    }

    /// Substrings that the folded text holds wherever this matches.
    pub fn required(&self) -> Logic<String> {
        match self {
            Self::Text { source, .. } => Logic::Is(fold(source)),
            Self::Regex(regex) => regex.required.clone(),
        }
    }

    pub fn is_in(&self, haystack: &Haystack<'_>) -> bool {
        let text = haystack.get(self.form());
        match self {
            Self::Text { needle, .. } => {
                memchr::memmem::find(text.as_bytes(), needle.as_bytes()).is_some()
            }
            Self::Regex(regex) => regex.is_match(text),
        }
    }

    /// Text must be all of the haystack. A regex has its own anchors for that.
    pub fn equals(&self, haystack: &Haystack<'_>) -> bool {
        match self {
            Self::Text { needle, form, .. } => haystack.get(*form) == needle,
            Self::Regex(_) => self.is_in(haystack),
        }
    }

    /// Where its first `most` occurrences start, in the haystack's converted text.
    pub(super) fn starts(&self, haystack: &Haystack<'_>, most: usize) -> Vec<usize> {
        let text = haystack.get(self.form());
        match self {
            Self::Text { needle, .. } => memchr::memmem::find_iter(text.as_bytes(), needle)
                .take(most)
                .collect(),
            Self::Regex(regex) => regex.find(text).into_iter().collect(),
        }
    }
}
