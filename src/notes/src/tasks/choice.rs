//! The one task that a few words name.

use itertools::Itertools;
use protocol::{Error, ErrorKind, Fact, Hint, Result, VaultPath};
use unicode_normalization::char::is_combining_mark;

use super::fields::description;
use super::listed::ListedTask;
use super::request::TaskRequest;
use super::{after_bullet, checkbox};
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
    request: TaskRequest<'a>,
}

pub type PlacedTask = (VaultPath, ListedTask);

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
    pub fn new(find: &'a str, request: TaskRequest<'a>) -> Result<Self> {
        let find = find.trim();
        let whole = checkbox(after_bullet(find).unwrap_or(find)).map(|(_, text)| text.trim());
        let wanted = Self::searchable(whole.unwrap_or(find));
        if wanted.is_empty() {
            let error = ErrorKind::InvalidRequest.of(Fact::EmptyFind);
            return Err(error.hint(Hint::SendTaskWords));
        }
        Ok(Self {
            find,
            wanted,
            is_whole: whole.is_some(),
            request,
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

    /// The words of a [`Self::searchable`] text. In a script without spaces, each letter counts as
    /// a word.
    pub fn words_in(searchable: &str) -> impl Iterator<Item = &str> {
        let spaced = searchable
            .split(|c| !joins_word(c))
            .filter(|word| !word.is_empty());
        spaced.chain(searchable.matches(|c: char| c.is_alphanumeric() && !joins_word(c)))
    }

    /// The task that is meant has all of these among its [`Self::words_in`].
    pub fn words(&self) -> impl Iterator<Item = &str> {
        Self::words_in(&self.wanted)
    }

    /// Only the tasks that fit best count. A task that is only to be reopened is first looked for
    /// among the closed tasks, and any other among the open tasks.
    pub fn among<'t>(
        &self,
        tasks: impl Iterator<Item = (&'t VaultPath, &'t ListedTask)>,
    ) -> Result<PlacedTask> {
        let mut candidates = Vec::new();
        for (path, task) in tasks {
            if !task.text.is_empty() {
                let fit = self.fit(task);
                candidates.push(Candidate { path, task, fit });
            }
        }
        let Some(best_fit) = candidates
            .iter()
            .filter_map(|candidate| candidate.fit)
            .max()
        else {
            return Err(self.none_fits(&candidates));
        };
        let mut best = Vec::new();
        let mut best_and_likely = Vec::new();
        let mut lesser_and_likely = Vec::new();
        for candidate in &candidates {
            if candidate.fit == Some(best_fit) {
                best.push(candidate);
                if self.is_likely(candidate) {
                    best_and_likely.push(candidate);
                }
            } else if candidate.fit.is_some() && self.is_likely(candidate) {
                lesser_and_likely.push(candidate);
            }
        }
        if !best_and_likely.is_empty() {
            return self.only_one(&best_and_likely);
        }
        let needs_open_task = self.request.done == Some(true)
            || (self.request.due.is_some() && !lesser_and_likely.is_empty());
        if needs_open_task {
            return Err(self.none_is_open(&best, &lesser_and_likely));
        }
        self.only_one(&best)
    }

    fn only_one(&self, chosen: &[&Candidate<'_>]) -> Result<PlacedTask> {
        let only = match chosen {
            [only] => Some(*only),
            several => self.last_finished(several),
        };
        let Some(only) = only else {
            let error = Error::invalid(format!("several tasks hold {}.", quote(self.find)))
                .hint(Hint::SendMoreOfTask);
            return Err(error.with_excerpts(format!("They are {}.", list(chosen))));
        };
        Ok((only.path.clone(), only.task.clone()))
    }

    fn none_is_open(&self, closed: &[&Candidate<'_>], open: &[&Candidate<'_>]) -> Error {
        let error = Error::invalid(format!("no open task is {}.", quote(self.find)))
            .hint(Hint::SendOtherTask)
            .with_excerpts(format!("Closed already: {}.", list(closed)));
        if open.is_empty() {
            return error;
        }
        error.with_excerpts(format!("Open: {}.", list(open)))
    }

    fn fit(&self, task: &ListedTask) -> Option<Fit> {
        let text = Self::searchable(&task.text);
        if !self.may_be_in(&text) {
            return None;
        }
        if text == self.wanted {
            return Some(if self.is_whole { Fit::Line } else { Fit::Whole });
        }
        let words = self
            .request
            .plugins
            .settings
            .without_filter(&description(&task.text));
        let wanted = without_closing_marks(&self.wanted);
        let is_wanted = |words: String| without_closing_marks(&words) == wanted;
        if is_wanted(without_markup(&words)) || is_wanted(without_decoration(&words)) {
            return Some(Fit::Whole);
        }
        (!self.is_whole && holds_words(&text, wanted)).then_some(Fit::Part)
    }

    /// Whether the task is in the state that the change starts from.
    fn is_likely(&self, candidate: &Candidate<'_>) -> bool {
        candidate.task.state.is_open() != self.request.only_reopens()
    }

    /// To reopen a chore that recurs is to reopen its last occurrence.
    fn last_finished<'c, 't>(&self, several: &[&'c Candidate<'t>]) -> Option<&'c Candidate<'t>> {
        let details = |candidate: &Candidate<'_>| candidate.task.details();
        let all_recur = several
            .iter()
            .all(|candidate| self.is_likely(candidate) && details(candidate).recurs.is_some());
        let are_one_series = || {
            several
                .iter()
                .map(|candidate| (candidate.path, description(&candidate.task.text)))
                .all_equal()
        };
        if !self.request.only_reopens() || !all_recur || !are_one_series() {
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
        let error = Error::invalid(format!("no task holds {find} as whole words."))
            .hint(Hint::SendFewerTaskWords);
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
    task: &'a ListedTask,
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
    let is_unspaced = matches!(
        c,
        '\u{e00}'..='\u{109f}'
            | '\u{1780}'..='\u{17ff}'
            | '\u{2e80}'..='\u{9fff}'
            | '\u{ac00}'..='\u{d7af}'
            | '\u{f900}'..='\u{faff}'
            | '\u{ff66}'..='\u{ff9f}'
            | '\u{20000}'..='\u{3ffff}'
    );
    (c.is_alphanumeric() || is_combining_mark(c)) && !is_unspaced
}

fn list(candidates: &[&Candidate<'_>]) -> String {
    let named = candidates.iter().map(|candidate| {
        let text = quote(&candidate.task.text);
        format!("{text} in \"{}\"", candidate.path)
    });
    listing(named, candidates.len())
}
