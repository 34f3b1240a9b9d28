//! Putting the notes in order. The order doesn't depend on the page that is asked for.

use std::cmp::Ordering;
use std::collections::{BinaryHeap, HashMap};
use std::time::UNIX_EPOCH;

use protocol::{Match, VaultPath};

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

    /// The matches below `scope`, best first.
    pub fn order<'n>(
        &self,
        notes: &'n [Note<'n>],
        scope: &VaultPath,
        embedded: Option<&EmbeddedQuestion<'_>>,
    ) -> impl Iterator<Item = Ranked<'n>> + use<'n> {
        let in_scope = || notes.iter().filter(|note| note.path.below(scope).is_some());
        let estimated = |note| Ranked {
            note,
            score: self.survey.estimate(note),
            reading: None,
        };
        let mut rest: BinaryHeap<_> = in_scope()
            .map(estimated)
            .filter(|ranked| ranked.score > 0.0)
            .collect();
        let likely: Vec<_> = std::iter::from_fn(|| rest.pop())
            .take(NAMES_TRIED)
            .collect();
        rest.extend(likely.into_iter().map(|it| Ranked {
            score: it.score + self.reader().named(it.note),
            ..it
        }));
        let mut shortlist: Vec<_> = std::iter::from_fn(|| rest.pop()).take(SHORTLIST).collect();
        let nearest = embedded.map(|embedded| {
            embedded.nearest(in_scope(), shortlist.iter().map(|ranked| ranked.note))
        });
        if let Some(nearest) = &nearest {
            let joining = joining(in_scope(), nearest, &shortlist);
            rest.retain(|ranked| joining.iter().all(|note| note.id != ranked.note.id));
            shortlist.extend(joining.into_iter().map(estimated));
        }
        self.read_all(
            &mut shortlist,
            nearest.as_ref(),
            embedded.map_or(0.0, EmbeddedQuestion::weight),
        );
        shortlist.sort_by(|a, b| b.cmp(a));
        embedded.inspect(|embedded| rerank(&mut shortlist, embedded));
        let last = shortlist.last().map_or(0.0, |ranked| ranked.score);
        let scale = rest.peek().map_or(1.0, |next| (last / next.score).min(1.0));
        let rest = std::iter::from_fn(move || rest.pop());
        shortlist.into_iter().chain(rest.map(move |ranked| Ranked {
            score: (ranked.score * scale).min(last),
            ..ranked
        }))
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
        nearest: Option<&HashMap<NoteId, Nearest>>,
        weight: f32,
    ) {
        let mut bytes_left = SHORTLIST_BYTES;
        for ranked in shortlist {
            let near = nearest.and_then(|nearest| nearest.get(&ranked.note.id));
            if let Some(left) = bytes_left.checked_sub(ranked.note.bytes) {
                (bytes_left, ranked.reading) =
                    (left, self.read(ranked.note, near.map(|near| near.offset)));
            }
            let words = ranked
                .reading
                .as_ref()
                .map_or(ranked.score, |reading| reading.score);
            let likeness = near.map_or(PRESUMED_LIKENESS * words.min(1.0), |near| {
                near.likeness.max(0.0)
            });
            ranked.score = words + weight * likeness;
            if let Some(reading) = ranked.reading.as_mut().filter(|_| likeness > words) {
                reading.prefer_other();
            }
        }
    }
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
    let passages: Vec<_> = (rivals.iter().enumerate())
        .flat_map(|(number, rival)| {
            rival
                .reading
                .iter()
                .flat_map(|it| it.passages())
                .map(move |text| (number, text))
        })
        .map(|(number, text)| (number, (rivals[number].note.path, text)))
        .collect();
    let (owners, passages): (Vec<_>, Vec<_>) = passages.into_iter().unzip();
    let Some(scores) = (rivals.len() > 1)
        .then(|| embedded.rerank(&passages))
        .flatten()
    else {
        return;
    };
    let mut best = vec![f32::NEG_INFINITY; rivals.len()];
    for (owner, score) in owners.into_iter().zip(scores) {
        if let Some(reading) = rivals[owner]
            .reading
            .as_mut()
            .filter(|_| best[owner].is_finite() && score > best[owner])
        {
            reading.prefer_other();
        }
        best[owner] = best[owner].max(score);
    }
    let worst = best.iter().copied().fold(f32::INFINITY, f32::min);
    rivals
        .into_iter()
        .zip(best)
        .for_each(|(rival, score)| rival.score += RERANKER * (score - worst));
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
