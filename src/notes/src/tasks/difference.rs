//! Telling from two texts of a note that one task was moved or dropped, and nothing else changed.

use itertools::Itertools;

use super::Task;
use super::fields::{Key, Notation, description};
use super::line::TaskLine;
use super::moving::Item;
use super::written::heading_above;
use crate::lines::lines;
use crate::note::Note;

/// Each `task` is its words, without its fields.
#[derive(Debug)]
pub enum TaskDifference {
    Moved {
        task: String,
        heading: String,
        /// Whether its box is now ticked, if that has changed.
        done: Option<bool>,
    },
    Dropped {
        task: String,
        lines_below: usize,
    },
}

impl TaskDifference {
    pub fn between(old: &str, new: &str) -> Option<Self> {
        let before = Note::parse(old);
        if before.tasks.is_empty() {
            return None;
        }
        let after = Note::parse(new);
        let gone = first_missing(&before, &after)?;
        let item = Item::at(old, gone.offset).ok()?;
        let rest = item.removed_from(old);
        let task = description(&gone.text);
        if filled(&rest).eq(filled(new)) {
            let lines_below = filled(&item.outdented).count().saturating_sub(1);
            return Some(Self::Dropped { task, lines_below });
        }
        let come = first_missing(&after, &before)?;
        let moved = Item::at(new, come.offset).ok()?;
        let other_rest = moved.removed_from(new);
        let is_only_moved = filled(&rest).eq(filled(&other_rest))
            && undated(gone) == undated(come)
            && filled(&item.outdented)
                .skip(1)
                .eq(filled(&moved.outdented).skip(1));
        let heading = heading_text(&after, come)?;
        if !is_only_moved || heading_text(&before, gone) == Some(heading) {
            return None;
        }
        let done = match come.status {
            status if status == gone.status => None,
            'x' => Some(true),
            ' ' => Some(false),
            _ => return None,
        };
        Some(Self::Moved {
            task,
            heading: heading.to_owned(),
            done,
        })
    }
}

/// The first task of `note` that `other` doesn't have under the same heading.
fn first_missing<'a>(note: &'a Note, other: &Note) -> Option<&'a Task> {
    let key = |note: &Note, task: &Task| {
        let heading = note
            .headings
            .partition_point(|heading| heading.section.start < task.offset);
        (heading, task.status, task.text.clone())
    };
    let mut others = other.tasks.iter().map(|task| key(other, task)).counts();
    note.tasks
        .iter()
        .find(|task| match others.get_mut(&key(note, task)) {
            Some(0) | None => true,
            Some(count) => {
                *count -= 1;
                false
            }
        })
}

fn heading_text<'a>(note: &'a Note, task: &Task) -> Option<&'a str> {
    Some(&heading_above(note, task.offset)?.text)
}

/// The task's line without what ticking it changes.
fn undated(task: &Task) -> Option<String> {
    let mut line = TaskLine::parse(&format!("- [ ] {}", task.text), Notation::Emoji)?;
    line.remove(Key::Completion);
    Some(line.to_string())
}

fn filled(text: &str) -> impl Iterator<Item = &str> {
    lines(text)
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
}
