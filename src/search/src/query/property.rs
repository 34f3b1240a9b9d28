//! `[name]` and `[name:value]`.

use std::cmp::Ordering;

use serde_json::Value;

use super::comparable::Comparable;
use super::logic::Logic;
use super::pattern::{Haystack, Pattern};

#[derive(Debug)]
pub struct PropertyTest {
    /// One of these is the whole name.
    pub names: Vec<Pattern>,
    /// Without it, having the property is enough.
    pub value: Option<Logic<ValueTest>>,
}

#[derive(Debug)]
pub enum ValueTest {
    Holds(Pattern),
    Equals(Pattern),
    /// The value stands in one of these relations to the bound.
    Compares(&'static [Ordering], Comparable),
}

impl PropertyTest {
    pub fn is_about(&self, name: &str) -> bool {
        let name = Haystack::new(name);
        self.names.iter().any(|pattern| pattern.equals(&name))
    }

    /// Each item of a list is a value of its own.
    pub fn accepts(&self, value: &Value) -> bool {
        match (value, &self.value) {
            (_, None) => true,
            (Value::Array(items), _) => items.iter().any(|item| self.accepts(item)),
            (Value::Object(entries), _) => entries.values().any(|item| self.accepts(item)),
            // As in Obsidian, the word `null` finds a property without a value.
            (Value::Null, Some(logic)) => logic.holds(&mut is_the_word_null),
            (Value::String(text), Some(logic)) => text_passes(text, logic),
            (scalar, Some(logic)) => text_passes(&scalar.to_string(), logic),
        }
    }
}

fn is_the_word_null(test: &ValueTest) -> bool {
    matches!(test, ValueTest::Holds(Pattern::Text { needle, .. }) if needle == "null")
}

fn text_passes(text: &str, logic: &Logic<ValueTest>) -> bool {
    let haystack = Haystack::new(text);
    logic.holds(&mut |test| match test {
        ValueTest::Holds(pattern) => pattern.is_in(&haystack),
        ValueTest::Equals(pattern) => pattern.equals(&haystack),
        ValueTest::Compares(allowed, bound) => Comparable::of_text(text)
            .and_then(|own| own.against(bound))
            .is_some_and(|order| allowed.contains(&order)),
    })
}
