//! Gives notes in order, and sorts only as many as are asked for.

use std::cmp::Ordering;

use protocol::Page;

use crate::index::catalog::{Id, IdSet};

/// Each round sorts this many times more notes than the round before.
const GROWTH: usize = 8;

pub struct BestFirst<F> {
    order: F,
    rest: IdSet,
    sorted: std::vec::IntoIter<Id>,
    next_count: usize,
}

impl<F: Fn(Id, Id) -> Ordering> BestFirst<F> {
    /// `order` must break its ties by path, because ids would reveal the vault's history.
    pub fn new(notes: IdSet, page: Page, order: F) -> Self {
        let next_count = page.offset.saturating_add(page.limit).min(notes.len()) + 1;
        Self {
            order,
            rest: notes,
            sorted: Vec::new().into_iter(),
            next_count,
        }
    }

    /// Moves the next best notes from `rest` to `sorted`.
    fn sort_more(&mut self) {
        let count = self.next_count;
        let order = |a: &Id, b: &Id| (self.order)(*a, *b);
        let mut best = Vec::new();
        // Once `count` notes are known, only a note that beats the worst of them matters.
        let mut worst_kept = None;
        for id in self.rest.ones() {
            if worst_kept.is_some_and(|worst| order(&id, &worst).is_ge()) {
                continue;
            }
            best.push(id);
            if best.len() > 2 * count {
                let (_, worst, _) = best.select_nth_unstable_by(count - 1, order);
                worst_kept = Some(*worst);
                best.truncate(count);
            }
        }
        best.sort_unstable_by(order);
        best.truncate(count);
        for &id in &best {
            self.rest.remove(id);
        }
        self.sorted = best.into_iter();
        self.next_count = (count * GROWTH).min(self.rest.len() + 1);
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
