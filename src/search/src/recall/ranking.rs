//! Putting the notes in order. The order doesn't depend on the page that is asked for.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, HashMap};
use std::time::UNIX_EPOCH;

use protocol::Match;

use super::corpus::{Corpus, Note, NoteId};
use super::meaning::{EmbeddedQuestion, LEAST_LIKENESS, Nearest};
use super::question::Question;
use super::reading::{Reader, Reading};
use super::survey::Survey;

/// This many notes are read, the likeliest by their words first, as long as they fit in this many
/// bytes.
const SHORTLIST: usize = 40;
const SHORTLIST_BYTES: u64 = 4 << 20;
/// Among this many, a note also gets onto the shortlist by its name.
const NAMES_TRIED: usize = 400;

/// This many notes join the shortlist for their meaning alone.
const BY_MEANING: usize = 10;
/// A note that isn't embedded yet is taken to be this like the question, if it holds all the words.
const PRESUMED_LIKENESS: f32 = 0.5;
/// The reranker decides among at most this many notes, whose scores are this close to the best
/// score. Mostly one note is far ahead, and the reranker doesn't run.
const RERANKED: usize = 4;
const CLOSE: f32 = 0.35;
/// What one point of the reranker's score adds to a note's score.
const RERANKER: f32 = 0.07;

/// A note with its score. The better note is the greater.
pub struct Ranked<'a> {
    note: &'a Note<'a>,
    score: f32,
    reading: Option<Box<Reading>>,
}

pub struct Ranking<'a> {
    corpus: &'a dyn Corpus,
    question: &'a Question<'a>,
    survey: Survey,
}

impl<'a> Ranking<'a> {
    pub fn new(corpus: &'a dyn Corpus, notes: &[Note<'_>], question: &'a Question<'a>) -> Self {
        Self {
            corpus,
            question,
            survey: Survey::of(corpus, notes, question),
        }
    }

    /// The matches among `notes`, best first.
    pub fn order<'n>(
        &self,
        notes: &[&'n Note<'n>],
        embedded: Option<&EmbeddedQuestion<'_>>,
    ) -> impl Iterator<Item = Ranked<'n>> + use<'n> {
        let mut rest: BinaryHeap<_> = notes
            .iter()
            .map(|note| self.estimated(note))
            .filter(|ranked| ranked.score > 0.0)
            .collect();
        for mut likely in take_best(&mut rest, NAMES_TRIED) {
            likely.score += self.reader().named(likely.note);
            rest.push(likely);
        }
        let mut shortlist = take_best(&mut rest, SHORTLIST);

        let mut nearest = HashMap::new();
        if let Some(embedded) = embedded {
            let listed = shortlist.iter().map(|ranked| ranked.note);
            nearest = embedded.nearest(notes.iter().copied(), listed);
            let joining = joining(notes.iter().copied(), &nearest, &shortlist);
            rest.retain(|ranked| joining.iter().all(|note| note.id != ranked.note.id));
            shortlist.extend(joining.into_iter().map(|note| self.estimated(note)));
        }
        let weight = embedded.map_or(0.0, EmbeddedQuestion::weight);
        self.read_all(&mut shortlist, &nearest, weight);
        shortlist.sort_by(|a, b| b.cmp(a));
        if let Some(embedded) = embedded {
            rerank(&mut shortlist, embedded);
        }

        // A note that wasn't read must not score above a note that was read.
        let last = shortlist.last().map_or(0.0, |ranked| ranked.score);
        let scale = rest.peek().map_or(1.0, |next| (last / next.score).min(1.0));
        let unread = std::iter::from_fn(move || {
            let mut ranked = rest.pop()?;
            ranked.score = (ranked.score * scale).min(last);
            Some(ranked)
        });
        shortlist.into_iter().chain(unread)
    }

    fn estimated<'n>(&self, note: &'n Note<'n>) -> Ranked<'n> {
        Ranked {
            note,
            score: self.survey.estimate(note),
            reading: None,
        }
    }

    /// `None` for a note that has vanished.
    pub fn shown(&self, ranked: Ranked<'_>) -> Option<Match> {
        let note = ranked.note;
        let reading = ranked.reading.or_else(|| self.read(note, None))?;
        let Reading {
            revision, passage, ..
        } = *reading;
        let modified = note.modified.try_into().unwrap_or_default();
        let found = Match {
            snippet: Some(passage.text),
            offset: Some(passage.offset),
            revision: Some(revision),
            score: Some((f64::from(ranked.score) * 1e4).round() / 1e4),
            ..Match::new(note.path.clone(), modified)
        };
        self.corpus.placed(found, passage.spot)
    }

    fn reader(&self) -> Reader<'_> {
        Reader {
            survey: &self.survey,
            when: &self.question.when,
        }
    }

    fn read(&self, note: &Note<'_>, also: Option<u64>) -> Option<Box<Reading>> {
        let file = self.corpus.open(note.path)?;
        let reading = self.reader().read(note, file, also).ok()?;
        Some(Box::new(reading))
    }

    /// Reads the shortlist, and adds each note's likeness of meaning to its score by words. Fusing
    /// the two ranks instead would hide how sure the words are.
    fn read_all(
        &self,
        shortlist: &mut [Ranked<'_>],
        nearest: &HashMap<NoteId, Nearest>,
        weight: f32,
    ) {
        let mut bytes_left = SHORTLIST_BYTES;
        for ranked in shortlist {
            let near = nearest.get(&ranked.note.id);
            if let Some(left) = bytes_left.checked_sub(ranked.note.bytes) {
                bytes_left = left;
                ranked.reading = self.read(ranked.note, near.map(|near| near.offset));
            }
            let words = match &ranked.reading {
                Some(reading) => reading.score,
                None => ranked.score,
            };
            let likeness = match near {
                Some(near) => near.likeness.max(0.0),
                None => PRESUMED_LIKENESS * words.min(1.0),
            };
            ranked.score = words + weight * likeness;
            if likeness > words
                && let Some(reading) = &mut ranked.reading
            {
                reading.prefer_other();
            }
        }
    }
}

