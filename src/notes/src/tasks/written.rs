//! A note's checkboxes and where they stand, before any plugin's settings are applied.

use protocol::text::shorten;
use serde::{Deserialize, Serialize};

use super::Task;
use super::board::Board;
use crate::note::Note;
use crate::parts::Heading;

const HEADING_CHARS: usize = 1_000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct WrittenTasks {
    pub tasks: Vec<Task>,
    /// The offset and text of each heading that has a task right under it.
    pub(super) headings: Vec<(usize, String)>,
    pub(super) board: Option<Board>,
}

impl WrittenTasks {
    /// Takes in a note, or the part of one that starts at the offset `start`.
    pub fn add(&mut self, note: &Note, text: &str, start: usize) {
        if start == 0 && !note.tasks.is_empty() {
            self.board = Board::of(note, text);
        }
        for task in &note.tasks {
            if let Some(heading) = heading_above(note, task.offset) {
                let offset = start + heading.section.start;
                if self.headings.last().is_none_or(|(last, _)| *last != offset) {
                    self.headings.push((offset, shown_heading(&heading.text)));
                }
            }
            self.tasks.push(Task {
                offset: start + task.offset,
                ..task.clone()
            });
        }
    }

    pub fn is_board(&self) -> bool {
        self.board.is_some()
    }
}

pub fn heading_above(note: &Note, offset: usize) -> Option<&Heading> {
    let count = note
        .headings
        .partition_point(|heading| heading.section.start < offset);
    note.headings[..count].last()
}

pub fn shown_heading(text: &str) -> String {
    shorten(text, HEADING_CHARS).into_owned()
}
