//! The one task that a few words name.

use itertools::Itertools;
use protocol::{Error, Result, VaultPath};
use unicode_normalization::char::is_combining_mark;

use super::change::TaskChange;
use super::details::TaskDetails;
use super::fields::description;
use super::settings::TaskState;
use super::{Task, after_bullet, checkbox};
use crate::candidates::{by_likeness, listing, quote};
use crate::decoration::{without_decoration, without_markup};

const NEAREST: usize = 5;
const CLOSING_MARKS: [char; 9] = ['.', '!', '?', ',', ';', ':', '…', '。', ' '];

/// Letter case, Unicode form, markup, closing punctuation and the kind of quotes don't count.
#[derive(Debug)]
pub struct TaskChoice<'a> {
    find: &'a str,
    /// As [`Self::searchable`] gives it.
    wanted: String,
    /// `find` starts with a box, and so is a task's whole text.
    is_whole: bool,
    change: TaskChange<'a>,
}

pub type PlacedTask = (VaultPath, Task);

/// How well `find` names a task, the best last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// Some of its words.
    Part,
    /// All that it says, apart from fields, tags and emoji.
    Whole,
    /// Its box and its whole line.
    Line,
}

impl<'a> TaskChoice<'a> {
    pub fn new(find: &'a str, change: TaskChange<'a>) -> Result<Self> {
        let find = find.trim();
        let whole = checkbox(after_bullet(find).unwrap_or(find)).map(|(_, text)| text.trim());
        let wanted = Self::searchable(whole.unwrap_or(find));
        if wanted.is_empty() {
            return Err(Error::invalid(
                "\"find\" is empty. Send some words of the task's text.",
            ));
        }
        Ok(Self {
            find,
            wanted,
            is_whole: whole.is_some(),
            change,
        })
    }

    /// A task's text in the form in which it is compared.
    pub fn searchable(text: &str) -> String {
        without_markup(text)
    }

    /// False if no task in this [`Self::searchable`] text can be the one.
    pub fn may_be_in(&self, searchable: &str) -> bool {
        without_closing_marks(&self.wanted)
            .split(' ')
            .all(|word| searchable.contains(word))
    }

    /// Of a [`Self::searchable`] text. In a script without spaces, each letter counts as a word.
    pub fn words_in(searchable: &str) -> impl Iterator<Item = &str> {
        let spaced = searchable
            .split(|c| !joins_word(c))
            .filter(|word| !word.is_empty());
        spaced.chain(searchable.matches(|c: char| c.is_alphanumeric() && !joins_word(c)))
    }

    /// The one task has all of these among its [`Self::words_in`].
    pub fn words(&self) -> impl Iterator<Item = &str> {
        Self::words_in(&self.wanted)
    }

