//! The second step: reading a note for the spot where the question's words stand closest.
//!
//! Distances count letters of words, so line endings, markup and Unicode form don't change them.

use std::io::{self, Read};
use std::ops::ControlFlow;

use notes::Frontmatter;
use protocol::Revision;
use sha2::{Digest, Sha256};

use super::corpus::Note;
use super::dates::{When, each_date};
use super::passage::Passage;
use super::question::Likeness;
use super::survey::Survey;
use super::terms::title;
use super::weights::{Count, NOTE_SHARE, PHRASE, discount};
use crate::text::{each_window, each_word, heading_lines, is_unspaced};

const WINDOW_BYTES: usize = 128 << 10;
/// A word counts less the further it is from the spot, and nothing from here on.
const REACH: usize = 380;
/// Among more words than this, spots are tried only every quarter of the reach.
const CROWD: usize = 48;
/// A word of the note's name counts fully at every spot. A word of a folder's name, or of the
/// heading above, counts this much.
const IN_CONTEXT: f32 = 0.5;

pub struct Reading {
    pub revision: Revision,
    pub score: f32,
    pub passage: Passage,
    /// The passage at the place that was asked for.
    pub other: Option<Passage>,
}

impl Reading {
    /// The other passage counts only if it is mostly other text.
    pub fn passages(&self) -> impl Iterator<Item = &str> {
        let apart = self.passage.text.len() as u64 / 3;
        let other = self
            .other
            .iter()
            .filter(move |other| other.offset.abs_diff(self.passage.offset) > apart);
        [&self.passage]
            .into_iter()
            .chain(other)
            .map(|passage| passage.text.as_str())
    }

    pub fn prefer_other(&mut self) {
        if let Some(other) = &mut self.other {
            std::mem::swap(other, &mut self.passage);
        }
    }
}

/// A word of the question, or a date that fits it.
#[derive(Clone, Copy)]
struct Hit {
    offset: usize,
    position: usize,
    what: What,
}

#[derive(Clone, Copy)]
enum What {
    Word {
        concept: usize,
        likeness: Likeness,
        ends_phrase: bool,
    },
    Date {
        fit: f32,
    },
}

/// How well a note's name, or an alias, fits the question.
#[derive(Default)]
struct NameMatch {
    /// What the name adds at every spot, by concept.
    counts: Vec<Count>,
    /// What the note gains for being called what is asked for.
    bonus: f32,
}

struct WordTally {
    words: usize,
    /// How many of the words stand for a concept.
    matched: usize,
}

struct Spot {
    score: f32,
    /// The position of the spot's hit among all hits.
    hit: usize,
}

pub struct Reader<'a> {
    pub survey: &'a Survey,
    pub when: &'a When,
}

