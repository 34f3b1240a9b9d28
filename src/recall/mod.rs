//! `memory_search`: the passages that best answer a question.
//!
//! An index stores what [`terms_of_note`] emits and serves it as a [`Corpus`]. Its postings pick a few dozen
//! notes; those are read, and ranked by their passages.

mod corpus;
mod pieces;
mod scan;
mod terms;
mod words;

use std::collections::{BTreeSet, HashMap};

use sha2::{Digest, Sha256};

pub use corpus::{Corpus, Note, NoteId};
pub use scan::Open;
pub use terms::{TERMS_VERSION, terms_of_more, terms_of_note};

use crate::values::{Result, Revision, text};
use crate::wire::{Match, Matches, Page, Request, required};

/// Answers `memory_search`. It blocks.
pub fn answer(corpus: &dyn Corpus, request: &Request) -> Result<Matches> {
    let (page, scope, asked) = (Page::of(request)?, request.scope()?, asked_words(request)?);
    let notes: HashMap<_, _> = corpus.notes().into_iter().map(|note| (note.id, note.path)).collect();
    let mut scores = HashMap::<_, f64>::new();
    for word in &asked {
        let mut holders = Vec::new();
        corpus.postings(word, &mut |term| term == word, &mut |_, id, count| {
            holders.extend(notes.get(&id).map(|&path| (path, f64::from(count))));
        });
        let rarity = (1.0 + notes.len() as f64 / holders.len() as f64).ln();
        for (path, count) in holders {
            *scores.entry(path).or_default() += rarity * count / (count + 1.2);
        }
    }
    let mut ranked: Vec<_> = scores.into_iter().filter(|(path, _)| path.below(&scope).is_some()).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
    let (matches, next_offset) = page.cut_with(ranked, |(path, score)| {
        let (mut hash, mut best) = (Sha256::new(), (0, 0, String::new()));
        let read = pieces::each_piece(corpus.open(path)?, |mut offset, piece| {
            hash.update(piece);
            for line in piece.split_inclusive(|&byte| byte == b'\n') {
                let (shown, mut hits) = (String::from_utf8_lossy(line), 0);
                words::each_word(&shown, |word, _| hits += usize::from(asked.iter().any(|asked| asked == word)));
                if hits > best.0 {
                    best = (hits, offset, text::shorten(shown.trim_end(), 500).into_owned());
                }
                offset += line.len() as u64;
            }
        });
        let revision = read.ok().map(|()| Revision(hash.finalize().into()))?;
        Some(Match { path: path.clone(), snippet: best.2, offset: best.1, revision, score })
    });
    Ok(Matches { matches, next_offset })
}

/// Gives the same answer with no index, by reading all of `notes`: the live, visible ones.
pub fn answer_by_scan<'a>(notes: Vec<Note<'a>>, open: Open<'a>, request: &Request) -> Result<Matches> {
    answer(&scan::Scan::new(notes, open, &asked_words(request)?), request)
}

fn asked_words(request: &Request) -> Result<Vec<String>> {
    let mut asked = BTreeSet::new();
    words::each_word(required(&request.query, "query")?, |word, _| drop(asked.insert(word.to_owned())));
    Ok(asked.into_iter().collect())
}
