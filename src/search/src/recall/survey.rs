//! The first step: what the postings tell of every visible note.
//!
//! Counts are whole numbers and sums are exact, so the order in which a corpus gives them changes
//! nothing.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::corpus::{Corpus, Note, NoteId};
use super::dates::{MENTIONED_DATE, OWN_DATE, When, Written};
use super::forms::Forms;
use super::question::{Concept, Likeness, Question};
use super::weights::{Count, DATE_WORD, Totals};

/// Passages are judged by this many of a long question's words, the rarest.
const MOST_CONCEPTS: usize = 48;
/// When a file was last changed is a weak sign of when its text is from.
const MODIFIED_FIT: f32 = 0.5;

/// What is known of one note.
#[derive(Debug, Clone, Copy, Default)]
pub struct NoteScore {
    /// BM25 of the whole note.
    pub words: f32,
    /// How well the day that it is from fits the question, and the best date that it mentions.
    pub own_fit: f32,
    pub mention_fit: f32,
    /// Beside the mean. `None` for an id that stands for no visible note.
    length: Option<f32>,
}

pub struct Survey {
    /// By [`NoteId`].
    note_scores: Vec<NoteScore>,
    /// The weights of the concepts that passages are judged by, in the order asked.
    pub weights: Vec<f32>,
    /// Each term that stands for one of them, with its place in `weights`.
    pub forms: Forms,
    date_weight: f32,
    /// The score of a passage that holds each of the question's words once.
    full_score: f32,
}

/// A concept's weight, and its terms in visible notes.
type Found = (f32, Vec<(String, Likeness)>);

