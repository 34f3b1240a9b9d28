//! `related`: the notes most like one note. Each sign of likeness is worth at most its weight, and
//! a rare word, tag or link is worth more than a common one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use notes::link_key;
use protocol::{Error, Hint, Matches, Result, VaultPath};

use super::catalog::Id;
use super::content::{Counts, Label, each_recall_term};
use super::corpus::{IndexedCorpus, notes};
use super::links::links_to;
use super::lookup::Lookup;
use super::paging::{Paged, Paging};
use super::search::{BestFirst, bare_match, rounded};
use crate::recall::{Meaning, NoteId, telling_words};
use crate::text::fold;

const WORDS: f32 = 1.0;
const SHARED_TAGS: f32 = 0.6;
const SHARED_LINKS: f32 = 0.6;
/// For each direction.
const DIRECT_LINK: f32 = 0.25;
const MEANING: f32 = 1.0;
/// The note's most frequent words are looked up, and the most telling of those are compared.
const WORDS_LOOKED_UP: usize = 200;
const WORDS_COMPARED: usize = 32;
/// A list of contents is compared by its first links.
const LINKS_COMPARED: usize = 200;

pub fn related(
    lookup: &Lookup<'_>,
    meaning: &Meaning,
    path: &VaultPath,
    paging: Paging,
) -> Result<Matches> {
    let path = lookup.located(path)?;
    let catalog = &lookup.catalog;
    let id = catalog.id(&path).ok_or_else(|| Error::is_a_folder(&path))?;
    if !catalog.notes.contains(id) {
        return Err(Error::invalid(format!("\"{path}\" is no note.")).hint(Hint::ListIncomingLinks));
    }
    let mut likeness = Likeness {
        lookup,
        id,
        scores: vec![0.0; catalog.id_count()],
    };
    likeness
        .add_words()
        .ok_or_else(|| Error::io(format!("read \"{path}\""), "it can't be opened"))?;
    likeness.add_tags();
    likeness.add_links(&path);
    let mut scores = likeness.scores;
    for (other, likeness) in meaning.like_note(id as NoteId, &notes(catalog)) {
        scores[other as Id] += MEANING * likeness;
    }

    let mut alike = catalog.no_ids();
    alike.extend(
        catalog
            .notes
            .ones()
            .filter(|&other| other != id && rounded(scores[other]) > 0.0),
    );
    let order = |a: Id, b: Id| {
        scores[b]
            .total_cmp(&scores[a])
            .then_with(|| catalog.path(a).cmp(&catalog.path(b)))
    };
    let Paged {
        entries,
        next_offset,
        total,
    } = paging.cut(BestFirst::new(alike, paging.page, order), |other| {
        let (file, _) = lookup.open(other)?;
        let found = bare_match(lookup, &file, None)?;
        Some(protocol::Match {
            score: Some(rounded(scores[other])),
            ..found
        })
    });
    Ok(Matches {
        matches: entries,
        next_offset,
        total,
        warnings: Vec::new(),
    })
}

struct WeighedWord {
    weight: f32,
    /// The notes that hold the word, and how often.
    holders: Vec<(Id, u32)>,
}

struct Likeness<'a> {
    lookup: &'a Lookup<'a>,
    id: Id,
    /// By id.
    scores: Vec<f32>,
}

impl Likeness<'_> {
    /// From 0, for what every note has, to 1.
    fn rarity(&self, holders: usize) -> f32 {
        let notes = self.lookup.catalog.notes.count_ones(..) as f32 + 1.0;
        (notes / holders.max(1) as f32).ln() / notes.ln()
    }

    fn add_words(&mut self) -> Option<()> {
        let mut counts = Counts::default();
        let (file, _) = self.lookup.open(self.id)?;
        each_recall_term(&file, &mut |term| counts.add_word(term)).ok()?;
        let counts: HashMap<_, _> = counts.iter().collect();
        let mut words = telling_words(counts.keys().copied().collect());
        words.sort_unstable_by_key(|word| (Reverse(counts[*word]), Reverse(word.len()), *word));
        words.truncate(WORDS_LOOKED_UP);

        let needed: HashSet<_> = words.iter().copied().collect();
        let corpus = IndexedCorpus::new(self.lookup, self.lookup.catalog.notes.clone(), |term| {
            needed.contains(term)
        });
        let weigh = |word: &str| {
            let holders = corpus.holders(word);
            let frequency = 1.0 + (counts[word] as f32).ln();
            WeighedWord {
                weight: frequency * self.rarity(holders.len()),
                holders,
            }
        };
        let mut weighed: Vec<_> = words.into_iter().map(weigh).collect();
        weighed.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let most: f32 = weighed
            .iter()
            .take(WORDS_COMPARED)
            .map(|word| word.weight)
            .sum();
        // A word that only this note holds can't lead to another note.
        weighed.retain(|word| word.holders.len() > 1);
        weighed.truncate(WORDS_COMPARED);

        let catalog = &self.lookup.catalog;
        let own_bytes = catalog.file(self.id)?.bytes.max(1_000) as f32;
        for WeighedWord { weight, holders } in weighed {
            for (other, count) in holders {
                // A far longer note holds many words by chance.
                let relative_length = match catalog.file(other) {
                    Some(file) => (file.bytes as f32 / own_bytes).max(0.5),
                    None => 1.0,
                };
                let count = count as f32;
                self.scores[other] += WORDS * weight / most * count / (count + relative_length);
            }
        }
        Some(())
    }

    fn add_tags(&mut self) {
        let tags = self.lookup.metadata(self.id, |metadata| {
            metadata.tags.iter().map(|tag| fold(tag)).collect()
        });
        self.add_shared(Label::Tag, &tags.unwrap_or_default(), fold, SHARED_TAGS);
    }

    fn add_links(&mut self, path: &VaultPath) {
        let catalog = &self.lookup.catalog;
        let targets = self.lookup.facts(self.id, |facts| {
            facts
                .links
                .iter()
                .map(|link| link.target.to_string())
                .collect()
        });
        let targets: Vec<String> = targets.unwrap_or_default();
        let linked: BTreeSet<_> = targets
            .iter()
            .filter_map(|target| catalog.resolve(target, path))
            .collect();
        let linking: BTreeSet<_> = links_to(self.lookup, path)
            .filter_map(|link| catalog.id(&link.source))
            .collect();
        for &other in linked.iter().chain(&linking) {
            self.scores[other] += DIRECT_LINK;
        }
        let named = targets
            .iter()
            .filter(|target| !target.is_empty())
            .take(LINKS_COMPARED);
        self.add_shared(
            Label::Link,
            &named.map(|target| link_key(target)).collect(),
            str::to_owned,
            SHARED_LINKS,
        );
    }

    /// `own` holds the `key` of each of the note's labels of this kind.
    fn add_shared(
        &mut self,
        kind: Label,
        own: &HashSet<String>,
        key: fn(&str) -> String,
        weight: f32,
    ) {
        if own.is_empty() {
            return;
        }
        let mut holders = BTreeMap::<String, Vec<Id>>::new();
        let notes = &self.lookup.catalog.notes;
        let is_own = |label: &str| own.contains(&key(label));
        self.lookup.each_label(kind, notes, is_own, |label, other| {
            holders.entry(key(label)).or_default().push(other)
        });
        let mut shared = vec![0.0; self.scores.len()];
        for holders in holders.values() {
            let rarity = self.rarity(holders.len());
            for &other in holders {
                shared[other] += rarity;
            }
        }
        for (score, shared) in self.scores.iter_mut().zip(shared) {
            *score += weight * shared / (1.0 + shared);
        }
    }
}
