//! Cutting lists so that a reply stays within its allowance.

use serde::Serialize;

use crate::{ErrorKind, Hint, Result, Room, json_chars, limits};

/// Kept free for a reply's keys, `nextOffset`, `run` and `replayed`.
const ENVELOPE_CHARS: usize = 300;

#[derive(Debug, Clone, Copy)]
pub struct Page {
    pub offset: usize,
    pub limit: usize,
    /// Characters left for the entries.
    pub room: usize,
}

impl Page {
    /// The allowance grows with a `limit` above the default.
    pub fn new(offset: Option<u64>, limit: Option<u64>) -> Result<Self> {
        let limit = checked_limit(limit, limits::PAGE_DEFAULT_ENTRIES, limits::PAGE_ENTRIES)?;
        let allowance = limits::REPLY_CHARS * limit.div_ceil(limits::PAGE_DEFAULT_ENTRIES);
        let offset = usize::try_from(offset.unwrap_or(0)).unwrap_or(usize::MAX);
        Ok(Self {
            offset,
            limit,
            room: allowance - ENVELOPE_CHARS,
        })
    }

    /// The most bytes that a page of `read` may hold.
    pub fn read_limit(limit: Option<u64>) -> Result<usize> {
        checked_limit(limit, limits::READ_DEFAULT_BYTES, limits::READ_BYTES)
    }

    /// Leaves room for another part of the reply.
    pub fn beside(self, part: &impl Serialize) -> Self {
        Self {
            room: self.room.saturating_sub(json_chars(part)),
            ..self
        }
    }

    /// This page of `all`, and `nextOffset`.
    pub fn cut<T: Serialize>(self, all: impl IntoIterator<Item = T>) -> (Vec<T>, Option<usize>) {
        self.cut_with(all, Some)
    }

    /// Like [`Self::cut`], but builds only the page's entries. One that has vanished is passed
    /// over.
    pub fn cut_with<S, T: Serialize>(
        self,
        all: impl IntoIterator<Item = S>,
        mut build: impl FnMut(S) -> Option<T>,
    ) -> (Vec<T>, Option<usize>) {
        let mut entries = Vec::new();
        let mut room = Room::chars(self.room);
        for (position, source) in all.into_iter().enumerate().skip(self.offset) {
            if entries.len() == self.limit {
                return (entries, Some(position));
            }
            let Some(entry) = build(source) else { continue };
            if !room.take_entry(&entry) {
                if !entries.is_empty() {
                    return (entries, Some(position));
                }
                // A page holds one entry however large it is, or paging would never end.
                room = Room::chars(0);
            }
            entries.push(entry);
        }
        (entries, None)
    }
}

/// A client that must send every field sends 0 for none.
fn checked_limit(limit: Option<u64>, default: usize, most: usize) -> Result<usize> {
    match limit.map(usize::try_from) {
        None | Some(Ok(0)) => Ok(default),
        Some(Ok(limit)) if limit <= most => Ok(limit),
        Some(_) => Err(ErrorKind::TooLarge
            .because(format!("\"limit\" is at most {most}."))
            .hint(Hint::PageWithOffset)),
    }
}
