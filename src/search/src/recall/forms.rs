//! The terms that stand for a question's concepts. Every word of a note that is read is looked up
//! here.

use std::collections::HashMap;

use super::question::Likeness;

const FILTER_SLOTS: usize = 4_096;

pub struct Forms {
    concepts: HashMap<String, (usize, Likeness)>,
    /// Turns most other words away before they are hashed.
    filter: [bool; FILTER_SLOTS],
}

impl Forms {
    pub fn new() -> Self {
        Self {
            concepts: HashMap::new(),
            filter: [false; FILTER_SLOTS],
        }
    }

    /// A term belongs to the first concept that it is the same as, or else to the first that it is
    /// similar to.
    pub fn add(&mut self, term: String, concept: usize, likeness: Likeness) {
        self.filter[slot(&term)] = true;
        let known = self.concepts.entry(term).or_insert((concept, likeness));
        let (_, known_likeness) = *known;
        if likeness == Likeness::Same && known_likeness == Likeness::Similar {
            *known = (concept, likeness);
        }
    }

    pub fn get(&self, word: &str) -> Option<(usize, Likeness)> {
        if !self.filter[slot(word)] {
            return None;
        }
        self.concepts.get(word).copied()
    }
}

fn slot(word: &str) -> usize {
    let first = usize::from(word.bytes().next().unwrap_or(0));
    let last = usize::from(word.bytes().next_back().unwrap_or(0));
    (first * 977 + last * 31 + word.len()) % FILTER_SLOTS
}
