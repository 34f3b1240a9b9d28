//! A parsed query.

use protocol::VaultPath;

use super::logic::Logic;
use super::pattern::{Haystack, Pattern};
use super::property::PropertyTest;
use super::units::Unit;
use crate::text::fold;

#[derive(Debug)]
pub struct Query {
    pub logic: Logic<Test>,
    pub has_regex: bool,
}

#[derive(Debug)]
pub enum Test {
    /// In the note's text, or in its name without the extension.
    Text(Pattern),
    Content(Pattern),
    Path(Pattern),
    File(Pattern),
    /// Folded, without `#`.
    Tag(String),
    Property(PropertyTest),
    /// All of it holds in one line, block, section or task.
    Within(Unit, Box<Logic<Test>>),
}

impl Query {
    /// Each test, also those inside [`Test::Within`], and whether it is negated.
    pub fn tests(&self) -> Vec<(&Test, bool)> {
        let mut all = self.logic.tests();
        let mut next = 0;
        while let Some(&(test, negated)) = all.get(next) {
            if let Test::Within(_, inner) = test {
                for (inner_test, is_negated_inside) in inner.tests() {
                    all.push((inner_test, negated != is_negated_inside));
                }
            }
            next += 1;
        }
        all
    }

    /// What a match's text is asked to hold.
    pub fn wanted_patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.tests()
            .into_iter()
            .filter(|(_, negated)| !negated)
            .filter_map(|(test, _)| test.text_pattern())
    }

    /// The names of properties that the query spells out, and doesn't give as a regex.
    pub fn property_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for (test, _) in self.tests() {
            let Test::Property(property) = test else {
                continue;
            };
            for name in &property.names {
                if let Pattern::Text { source, .. } = name
                    && !names.contains(&source.as_str())
                {
                    names.push(source.as_str());
                }
            }
        }
        names
    }

    /// The alternatives that ask for a name or path and nothing else. They find files of any kind.
    pub fn by_path_alone(&self) -> Vec<&Logic<Test>> {
        let mut alternatives = self.logic.alternatives();
        alternatives.retain(|logic| {
            let tests = logic.tests();
            let is_about_path = tests
                .iter()
                .all(|(test, _)| matches!(test, Test::Path(_) | Test::File(_)));
            let asks_for_something = tests.iter().any(|(_, negated)| !negated);
            is_about_path && asks_for_something
        });
        alternatives
    }
}

impl Test {
    pub fn text_pattern(&self) -> Option<&Pattern> {
        if let Self::Text(pattern) | Self::Content(pattern) = self {
            Some(pattern)
        } else {
            None
        }
    }

    /// Whether the path alone is enough to pass.
    pub fn passes_by_path(&self, path: &VaultPath) -> bool {
        match self {
            Self::Text(pattern) => pattern.is_in(&Haystack::new(searched_name(path))),
            Self::Path(pattern) => pattern.is_in(&Haystack::new(path.as_str())),
            Self::File(pattern) => pattern.is_in(&Haystack::new(path.name())),
            _ => false,
        }
    }
}

/// A note's name without `.md`, and any other file's whole name.
pub fn searched_name(path: &VaultPath) -> &str {
    match path.name().rsplit_once('.') {
        Some((stem, _)) if path.is_markdown() => stem,
        _ => path.name(),
    }
}

/// Whether `tag` is the folded tag `wanted`, or nested under it.
pub fn tag_is_within(tag: &str, wanted: &str) -> bool {
    fold(tag)
        .strip_prefix(wanted)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
