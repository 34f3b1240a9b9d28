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
/// The reranker decides among at most this many notes, those this close to the first. Mostly one is
/// far ahead.
const RERANKED: usize = 4;
const CLOSE: f32 = 0.35;
const RERANKER: f32 = 0.07;

/// The greater is the better.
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

        // The notes that weren't read must not score above those that were.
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
    pub fn shown(
        &self,
        Ranked {
            note,
            score,
            reading,
        }: Ranked<'_>,
    ) -> Option<Match> {
        let Reading {
            revision, passage, ..
        } = *reading.or_else(|| self.read(note, None))?;
        let score = (f64::from(score) * 1e4).round() / 1e4;
        let found = Match::new(
            note.path.clone(),
            note.modified.try_into().unwrap_or_default(),
        );
        let snippet = Some(passage.text);
        let offset = Some(passage.offset);
        self.corpus.placed(
            Match {
                snippet,
                offset,
                revision: Some(revision),
                score: Some(score),
                ..found
            },
            passage.spot,
        )
    }

    fn reader(&self) -> Reader<'_> {
        Reader {
            survey: &self.survey,
            when: &self.question.when,
        }
    }

    fn read(&self, note: &Note<'_>, also: Option<u64>) -> Option<Box<Reading>> {
        self.reader()
            .read(note, self.corpus.open(note.path)?, also)
            .ok()
            .map(Box::new)
    }

    /// Scores are added. Fusing ranks would hide how sure the words are.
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
            let words = ranked
                .reading
                .as_ref()
                .map_or(ranked.score, |reading| reading.score);
            let likeness = near.map_or(PRESUMED_LIKENESS * words.min(1.0), |near| {
                near.likeness.max(0.0)
            });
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
    let alike = notes.filter_map(|note| {
        Some(Ranked {
            note,
            score: nearest.get(&note.id)?.likeness,
            reading: None,
        })
    });
    let mut alike: Vec<_> = alike
        .filter(|ranked| ranked.score >= LEAST_LIKENESS)
        .collect();
    alike.sort_by(|a, b| b.cmp(a));
    let best = alike.into_iter().take(BY_MEANING).map(|ranked| ranked.note);
    best.filter(|note| shortlist.iter().all(|listed| listed.note.id != note.id))
        .collect()
}

/// Scores only rise, so the notes that it looks at stay ahead of the others.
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
    /// Of equals, that of the later day comes first. A finer time is chance, as after a copy.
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