impl Reader<'_> {
    /// Reads the note for its best passage. `also` is the offset of a second passage to cut out.
    pub fn read(&self, note: &Note<'_>, file: impl Read, also: Option<u64>) -> io::Result<Reading> {
        let note_score = self.survey.note_score(note);
        let mut hash = Sha256::new();
        let mut name = NameMatch::default();
        let mut best_score = 0.0;
        let mut best_passage = Passage::default();
        let mut other = None;
        each_window(file, note.bytes, WINDOW_BYTES, |window| {
            let offset = window.start();
            let text = window.text();
            hash.update(window.bytes);
            if offset == 0 {
                name = self.in_names(note, &aliases(text));
            }
            let score = |spot: f32, fit: f32| {
                let words = (1.0 - NOTE_SHARE) * spot + NOTE_SHARE * note_score.words + name.bonus;
                self.survey.score(words, fit.max(note_score.own_fit))
            };
            if offset == 0 {
                best_score = score(self.worth(&name.counts), 0.0);
                best_passage = Passage::opening(text);
            }
            let hits = self.hits(text, note_score.mention_fit > 0.0);
            if let Some(spot) = self.best_spot(text, &hits, &name.counts, score)
                && spot.score > best_score
            {
                let centre = hits[spot.hit];
                let backwards = hits[..=spot.hit].iter().rev();
                let lead = backwards.take_while(|hit| centre.position - hit.position < REACH / 2);
                best_score = spot.score;
                best_passage =
                    Passage::around(text, offset, centre.offset, lead.map(|hit| hit.offset));
            }
            if let Some(also) = also
                && (offset..offset + text.len() as u64).contains(&also)
            {
                other = Some(Passage::starting(text, offset, (also - offset) as usize));
            }
            ControlFlow::Continue(())
        })?;
        Ok(Reading {
            revision: Revision(hash.finalize().into()),
            score: best_score * discount(note.bytes),
            passage: best_passage,
            other,
        })
    }

    /// What a note that isn't read yet gains for its name.
    pub fn named(&self, note: &Note<'_>) -> f32 {
        self.survey.score(self.in_name(title(note.path)).bonus, 0.0)
    }

    /// The best fit of the note's name and its aliases, with the words of its folders added.
    fn in_names(&self, note: &Note<'_>, aliases: &[String]) -> NameMatch {
        let mut best = self.in_name(title(note.path));
        for alias in aliases {
            let other = self.in_name(alias);
            if other.bonus > best.bonus {
                best = other;
            }
        }
        self.count(note.path.parent().as_str(), IN_CONTEXT, &mut best.counts);
        best
    }

    fn in_name(&self, name: &str) -> NameMatch {
        let mut counts = vec![Count::default(); self.survey.weights.len()];
        let WordTally { words, matched } = self.count(name, 1.0, &mut counts);
        let share_matched = matched as f32 / words.max(1) as f32;
        let bonus = self.worth(&counts) * share_matched.powi(3);
        NameMatch { counts, bonus }
    }

    /// Adds each of the question's words in `text` to `counts`, as `times` occurrences.
    fn count(&self, text: &str, times: f32, counts: &mut [Count]) -> WordTally {
        let mut words = 0;
        let mut matched = 0;
        each_word(text, |word, _| {
            words += 1;
            if let Some((concept, likeness)) = self.survey.forms.get(word) {
                counts[concept].add(likeness, times);
                matched += 1;
            }
        });
        WordTally { words, matched }
    }

    fn worth(&self, counts: &[Count]) -> f32 {
        counts
            .iter()
            .zip(&self.survey.weights)
            .map(|(count, weight)| weight * count.saturated(1.0))
            .sum()
    }

    fn hits(&self, text: &str, with_dates: bool) -> Vec<Hit> {
        let mut dates = Vec::new();
        if with_dates {
            each_date(text, |date, place| {
                dates.push((place.start, self.when.fit_of_mention(date)))
            });
        }
        let mut dates = dates.into_iter().filter(|(_, fit)| *fit > 0.0).peekable();
        let mut hits = Vec::new();
        let mut position = 0;
        let mut number = 0;
        // The concept of the last hit and the number of its word, if that hit was the very word.
        let mut previous = None;
        each_word(text, |word, offset| {
            while let Some((offset, fit)) = dates.next_if(|(start, _)| *start <= offset) {
                hits.push(Hit {
                    offset,
                    position,
                    what: What::Date { fit },
                });
            }
            if let Some((concept, likeness)) = self.survey.forms.get(word) {
                let is_same = likeness == Likeness::Same;
                let ends_phrase = is_same
                    && previous
                        .is_some_and(|(before, at)| before + 1 == concept && number - at <= 2);
                previous = is_same.then_some((concept, number));
                hits.push(Hit {
                    offset,
                    position,
                    what: What::Word {
                        concept,
                        likeness,
                        ends_phrase,
                    },
                });
            }
            position += if word.starts_with(is_unspaced) {
                2
            } else {
                word.chars().count() + 1
            };
            number += 1;
        });
        hits
    }

    /// The hit with the best score.
    fn best_spot(
        &self,
        text: &str,
        hits: &[Hit],
        everywhere: &[Count],
        score: impl Fn(f32, f32) -> f32,
    ) -> Option<Spot> {
        let mut headings = heading_lines(text).peekable();
        let mut in_section = everywhere.to_vec();
        let mut section_fit = 0.0_f32;
        let mut counts = in_section.clone();
        let mut phrases = vec![0.0_f32; everywhere.len()];
        let mut best = None::<Spot>;
        let mut near = 0..0;
        let mut tried = 0;
        for (number, spot) in hits.iter().enumerate() {
            near.start += hits[near.start..]
                .iter()
                .take_while(|hit| hit.position + REACH <= spot.position)
                .count();
            near.end += hits[near.end..]
                .iter()
                .take_while(|hit| hit.position < spot.position + REACH)
                .count();
            if near.len() > CROWD && number > 0 && spot.position - tried < REACH / 4 {
                continue;
            }
            tried = spot.position;
            let mut new_heading = None;
            while let Some((_, heading)) = headings.next_if(|(at, _)| *at <= spot.offset) {
                new_heading = Some(heading);
            }
            if let Some(heading) = new_heading {
                in_section.copy_from_slice(everywhere);
                self.count(heading, IN_CONTEXT, &mut in_section);
                section_fit = 0.0;
                each_date(heading, |date, _| {
                    section_fit = section_fit.max(self.when.fit_of_mention(date))
                });
            }
            counts.copy_from_slice(&in_section);
            phrases.fill(0.0);
            let mut best_fit = section_fit;
            for hit in &hits[near.clone()] {
                let nearness = 1.0 - hit.position.abs_diff(spot.position) as f32 / REACH as f32;
                match hit.what {
                    What::Date { fit } => best_fit = best_fit.max(fit * nearness),
                    What::Word {
                        concept,
                        likeness,
                        ends_phrase,
                    } => {
                        counts[concept].add(likeness, nearness);
                        if ends_phrase {
                            phrases[concept] = phrases[concept].max(nearness);
                        }
                    }
                }
            }
            let pairs = self.survey.weights.windows(2).zip(phrases.iter().skip(1));
            let in_phrases: f32 = pairs
                .map(|(pair, nearness)| PHRASE * nearness * pair[0].min(pair[1]))
                .sum();
            let score = score(self.worth(&counts) + in_phrases, best_fit);
            if best.as_ref().is_none_or(|best| score > best.score) {
                best = Some(Spot { score, hit: number });
            }
        }
        best
    }
}

fn aliases(text: &str) -> Vec<String> {
    Frontmatter::parse(text)
        .map(|frontmatter| frontmatter.aliases())
        .unwrap_or_default()
}
