//! Reading the notes that the index can't decide on, within the time allowed.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use protocol::{ErrorKind, Result};
use vault::VisibleFile;

use super::narrow::Bounds;
use super::reference;
use crate::index::catalog::{Id, IdSet};
use crate::index::content::{LARGE_WINDOW, each_window};
use crate::index::lookup::Lookup;
use crate::index::parallel::{PARALLEL_FILES, in_parallel};
use crate::query::{Haystack, Pattern, Query};
use crate::text::{Form, has_quotes};

/// Shorter than the call's own deadline, since a query that needs this long is better asked in
/// another way.
pub const TIME_ALLOWED: Duration = Duration::from_secs(10);

pub struct Reader<'a> {
    pub view: &'a Lookup<'a>,
    pub query: &'a Query,
    deadline: Instant,
    gave_up: AtomicBool,
}

impl<'a> Reader<'a> {
    pub fn new(view: &'a Lookup<'a>, query: &'a Query, deadline: Instant) -> Self {
        Self {
            view,
            query,
            deadline,
            gave_up: AtomicBool::new(false),
        }
    }

    pub fn is_late(&self) -> bool {
        let is_late = Instant::now() >= self.deadline || self.view.deadline.has_passed();
        if is_late {
            self.gave_up.store(true, Relaxed);
        }
        is_late
    }

    /// Fails if any answer so far may be wrong for lack of time.
    pub fn finish(&self) -> Result<()> {
        if self.gave_up.load(Relaxed) || (self.query.has_regex && self.is_late()) {
            let why =
                "the query takes too long. Add a plain word or a \"path\", or simplify the regex.";
            return Err(ErrorKind::TooLarge.because(why));
        }
        Ok(())
    }

    pub fn holds(&self, file: &VisibleFile) -> bool {
        reference::matches(self.query, file, &|| self.is_late()).unwrap_or(false)
    }

    fn holds_in(&self, id: Id) -> bool {
        !self.is_late()
            && self
                .view
                .open_text(id)
                .is_some_and(|file| self.holds(&file))
    }

    /// Reads all that is undecided.
    pub fn settle(&self, bounds: Bounds) -> Bounds {
        let matching = in_parallel(bounds.possible.difference(&bounds.certain), |id| {
            self.holds_in(id).then_some(())
        });
        let mut certain = bounds.certain;
        certain.extend(matching.into_iter().map(|(id, ())| id));
        Bounds::exactly(certain)
    }

    /// Those of `ranked` that match. They are read one by one, and on all cores once many have
    /// failed.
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
                let held = in_parallel(undecided, |id| self.holds_in(id).then_some(()));
                let held: IdSet = held.into_iter().map(|(id, ())| id).collect();
                ready.extend(
                    batch
                        .iter()
                        .filter(|&&id| certain.contains(id) || held.contains(id)),
                );
                failed += batch.len() - ready.len();
            }
            ready.pop_front()
        })
    }

    /// If the query has quotes or apostrophes in its words: those of `notes` that spell them just
    /// so.
    pub fn spelled_exactly(&self, notes: &IdSet) -> Option<Vec<Id>> {
        let exact = self
            .query
            .wanted_patterns()
            .filter_map(|pattern| match pattern {
                Pattern::Text { source, .. } if has_quotes(source) => {
                    Some(Pattern::text(source, Form::Caseless))
                }
                _ => None,
            });
        let exact = Some(exact.collect::<Vec<_>>()).filter(|exact| !exact.is_empty())?;
        let holds_one = |text: &str| {
            let haystack = Haystack::new(text);
            exact.iter().any(|pattern| pattern.is_in(&haystack))
        };
        let is_exact = |id| {
            let file = self.view.open_text(id).filter(|_| !self.is_late())?;
            let mut found = holds_one(file.path.name());
            let read = each_window(&file, LARGE_WINDOW, |window| {
                found = found || holds_one(window.overlapping);
                if found {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            read.ok().filter(|()| found)
        };
        Some(
            in_parallel(notes.ones(), is_exact)
                .into_iter()
                .map(|(id, ())| id)
                .collect(),
        )
    }
}
