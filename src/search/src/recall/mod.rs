//! Search by question: the passages that best answer it.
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

use std::time::UNIX_EPOCH;

pub use corpus::{Corpus, Note, NoteId};
pub use dates::{Leaning, named_days};
use jiff::Timestamp;
pub use meaning::Meaning;
use protocol::{ErrorKind, Fact, Hint, Matches, Page, Result, VaultPath};
use question::Question;
pub use question::{base_form, telling_words};
use ranking::Ranking;
pub use terms::{TERMS_VERSION, terms_of_more, terms_of_note};

/// A question as a person asks it, and where the answer may come from.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub question: &'a str,
    /// A folder or a file.
    pub scope: &'a VaultPath,
    /// Leaves out the files that were last changed before this time.
    pub since: Option<Timestamp>,
    pub page: Page,
}

impl Asked<'_> {
    /// The other visible notes still count in the statistics, so a limit changes no score.
    fn admits(&self, note: &Note<'_>) -> bool {
        let is_recent = match self.since {
            Some(since) => {
                let modified = note.modified.duration_since(UNIX_EPOCH).unwrap_or_default();
                modified.as_nanos() as i128 >= since.as_nanosecond()
            }
            None => true,
        };
        is_recent && note.path.below(self.scope).is_some()
    }
}

pub fn question(text: &str) -> Result<Question<'_>> {
    if text.trim().is_empty() {
        let error = ErrorKind::InvalidRequest.of(Fact::EmptyQuery);
        return Err(error.hint(Hint::AskQuestionOrBrowse));
    }
    Ok(Question::new(text, jiff::ZonedDateTime::now().date()))
}

/// Gives the best passages, and blocks meanwhile.
pub fn answer(
    corpus: &dyn Corpus,
    meaning: &Meaning,
    question: &Question<'_>,
    asked: &Asked<'_>,
) -> Matches {
    let notes = corpus.notes();
    let ranking = Ranking::new(corpus, &notes, question);
    let admitted: Vec<_> = notes.iter().filter(|note| asked.admits(note)).collect();
    let order = ranking.order(&admitted, meaning.embed(question).as_ref());
    let (matches, next_offset) = asked.page.cut_with(order, |ranked| ranking.shown(ranked));
    Matches {
        matches,
        next_offset,
        total: None,
        warnings: Vec::new(),
    }
}
