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
    /// The length beside the mean length. `None` for an id that stands for no visible note.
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

struct WeighedConcept {
    weight: f32,
    /// The concept's terms that visible notes hold.
    forms: Vec<Form>,
}

#[derive(Clone)]
struct Form {
    term: String,
    likeness: Likeness,
}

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
        for note in notes {
            note_scores[note.id as usize].length = Some(totals.length(note.bytes));
        }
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
        let mut weighed = Vec::new();
        for concept in &question.concepts {
            weighed.push(survey.weigh(corpus, concept, totals, &mut counts));
        }
        let all_weights: f32 = weighed.iter().map(|concept| concept.weight).sum();
        survey.full_score = all_weights + survey.date_weight;
        survey.keep_rarest(weighed);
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

    /// The score of a note that hasn't been read. It is 0 for a note that doesn't match at all.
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
    ) -> WeighedConcept {
        let mut tally = Tally {
            note_scores: &self.note_scores,
            counts,
            holders: Vec::new(),
            forms: Vec::new(),
        };
        for prefix in concept.prefixes() {
            tally.take(corpus, prefix, |term| concept.likeness(term));
        }
        let is_known = tally
            .forms
            .iter()
            .any(|form| form.likeness == Likeness::Same);
        if !is_known && let Some(prefix) = concept.respelling_prefix() {
            tally.take(corpus, prefix, |term| {
                concept.is_misspelling_of(term).then_some(Likeness::Same)
            });
        }
        let Tally { holders, forms, .. } = tally;
        let values = || holders.iter().map(|&id| f64::from(counts[id].value()));
        let holding_notes: f64 = values().map(|value| value.min(1.0)).sum();
        let occurrences: f64 = values().sum();
        let rarity = totals.rarity(holding_notes as f32, occurrences as f32);
        let mut weight = rarity * concept.weight;
        if concept.is_date && self.date_weight > 0.0 {
            weight *= DATE_WORD;
        }
        for id in holders {
            let note_score = &mut self.note_scores[id];
            let count = std::mem::take(&mut counts[id]);
            note_score.words += weight * count.saturated(note_score.length.unwrap_or(1.0));
        }
        WeighedConcept { weight, forms }
    }

    fn keep_rarest(&mut self, mut concepts: Vec<WeighedConcept>) {
        concepts.retain(|concept| !concept.forms.is_empty());
        let mut weights: Vec<_> = concepts.iter().map(|concept| concept.weight).collect();
        weights.sort_by(|a, b| b.total_cmp(a));
        let least = weights.get(MOST_CONCEPTS - 1).copied().unwrap_or(0.0);
        // The concepts that are kept stay in the order asked.
        concepts.retain(|concept| concept.weight >= least);
        concepts.truncate(MOST_CONCEPTS);
        for WeighedConcept { weight, forms } in concepts {
            for Form { term, likeness } in forms {
                self.forms.add(term, self.weights.len(), likeness);
            }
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
            if let Some(note_score) = self.note_scores.get_mut(id as usize)
                && let Some(date) = date(term)
            {
                note_score.own_fit = note_score.own_fit.max(when.fit(date));
                is_dated[id as usize] = true;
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
    forms: Vec<Form>,
}

impl Tally<'_> {
    fn take(
        &mut self,
        corpus: &dyn Corpus,
        prefix: &str,
        likeness: impl Fn(&str) -> Option<Likeness>,
    ) {
        // A corpus gives a term's postings together, so its likeness is worked out only once.
        let mut current = Form {
            term: String::new(),
            likeness: Likeness::Same,
        };
        let mut is_wanted = |term: &str| likeness(term).is_some();
        corpus.postings(prefix, &mut is_wanted, &mut |term, id: NoteId, times| {
            let id = id as usize;
            let note_score = self.note_scores.get(id);
            let is_visible = note_score.is_some_and(|score| score.length.is_some());
            if !is_visible {
                return;
            }
            if current.term != term {
                current = Form {
                    term: term.to_owned(),
                    likeness: likeness(term).unwrap_or(Likeness::Similar),
                };
                self.forms.push(current.clone());
            }
            if self.counts[id].value() == 0.0 {
                self.holders.push(id);
            }
            self.counts[id].add(current.likeness, times as f32);
        });
    }
}
