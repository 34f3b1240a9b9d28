//! The arithmetic of ranking by words: BM25, for a whole note and for the words near one spot.

use super::question::Likeness;

/// How soon repeats stop counting, and how much a note's length matters.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;
/// A long log must still reach the shortlist, so length counts only up to this many times the mean.
const LONGEST: f32 = 4.0;
/// A note past this size has more chances of a good spot, so its score falls by this power of the
/// excess.
const LONG_NOTE_BYTES: f32 = 8_192.0;
const EXCESS_EFFECT: f32 = 0.05;
/// A word that only starts alike counts this much.
const SIMILAR: f32 = 0.3;
/// About a sentence.
const SENTENCE_BYTES: f32 = 150.0;
/// In a small vault even a word that most notes hold tells which passage is meant.
const LEAST_RARITY: f32 = 0.5;

/// The whole note's share of a score. The rest is its best passage's.
pub const NOTE_SHARE: f32 = 0.2;
/// Two words that stand together as they do in the question add this much of the commoner one.
pub const PHRASE: f32 = 0.5;
/// The words of a date, once notes of that date are found.
pub const DATE_WORD: f32 = 0.2;

/// How often a concept occurs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Count {
    same: f32,
    similar: f32,
}

impl Count {
    pub fn add(&mut self, likeness: Likeness, times: f32) {
        match likeness {
            Likeness::Same => self.same += times,
            Likeness::Similar => self.similar += times,
        }
    }

    pub fn value(self) -> f32 {
        self.same + self.similar * SIMILAR
    }

    /// 1 for one occurrence in a text of the mean `length`, which is 1.
    pub fn saturated(self, length: f32) -> f32 {
        let count = self.value();
        let length = 1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length.min(LONGEST);
        count * (SATURATION + 1.0) / (count + SATURATION * length)
    }
}

/// The size of the visible vault.
#[derive(Debug, Clone, Copy)]
pub struct Totals {
    pub notes: usize,
    pub bytes: u64,
}

impl Totals {
    /// How telling a word is: the mean of its rarity among notes and among sentences.
    pub fn rarity(self, holders: f32, occurrences: f32) -> f32 {
        let among_sentences =
            inverse_frequency(occurrences, self.bytes as f32 / SENTENCE_BYTES) / 2.0;
        (inverse_frequency(holders, self.notes as f32) + among_sentences) / 2.0 + LEAST_RARITY
    }

    pub fn rarity_of_period(self, notes_in_it: f32) -> f32 {
        inverse_frequency(notes_in_it, self.notes as f32) + LEAST_RARITY
    }

    pub fn length(self, bytes: u64) -> f32 {
        bytes as f32 * self.notes as f32 / self.bytes.max(1) as f32
    }
}

/// What is left of a note's score.
pub fn discount(bytes: u64) -> f32 {
    (bytes as f32 / LONG_NOTE_BYTES)
        .max(1.0)
        .powf(-EXCESS_EFFECT)
}

fn inverse_frequency(some: f32, all: f32) -> f32 {
    (1.0 + ((all - some).max(0.0) + 0.5) / (some + 0.5)).ln()
}
