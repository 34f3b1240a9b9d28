//! Notes from the first on, without sorting those that nobody will ask for.

use std::cmp::Ordering;

use protocol::Page;

use crate::index::catalog::{Id, IdSet};

const GROWTH: usize = 8;

pub struct BestFirst<F> {
    order: F,
    rest: IdSet,
    sorted: std::vec::IntoIter<Id>,
    next_count: usize,
}

impl<F: Fn(Id, Id) -> Ordering> BestFirst<F> {
    /// `order` must end with the path, since ids tell of the vault's history.
    pub fn new(notes: IdSet, page: Page, order: F) -> Self {
        let next_count = page.offset.saturating_add(page.limit).min(notes.len()) + 1;
        Self {
            order,
            rest: notes,
            sorted: Vec::new().into_iter(),
            next_count,
        }
    }

    fn sort_more(&mut self) {
        let count = self.next_count;
        let mut best = Vec::new();
        let mut last = None;
        for id in self.rest.ones() {
            if last.is_none_or(|last| (self.order)(id, last).is_lt()) {
                best.push(id);
                if best.len() > 2 * count {
                    last = Some(
                        *best
                            .select_nth_unstable_by(count - 1, |&a, &b| (self.order)(a, b))
                            .1,
                    );
                    best.truncate(count);
                }
            }
        }
        best.sort_unstable_by(|&a, &b| (self.order)(a, b));
        best.truncate(count);
        best.iter().for_each(|&id| self.rest.remove(id));
        (self.sorted, self.next_count) =
            (best.into_iter(), (count * GROWTH).min(self.rest.len() + 1));
    }
}

impl<F: Fn(Id, Id) -> Ordering> Iterator for BestFirst<F> {
    type Item = Id;

    fn next(&mut self) -> Option<Id> {
        if self.sorted.as_slice().is_empty() {
            self.sort_more();
        }
        self.sorted.next()
    }
}
