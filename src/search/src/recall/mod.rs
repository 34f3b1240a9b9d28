//! `memory_search`: the passages that best answer a question.
//!
//! An index stores what [`terms_of_note`] emits and serves it as a [`Corpus`]. Its postings pick a
//! few dozen notes; those are read, and ranked by their passages. With a model, [`Meaning`] adds to
//! both steps.

mod corpus;
mod dates;
mod forms;
mod meaning;
mod passage;
mod question;
mod ranking;
mod reading;
mod survey;
mod terms;
mod weights;

pub use corpus::{Corpus, Note, NoteId};
pub use meaning::Meaning;
use protocol::{Error, Matches, Page, Result, VaultPath};
use question::Question;
pub use question::telling_words;
use ranking::Ranking;
pub use terms::{TERMS_VERSION, terms_of_more, terms_of_note};

pub fn question(text: &str) -> Result<Question<'_>> {
    if text.trim().is_empty() {
        return Err(Error::invalid(
            "\"query\" is empty. Ask a question, or use list to browse.",
        ));
    }
    Ok(Question::new(text, jiff::ZonedDateTime::now().date()))
}

/// Answers `memory_search`. It blocks.
pub fn answer(
    corpus: &dyn Corpus,
    meaning: &Meaning,
    question: &Question<'_>,
    scope: &VaultPath,
    page: Page,
) -> Matches {
    let notes = corpus.notes();
    let ranking = Ranking::new(corpus, &notes, question);
    let order = ranking.order(&notes, scope, meaning.embed(question).as_ref());
    let (matches, next_offset) = page.cut_with(order, |ranked| ranking.shown(ranked));
    Matches {
        matches,
        next_offset,
        total: None,
        warnings: Vec::new(),
    }
}
