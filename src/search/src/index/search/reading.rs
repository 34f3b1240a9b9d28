//! Reading the notes that the index can't decide on, within the time allowed.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use protocol::{ErrorKind, Hint, Result};
use vault::VisibleFile;

use super::narrow::Bounds;
use super::reference;
use crate::index::catalog::{Id, IdSet};
use crate::index::content::{LARGE_WINDOW, each_window};
use crate::index::lookup::Lookup;
use crate::index::parallel::{PARALLEL_FILES, filter_in_parallel};
use crate::query::{Haystack, Pattern, Query};
use crate::text::{Form, has_quotes};

/// Shorter than the call's own deadline, since a query that needs this long is better asked in
/// another way.
pub const TIME_ALLOWED: Duration = Duration::from_secs(10);

pub struct Reader<'a> {
    pub lookup: &'a Lookup<'a>,
    pub query: &'a Query,
    deadline: Instant,
    gave_up: AtomicBool,
}

impl<'a> Reader<'a> {
    pub fn new(lookup: &'a Lookup<'a>, query: &'a Query, deadline: Instant) -> Self {
        Self {
            lookup,
            query,
            deadline,
            gave_up: AtomicBool::new(false),
        }
    }

    pub fn is_late(&self) -> bool {
        let is_late = Instant::now() >= self.deadline || self.lookup.deadline.has_passed();
        if is_late {
            self.gave_up.store(true, Relaxed);
        }
        is_late
    }

    /// Fails if any answer so far may be wrong for lack of time.
    pub fn finish(&self) -> Result<()> {
        if self.gave_up.load(Relaxed) || (self.query.has_regex && self.is_late()) {
            let why = "the query takes too long.";
            return Err(ErrorKind::TooLarge.because(why).hint(Hint::NarrowQuery));
        }
        Ok(())
    }

    pub fn holds(&self, file: &VisibleFile) -> bool {
        reference::matches(self, file).unwrap_or(false)
    }

    fn holds_in(&self, id: Id) -> bool {
        !self.is_late()
            && self
                .lookup
                .open_text(id)
                .is_some_and(|file| self.holds(&file))
    }

    /// Reads every note that is possible but not certain.
    pub fn settle(&self, bounds: Bounds) -> Bounds {
        let undecided = bounds.possible.difference(&bounds.certain);
        let matching = filter_in_parallel(undecided, |id| self.holds_in(id));
        let mut certain = bounds.certain;
        certain.extend(matching);
        Bounds::exactly(certain)
    }

    /// The notes of `ranked` that match. At first the notes are read one by one. Once many have
    /// failed to match, they are read in growing batches on all cores.
    pub fn matching(
        &self,
        mut ranked: impl Iterator<Item = Id>,
        certain: &IdSet,
    ) -> impl Iterator<Item = Id> {
        let mut ready = VecDeque::new();
        let mut failed = 0;
        std::iter::from_fn(move || {
            while ready.is_empty() && failed < PARALLEL_FILES {
                let id = ranked.next()?;
                if certain.contains(id) || self.holds_in(id) {
                    return Some(id);
                }
                failed += 1;
            }
            while ready.is_empty() {
                let batch: Vec<_> = ranked.by_ref().take(failed).collect();
                if batch.is_empty() || self.is_late() {
                    return None;
                }
                let undecided = batch.iter().copied().filter(|&id| !certain.contains(id));
                let passed = filter_in_parallel(undecided, |id| self.holds_in(id));
                let passed: IdSet = passed.into_iter().collect();
                for &id in &batch {
                    if certain.contains(id) || passed.contains(id) {
                        ready.push_back(id);
                    }
                }
                failed += batch.len() - ready.len();
            }
            ready.pop_front()
        })
    }

    /// The notes that spell a word of the query with the very same quotes or apostrophes. `None`
    /// if the query's words have no such characters.
    pub fn spelled_exactly(&self, notes: &IdSet) -> Option<Vec<Id>> {
        let mut exact = Vec::new();
        for pattern in self.query.wanted_patterns() {
            if let Pattern::Text { source, .. } = pattern
                && has_quotes(source)
            {
                exact.push(Pattern::text(source, Form::Caseless));
            }
        }
        if exact.is_empty() {
            return None;
        }
        Some(filter_in_parallel(notes.ones(), |id| {
            self.holds_any(id, &exact)
        }))
    }

    /// Whether the note's name or text holds one of the patterns.
    fn holds_any(&self, id: Id, patterns: &[Pattern]) -> bool {
        let Some(file) = self.lookup.open_text(id) else {
            return false;
        };
        if self.is_late() {
            return false;
        }
        let is_in = |text: &str| {
            let haystack = Haystack::new(text);
            patterns.iter().any(|pattern| pattern.is_in(&haystack))
        };
        let mut is_found = is_in(file.path.name());
        let read = each_window(&file, LARGE_WINDOW, |window| {
            is_found = is_found || is_in(window.overlapping);
            if is_found {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        read.is_ok() && is_found
    }
}