impl Survey {
    pub fn of(corpus: &dyn Corpus, notes: &[Note<'_>], question: &Question<'_>) -> Self {
        let totals = Totals {
            notes: notes.len(),
            bytes: notes.iter().map(|note| note.bytes).sum(),
        };
        let ids = notes
            .iter()
            .map(|note| note.id as usize + 1)
            .max()
            .unwrap_or(0);
        let mut note_scores = vec![NoteScore::default(); ids];
        notes.iter().for_each(|note| {
            note_scores[note.id as usize].length = Some(totals.length(note.bytes))
        });
        let mut survey = Self {
            note_scores,
            weights: Vec::new(),
            forms: Forms::new(),
            date_weight: 0.0,
            full_score: 0.0,
        };
        if question.when.matters() {
            survey.weigh_dates(corpus, notes, &question.when, totals);
        }
        let mut counts = vec![Count::default(); ids];
        let found = question
            .concepts
            .iter()
            .map(|concept| survey.weigh(corpus, concept, totals, &mut counts));
        let found: Vec<_> = found.collect();
        survey.full_score =
            found.iter().map(|(weight, _)| weight).sum::<f32>() + survey.date_weight;
        survey.keep_rarest(found);
        survey
    }

    pub fn note_score(&self, note: &Note<'_>) -> NoteScore {
        self.note_scores
            .get(note.id as usize)
            .copied()
            .unwrap_or_default()
    }

    /// A date both multiplies the words' score and counts as a word itself. About 1 is a full
    /// match.
    pub fn score(&self, words: f32, fit: f32) -> f32 {
        (words * (1.0 + fit) + self.date_weight * fit) / self.full_score.max(f32::MIN_POSITIVE)
    }

    /// The score of a note that hasn't been read. 0 for one that doesn't match at all.
    pub fn estimate(&self, note: &Note<'_>) -> f32 {
        let note_score = self.note_score(note);
        self.score(
            note_score.words,
            note_score.own_fit.max(note_score.mention_fit),
        )
    }

    /// `counts` is all zeros before and after.
    fn weigh(
        &mut self,
        corpus: &dyn Corpus,
        concept: &Concept,
        totals: Totals,
        counts: &mut [Count],
    ) -> Found {
        let mut tally = Tally {
            note_scores: &self.note_scores,
            counts,
            holders: Vec::new(),
            forms: Vec::new(),
        };
        concept
            .prefixes()
            .iter()
            .for_each(|prefix| tally.take(corpus, prefix, |term| concept.likeness(term)));
        let is_known = tally
            .forms
            .iter()
            .any(|(_, likeness)| *likeness == Likeness::Same);
        if let Some(prefix) = concept.respelling_prefix().filter(|_| !is_known) {
            tally.take(corpus, prefix, |term| {
                concept.is_misspelling_of(term).then_some(Likeness::Same)
            });
        }
        let Tally { holders, forms, .. } = tally;
        let values = || holders.iter().map(|&id| f64::from(counts[id].value()));
        let rarity = totals.rarity(
            values().map(|value| value.min(1.0)).sum::<f64>() as f32,
            values().sum::<f64>() as f32,
        );
        let weight = rarity
            * concept.weight
            * if concept.is_date && self.date_weight > 0.0 {
                DATE_WORD
            } else {
                1.0
            };
        for id in holders {
            let note_score = &mut self.note_scores[id];
            note_score.words += weight
                * std::mem::take(&mut counts[id]).saturated(note_score.length.unwrap_or(1.0));
        }
        (weight, forms)
    }

    fn keep_rarest(&mut self, mut found: Vec<Found>) {
        found.retain(|(_, forms)| !forms.is_empty());
        let mut weights: Vec<_> = found.iter().map(|(weight, _)| *weight).collect();
        weights.sort_by(|a, b| b.total_cmp(a));
        let least = weights.get(MOST_CONCEPTS - 1).copied().unwrap_or(0.0);
        for (weight, forms) in found
            .into_iter()
            .filter(|(weight, _)| *weight >= least)
            .take(MOST_CONCEPTS)
        {
            forms
                .into_iter()
                .for_each(|(term, likeness)| self.forms.add(term, self.weights.len(), likeness));
            self.weights.push(weight);
        }
    }

    fn weigh_dates(
        &mut self,
        corpus: &dyn Corpus,
        notes: &[Note<'_>],
        when: &When,
        totals: Totals,
    ) {
        let date = |term: &str| term.get(1..).and_then(Written::from_digits);
        let mut is_dated = vec![false; self.note_scores.len()];
        corpus.postings(OWN_DATE, &mut |_| true, &mut |term, id, _| {
            if let Some((note_score, date)) = self.note_scores.get_mut(id as usize).zip(date(term))
            {
                (note_score.own_fit, is_dated[id as usize]) =
                    (note_score.own_fit.max(when.fit(date)), true);
            }
        });
        let fit = |term: &str| date(term).map_or(0.0, |date| when.fit_of_mention(date));
        corpus.postings(
            MENTIONED_DATE,
            &mut |term| fit(term) > 0.0,
            &mut |term, id, _| {
                if let Some(note_score) = self.note_scores.get_mut(id as usize) {
                    note_score.mention_fit = note_score.mention_fit.max(fit(term));
                }
            },
        );
        let zone = TimeZone::system();
        let mut fit_of_day = HashMap::new();
        let mut fitting = 0.0;
        for note in notes {
            let note_score = &mut self.note_scores[note.id as usize];
            if !is_dated[note.id as usize]
                && let Ok(modified) = Timestamp::try_from(note.modified)
            {
                let day = zone.to_datetime(modified).date();
                let written = Written {
                    year: day.year(),
                    month: day.month(),
                    day: day.day(),
                };
                note_score.own_fit = *fit_of_day
                    .entry(day)
                    .or_insert_with(|| when.fit_of_mention(written) * MODIFIED_FIT);
            }
            fitting += f64::from(note_score.own_fit.max(note_score.mention_fit));
        }
        if fitting > 0.0 && when.is_named() {
            self.date_weight = totals.rarity_of_period(fitting as f32);
        }
    }
}

/// One concept's occurrences in the visible notes.
struct Tally<'a> {
    note_scores: &'a [NoteScore],
    counts: &'a mut [Count],
    holders: Vec<usize>,
    forms: Vec<(String, Likeness)>,
}

impl Tally<'_> {
    fn take(
        &mut self,
        corpus: &dyn Corpus,
        prefix: &str,
        likeness: impl Fn(&str) -> Option<Likeness>,
    ) {
        let mut current = (String::new(), Likeness::Same);
        corpus.postings(
            prefix,
            &mut |term| likeness(term).is_some(),
            &mut |term, id: NoteId, times| {
                let id = id as usize;
                if self
                    .note_scores
                    .get(id)
                    .is_none_or(|note_score| note_score.length.is_none())
                {
                    return;
                }
                if current.0 != term {
                    current = (term.to_owned(), likeness(term).unwrap_or(Likeness::Similar));
                    self.forms.push(current.clone());
                }
                if self.counts[id].value() == 0.0 {
                    self.holders.push(id);
                }
                self.counts[id].add(current.1, times as f32);
            },
        );
    }
}
