//! A page of a list, and the list's length if that is asked for.

use protocol::Page;
use serde::Serialize;

#[derive(Debug, Clone, Copy)]
pub struct Paging {
    pub page: Page,
    pub count: bool,
}

pub struct Paged<T> {
    pub entries: Vec<T>,
    pub next_offset: Option<usize>,
    pub total: Option<usize>,
}

impl Paging {
    /// As [`Page::cut_with`]. Only a count goes through all of the list.
    pub(super) fn cut<S, T: Serialize>(
        self,
        all: impl IntoIterator<Item = S>,
        build: impl FnMut(S) -> Option<T>,
    ) -> Paged<T> {
        let mut all = all.into_iter().fuse();
        let mut taken = 0;
        let (entries, next_offset) = self
            .page
            .cut_with(all.by_ref().inspect(|_| taken += 1), build);
        Paged {
            entries,
            next_offset,
            total: self.count.then(|| taken + all.count()),
        }
    }

    pub(super) fn beside(self, part: &impl Serialize) -> Self {
        Self {
            page: self.page.beside(part),
            ..self
        }
    }
}