fn take_best<'n>(all: &mut BinaryHeap<Ranked<'n>>, count: usize) -> Vec<Ranked<'n>> {
    std::iter::from_fn(|| all.pop()).take(count).collect()
}

/// The notes that are most like the question, and not on the shortlist yet.
fn joining<'n>(
    notes: impl Iterator<Item = &'n Note<'n>>,
    nearest: &HashMap<NoteId, Nearest>,
    shortlist: &[Ranked<'_>],
) -> Vec<&'n Note<'n>> {
    let mut alike = Vec::new();
    for note in notes {
        if let Some(near) = nearest.get(&note.id)
            && near.likeness >= LEAST_LIKENESS
        {
            alike.push(Ranked {
                note,
                score: near.likeness,
                reading: None,
            });
        }
    }
    alike.sort_by(|a, b| b.cmp(a));
    let best = alike.into_iter().take(BY_MEANING).map(|ranked| ranked.note);
    best.filter(|note| shortlist.iter().all(|listed| listed.note.id != note.id))
        .collect()
}

/// Reranking only raises scores, so the reranked notes stay ahead of the other notes.
fn rerank(shortlist: &mut [Ranked<'_>], embedded: &EmbeddedQuestion<'_>) {
    let least = shortlist.first().map_or(0.0, |first| first.score - CLOSE);
    let close = shortlist
        .iter()
        .take(RERANKED)
        .take_while(|ranked| ranked.score >= least)
        .count();
    let mut rivals: Vec<_> = shortlist[..close]
        .iter_mut()
        .filter(|ranked| ranked.reading.is_some())
        .collect();
    if rivals.len() < 2 {
        return;
    }
    let mut owners = Vec::new();
    let mut passages = Vec::new();
    for (owner, rival) in rivals.iter().enumerate() {
        for text in rival.reading.iter().flat_map(|reading| reading.passages()) {
            owners.push(owner);
            passages.push((rival.note.path, text));
        }
    }
    let Some(scores) = embedded.rerank(&passages) else {
        return;
    };
    let mut best = vec![f32::NEG_INFINITY; rivals.len()];
    for (owner, score) in owners.into_iter().zip(scores) {
        let is_second_better = best[owner].is_finite() && score > best[owner];
        if is_second_better && let Some(reading) = &mut rivals[owner].reading {
            reading.prefer_other();
        }
        best[owner] = best[owner].max(score);
    }
    let worst = best.iter().copied().fold(f32::INFINITY, f32::min);
    for (rival, score) in rivals.into_iter().zip(best) {
        rival.score += RERANKER * (score - worst);
    }
    shortlist.sort_by(|a, b| b.cmp(a));
}

impl Ord for Ranked<'_> {
    /// Of two notes with equal scores, the note that was changed on a later day is the better. A
    /// finer time is often chance, as after a copy.
    fn cmp(&self, other: &Self) -> Ordering {
        let day = |note: &Note<'_>| {
            note.modified
                .duration_since(UNIX_EPOCH)
                .map_or(0, |since| since.as_secs() / 86_400)
        };
        let newer = || day(self.note).cmp(&day(other.note));
        self.score
            .total_cmp(&other.score)
            .then_with(newer)
            .then_with(|| other.note.path.cmp(self.note.path))
    }
}

impl PartialOrd for Ranked<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ranked<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ranked<'_> {}