    /// Only the tasks that fit best count. One that is only to be reopened is looked for among the
    /// closed ones of those first, and any other among the open ones.
    pub fn among<'t>(
        &self,
        tasks: impl Iterator<Item = (&'t VaultPath, &'t Task)>,
    ) -> Result<PlacedTask> {
        let tasks = tasks.filter(|(_, task)| {
            self.change.settings.state(task.status).is_some() && !task.text.is_empty()
        });
        let tasks = tasks
            .map(|(path, task)| Candidate {
                path,
                task,
                fit: self.fit(task),
            })
            .collect_vec();
        let find = quote(self.find);
        let Some(best_fit) = tasks.iter().filter_map(|candidate| candidate.fit).max() else {
            return Err(self.none_fits(&tasks));
        };
        let (best, lesser): (Vec<_>, Vec<_>) = tasks
            .iter()
            .filter(|candidate| candidate.fit.is_some())
            .partition(|candidate| candidate.fit == Some(best_fit));
        let likely = best
            .iter()
            .copied()
            .filter(|candidate| self.is_likely(candidate))
            .collect_vec();
        let others = lesser
            .into_iter()
            .filter(|candidate| self.is_likely(candidate))
            .collect_vec();

        let is_doubtful =
            self.change.done == Some(true) || (self.change.due.is_some() && !others.is_empty());
        if likely.is_empty() && is_doubtful {
            let error = Error::invalid(format!(
                "no open task is {find}. Send another's text, or use tasks to list them."
            ));
            let open = if others.is_empty() {
                String::new()
            } else {
                format!(" Open: {}.", list(&others))
            };
            return Err(error.with_excerpts(format!("Closed already: {}.{open}", list(&best))));
        }
        let chosen = if likely.is_empty() { best } else { likely };
        let only = chosen
            .iter()
            .copied()
            .exactly_one()
            .ok()
            .or_else(|| self.last_finished(&chosen));
        only.map(|only| (only.path.clone(), only.task.clone())).ok_or_else(|| {
            let error = Error::invalid(format!(
                "several tasks hold {find}. Send more of the text, a \"path\", or \"[ ] \" and the whole text. \
                 For twins in one note, use edit."
            ));
            error.with_excerpts(format!("They are {}.", list(&chosen)))
        })
    }

    fn fit(&self, task: &Task) -> Option<Fit> {
        let text = Self::searchable(&task.text);
        if !self.may_be_in(&text) {
            return None;
        }
        if text == self.wanted {
            return Some(if self.is_whole { Fit::Line } else { Fit::Whole });
        }
        let words = self
            .change
            .settings
            .without_filter(&description(&task.text));
        let wanted = without_closing_marks(&self.wanted);
        let is_wanted = |words: String| without_closing_marks(&words) == wanted;
        if is_wanted(without_markup(&words)) || is_wanted(without_decoration(&words)) {
            return Some(Fit::Whole);
        }
        (!self.is_whole && holds_words(&text, wanted)).then_some(Fit::Part)
    }

    fn is_likely(&self, candidate: &Candidate<'_>) -> bool {
        let is_open = self
            .change
            .settings
            .state(candidate.task.status)
            .is_some_and(TaskState::is_open);
        is_open != self.only_reopens()
    }

    fn only_reopens(&self) -> bool {
        self.change.done == Some(false) && self.change.due.is_none()
    }

    /// To reopen a chore that recurs is to reopen its last occurrence.
    fn last_finished<'c, 't>(&self, several: &[&'c Candidate<'t>]) -> Option<&'c Candidate<'t>> {
        let details = |candidate: &Candidate<'_>| TaskDetails::of(&candidate.task.text);
        let is_one_series = several
            .iter()
            .all(|candidate| self.is_likely(candidate) && details(candidate).recurs.is_some())
            && several
                .iter()
                .map(|candidate| (candidate.path, description(&candidate.task.text)))
                .all_equal();
        if !self.only_reopens() || !is_one_series {
            return None;
        }
        let last = several.iter().copied().max_set_by_key(|candidate| {
            let details = details(candidate);
            (
                details.completed,
                details.due.or(details.scheduled).or(details.start),
            )
        });
        last.into_iter().exactly_one().ok()
    }

    fn none_fits(&self, tasks: &[Candidate<'_>]) -> Error {
        let find = quote(self.find);
        let error = Error::invalid(format!(
            "no task holds {find} as whole words. Send fewer words, or use tasks to list them."
        ));
        let likely = tasks.iter().filter(|candidate| self.is_likely(candidate));
        let mut near = by_likeness(self.find, likely, |candidate| &candidate.task.text);
        near.truncate(NEAREST);
        if near.is_empty() {
            error
        } else {
            error.with_excerpts(format!("Nearest: {}.", list(&near)))
        }
    }
}

struct Candidate<'a> {
    path: &'a VaultPath,
    task: &'a Task,
    fit: Option<Fit>,
}

fn without_closing_marks(text: &str) -> &str {
    match text.trim_end_matches(CLOSING_MARKS) {
        "" => text,
        words => words,
    }
}

fn holds_words(text: &str, words: &str) -> bool {
    let is_inside_word = |at: usize| {
        let (before, after) = text.split_at(at);
        // A hyphen joins "re-sign" into one word.
        let before = before.strip_suffix(['-', '‐', '‑']).unwrap_or(before);
        let after = after.strip_prefix(['-', '‐', '‑']).unwrap_or(after);
        before.ends_with(joins_word) && after.starts_with(joins_word)
    };
    text.match_indices(words)
        .any(|(at, _)| !is_inside_word(at) && !is_inside_word(at + words.len()))
}

/// In Thai, Lao, Tibetan, Burmese, Khmer, Chinese, Japanese and Korean, a word may end at any
/// letter.
fn joins_word(c: char) -> bool {
    let is_unspaced = matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}')
        || matches!(c, '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}');
    (c.is_alphanumeric() || is_combining_mark(c)) && !is_unspaced
}

fn list(tasks: &[&Candidate<'_>]) -> String {
    listing(
        tasks
            .iter()
            .map(|it| format!("{} in \"{}\"", quote(&it.task.text), it.path)),
        tasks.len(),
    )
}
