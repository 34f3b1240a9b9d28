//! The protocol's errors. An error is a kind, a fact and perhaps a hint, and is worded for whoever
//! reads it.

mod common;
mod fact;
mod hint;
mod hint_for_person;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

pub use self::fact::Fact;
pub use self::hint::Hint;
use crate::{VaultPath, text};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A message may quote its request, which can be megabytes long.
const MESSAGE_CHARS: usize = 6_000;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
pub enum ErrorKind {
    InvalidRequest,
    InvalidPath,
    Disabled,
    NotInitialized,
    NotFound,
    Exists,
    Conflict,
    NotEmpty,
    Forbidden,
    Denied,
    Pending,
    TooLarge,
    Busy,
    Io,
}

impl ErrorKind {
    /// `fact` is a sentence that says what is wrong. What to do about it goes in [`Error::hint`].
    pub fn because(self, fact: impl Display) -> Error {
        let text = text::shorten(&fact.to_string(), MESSAGE_CHARS).into_owned();
        self.of(Fact::Other { text })
    }

    pub fn of(self, fact: Fact) -> Error {
        let parts = Parts {
            places: Vec::new(),
            fact,
            hint: None,
            excerpts: Vec::new(),
            missing: None,
        };
        Error::from_parts(self, Box::new(parts))
    }
}

/// Whom a text is worded for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Addressee {
    Model,
    /// A person at a terminal.
    Person,
}

impl Hint {
    pub fn worded_for(&self, addressee: Addressee) -> String {
        match addressee {
            Addressee::Model => self.to_string(),
            Addressee::Person => self.for_person(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "TypedError", into = "TypedError")]
pub struct Error {
    pub kind: ErrorKind,
    /// The whole error in the words for a model. Show it, but match on the fact or the hint.
    pub message: String,
    parts: Box<Parts>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Parts {
    /// Where in a larger request the error arose. The outermost place comes first.
    places: Vec<String>,
    fact: Fact,
    hint: Option<Hint>,
    excerpts: Vec<Excerpt>,
    /// Only the daemon uses this, to look for near names.
    #[serde(skip)]
    missing: Option<VaultPath>,
}

/// Something from the vault, which only a caller that may read is to see.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
enum Excerpt {
    Sentence(String),
    /// The names, quoted and joined.
    NearNames(String),
}

/// An error as it crosses the bus to a client that asks for typed errors.
#[derive(Serialize, Deserialize)]
struct TypedError {
    kind: ErrorKind,
    #[serde(flatten)]
    parts: Box<Parts>,
}

impl Error {
    fn from_parts(kind: ErrorKind, parts: Box<Parts>) -> Self {
        Self {
            kind,
            message: parts.worded_for(Addressee::Model),
            parts,
        }
    }

    fn changed(mut self, change: impl FnOnce(&mut Parts)) -> Self {
        change(&mut self.parts);
        Self::from_parts(self.kind, self.parts)
    }

    /// Says what to do next, in place of any earlier hint.
    pub fn hint(self, hint: Hint) -> Self {
        self.changed(|parts| parts.hint = Some(hint))
    }

    pub fn without_hint(self) -> Self {
        self.changed(|parts| parts.hint = None)
    }

    /// The same failure under another name.
    pub fn with_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// Says where in a larger request, or during which step, the error arose.
    pub fn at(self, place: impl Display) -> Self {
        self.changed(|parts| parts.places.insert(0, place.to_string()))
    }

    /// Adds what only a caller that may read is to see, such as the headings that a note does have.
    pub fn with_excerpts(self, sentence: impl Display) -> Self {
        let sentence = text::shorten(&sentence.to_string(), MESSAGE_CHARS).into_owned();
        self.changed(|parts| parts.excerpts.push(Excerpt::Sentence(sentence)))
    }

    /// Offers files in place of the one that is missing. `names` are quoted and joined.
    pub fn with_near_names(self, names: String) -> Self {
        self.changed(|parts| parts.excerpts.push(Excerpt::NearNames(names)))
    }

    pub fn without_excerpts(self) -> Self {
        self.changed(|parts| {
            parts.excerpts.clear();
            parts.missing = None;
        })
    }

    /// Has the reply offer names that are near to `path`.
    pub fn about_missing(mut self, path: &VaultPath) -> Self {
        self.parts.missing = Some(path.clone());
        self
    }

    pub fn fact(&self) -> &Fact {
        &self.parts.fact
    }

    pub fn given_hint(&self) -> Option<&Hint> {
        self.parts.hint.as_ref()
    }

    /// The file that was looked for in vain.
    pub fn missing(&self) -> Option<&VaultPath> {
        self.parts.missing.as_ref()
    }

    pub fn has_excerpts(&self) -> bool {
        !self.parts.excerpts.is_empty()
    }

    /// The whole message, without the error's name.
    pub fn worded_for(&self, addressee: Addressee) -> String {
        self.parts.worded_for(addressee)
    }

    pub fn for_person(&self) -> String {
        self.worded_for(Addressee::Person)
    }

    /// What is wrong, for a person, with no advice. It suits a log or a client that has its own.
    pub fn without_advice(&self) -> String {
        let parts = &self.parts;
        parts.join(parts.fact.for_person(), None, Addressee::Person)
    }
}

impl Parts {
    fn worded_for(&self, addressee: Addressee) -> String {
        let fact = match addressee {
            Addressee::Model => self.fact.to_string(),
            Addressee::Person => self.fact.for_person(),
        };
        let hint = self.hint.as_ref().map(|hint| hint.worded_for(addressee));
        self.join(fact, hint, addressee)
    }

    fn join(&self, fact: String, hint: Option<String>, addressee: Addressee) -> String {
        let mut sentences = vec![fact];
        sentences.extend(hint);
        for excerpt in &self.excerpts {
            sentences.push(excerpt.worded_for(addressee));
        }
        let mut pieces = self.places.clone();
        pieces.push(sentences.join(" "));
        // A NUL in an error message would get the daemon thrown off the bus.
        text::printable_line(&text::shorten(&pieces.join(": "), MESSAGE_CHARS))
    }
}

impl Excerpt {
    fn worded_for(&self, addressee: Addressee) -> String {
        match (self, addressee) {
            (Self::Sentence(sentence), _) => sentence.clone(),
            (Self::NearNames(names), Addressee::Model) => format!("Near names: {names}."),
            (Self::NearNames(names), Addressee::Person) => crate::words::did_you_mean(names),
        }
    }
}

impl From<TypedError> for Error {
    fn from(typed: TypedError) -> Self {
        Self::from_parts(typed.kind, typed.parts)
    }
}

impl From<Error> for TypedError {
    fn from(error: Error) -> Self {
        Self {
            kind: error.kind,
            parts: error.parts,
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.message)
    }
}

impl std::error::Error for Error {}
