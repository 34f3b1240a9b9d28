//! What a model makes of one question.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use embed::Model;
use protocol::VaultPath;

use super::prose::{Prose, plain};
use super::state::Meaning;
use super::store::Store;
use super::vector::{self, Signs};
use crate::recall::corpus::{Note, NoteId};
use crate::recall::question::Question;
use crate::recall::terms::title;

/// A note that is less like a question or another note than this is taken to be unlike it.
pub const LEAST_LIKENESS: f32 = 0.15;
/// The signs pick this many notes, and this many passages of each, whose whole vectors are then
/// compared.
const NOTES_COMPARED: usize = 80;
const PASSAGES_COMPARED: usize = 8;
const PASSAGES_AVERAGED: usize = 32;
/// What a likeness of 1 adds to a score. A small model for many languages is far less often right.
const ENGLISH_WEIGHT: f32 = 3.0;
const MULTILINGUAL_WEIGHT: f32 = 0.7;
/// Among more passages, one is like the question by chance. This goes off for each factor of e in
/// their number.
const LUCK: f32 = 0.035;
/// A reranker that isn't done this long after the question came is not waited for.
const TIME_BUDGET: Duration = Duration::from_millis(150);

/// How like the question a note's nearest passages are, and where the nearest of them is.
#[derive(Debug, Clone, Copy)]
pub struct Nearest {
    pub likeness: f32,
    pub offset: u64,
}

pub struct EmbeddedQuestion<'a> {
    meaning: &'a Meaning,
    model: Arc<Model>,
    question: &'a str,
    vector: Vec<u8>,
    asked: Instant,
}

impl Meaning {
    pub(in crate::recall) fn embed<'a>(
        &'a self,
        question: &'a Question<'_>,
    ) -> Option<EmbeddedQuestion<'a>> {
        self.notice_new_files();
        let model = self.state.lock().model.clone()?.ok()?;
        let is_understood =
            !question.concepts.is_empty() && (question.is_english || !model.knows_only_english());
        if !is_understood {
            return None;
        }
        EmbeddedQuestion::new(self, model, question.text)
    }

    /// The `notes` that are most like the note with this id, each with its likeness. Without a
    /// model, the list is empty.
    pub fn like_note(&self, id: NoteId, notes: &[Note<'_>]) -> Vec<(NoteId, f32)> {
        let model = self.state.lock().model.clone().and_then(Result::ok);
        let note = notes.iter().find(|note| note.id == id);
        let (Some(model), Some(note)) = (model, note) else {
            return Vec::new();
        };
        let Some(own) = EmbeddedQuestion::of_note(self, model, note) else {
            return Vec::new();
        };
        let nearest = own.nearest(notes.iter(), std::iter::empty()).into_iter();
        nearest
            .map(|(id, near)| (id, near.likeness))
            .filter(|(_, likeness)| *likeness >= LEAST_LIKENESS)
            .collect()
    }
}

impl<'a> EmbeddedQuestion<'a> {
    fn new(meaning: &'a Meaning, model: Arc<Model>, question: &'a str) -> Option<Self> {
        let asked = Instant::now();
        let vector = vector::to_bytes(&model.embed_now(question).ok()?);
        Some(Self {
            meaning,
            model,
            question,
            vector,
            asked,
        })
    }

    /// Asks for what a note is about: the mean of its first passages. `None` until it is embedded.
    fn of_note(meaning: &'a Meaning, model: Arc<Model>, note: &Note<'_>) -> Option<Self> {
        let store = meaning.store.lock();
        let store = store.as_ref()?;
        let passages = store.passages(note.key)?.iter().take(PASSAGES_AVERAGED);
        let vectors: Vec<_> = passages
            .map(|passage| store.vector(passage.hash).ok()?)
            .collect::<Option<_>>()?;
        let vector = vector::mean(&vectors);
        if vector.is_empty() {
            return None;
        }
        Some(Self {
            meaning,
            model,
            question: "",
            vector,
            asked: Instant::now(),
        })
    }

    pub fn weight(&self) -> f32 {
        if self.model.knows_only_english() {
            ENGLISH_WEIGHT
        } else {
            MULTILINGUAL_WEIGHT
        }
    }

    /// For the likeliest of `all`, and for each of `also`, as far as they are embedded.
    pub fn nearest<'n>(
        &self,
        all: impl Iterator<Item = &'n Note<'n>>,
        also: impl Iterator<Item = &'n Note<'n>>,
    ) -> HashMap<NoteId, Nearest> {
        let store = self.meaning.store.lock();
        let signs = Signs::of(&self.vector);
        let Some(store) = store.as_ref() else {
            return HashMap::new();
        };
        let distance = |note: &Note<'_>| {
            let passages = store.passages(note.key)?.iter();
            passages.map(|passage| passage.signs.distance(&signs)).min()
        };
        let mut likely: Vec<_> = all
            .filter_map(|note| Some((distance(note)?, note)))
            .collect();
        if likely.len() > NOTES_COMPARED {
            likely.select_nth_unstable_by_key(NOTES_COMPARED, |(distance, note)| {
                (*distance, note.path)
            });
            likely.truncate(NOTES_COMPARED);
        }
        let notes: HashMap<_, _> = likely
            .into_iter()
            .map(|(_, note)| note)
            .chain(also)
            .map(|note| (note.id, note))
            .collect();
        notes
            .into_iter()
            .filter_map(|(id, note)| Some((id, self.nearest_in(store, note, &signs)?)))
            .collect()
    }

    fn nearest_in(&self, store: &Store, note: &Note<'_>, signs: &Signs) -> Option<Nearest> {
        let mut passages: Vec<_> = store.passages(note.key)?.iter().collect();
        passages.sort_by_cached_key(|passage| passage.signs.distance(signs));
        let mut vectors = Vec::new();
        let mut offsets = Vec::new();
        for passage in passages.iter().take(PASSAGES_COMPARED) {
            let Ok(Some(vector)) = store.vector(passage.hash) else {
                self.meaning.report_damage();
                return None;
            };
            vectors.push(vector);
            offsets.push(passage.offset);
        }
        let likeness = |vector: &Vec<u8>| self.model.likeness(vector::cosine(&self.vector, vector));
        let (best, offset) = vectors
            .iter()
            .map(likeness)
            .zip(offsets)
            .max_by(|(a, _), (b, _)| a.total_cmp(b))?;
        let together = likeness(&vector::mean(&vectors));
        Some(Nearest {
            likeness: best.midpoint(together) - LUCK * (passages.len() as f32).ln(),
            offset,
        })
    }

    /// How well each passage answers the question. `None` without a reranker, or past the time
    /// budget.
    pub fn rerank(&self, passages: &[(&VaultPath, &str)]) -> Option<Vec<f32>> {
        let texts: Vec<_> = passages
            .iter()
            .map(|(path, text)| plain(&format!("{}: {}", title(path), Prose::of(text).text)))
            .collect();
        self.model
            .rerank(self.question, &texts, self.asked + TIME_BUDGET)
    }
}
