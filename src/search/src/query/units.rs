//! The parts of a note that `line:`, `block:`, `section:` and `task:` look at, one at a time.

use std::ops::Range;

use itertools::Itertools;
use notes::{BlockKind, Note};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Line,
    /// A paragraph, quote, table or the like. Each item of a list is a block, without the items
    /// under it.
    Block,
    /// From one heading to the next, of any level.
    Section,
    Task,
    /// As in Obsidian's search, any character but a space ticks a box.
    OpenTask,
    DoneTask,
}

impl Unit {
    /// The units that start `within` a part of the text, in order. `note` parses the text, and
    /// isn't called for lines.
    pub fn ranges<'a>(
        self,
        text: &str,
        within: Range<usize>,
        note: impl FnOnce() -> &'a Note,
    ) -> Vec<Range<usize>> {
        let mut ranges = match self {
            Self::Line => return lines(text, within).collect(),
            Self::Block => blocks(text, note()),
            Self::Section => split_at(
                0..text.len(),
                note().headings.iter().map(|heading| heading.section.start),
            ),
            Self::Task | Self::OpenTask | Self::DoneTask => {
                let note = note();
                let blocks = blocks(text, note);
                note.tasks
                    .iter()
                    .filter_map(|task| self.task_text(text, task.offset, &blocks))
                    .collect()
            }
        };
        ranges.retain(|range| within.contains(&range.start));
        ranges
    }

    /// From after the box to the end of the item, if the task is of this kind.
    fn task_text(self, text: &str, bullet: usize, blocks: &[Range<usize>]) -> Option<Range<usize>> {
        let (_, in_box) = text.get(bullet..)?.split_once('[')?;
        let mut chars = in_box.chars();
        let is_open = chars.next()? == ' ';
        let own_kind = if is_open {
            Self::OpenTask
        } else {
            Self::DoneTask
        };
        if self != Self::Task && self != own_kind {
            return None;
        }
        let after_box = chars.as_str().strip_prefix(']')?;
        let start = text.len() - after_box.len();
        let block = blocks.get(blocks.partition_point(|block| block.end <= bullet))?;
        // A quote is one block, however many tasks it holds. So the task ends at the next item.
        let mut later_lines = lines(text, start..block.end).skip(1);
        match later_lines.find(|line| starts_item(&text[line.clone()])) {
            Some(next_item) => Some(start..next_item.start),
            None => Some(start..block.end),
        }
    }
}

/// The range of each line, without its line end.
fn lines(text: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut next_start = within.start;
    let part = text.get(within).unwrap_or_default();
    part.split_inclusive('\n').map(move |line| {
        let start = next_start;
        next_start += line.len();
        start..start + line.trim_end_matches(['\n', '\r']).len()
    })
}

fn blocks(text: &str, note: &Note) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    if let Some(frontmatter) = &note.frontmatter {
        ranges.push(frontmatter.yaml.clone());
    }
    for block in &note.top_blocks {
        let range = block.range.clone();
        if block.kind == BlockKind::List {
            let items = lines(text, range.clone()).filter(|line| starts_item(&text[line.clone()]));
            ranges.extend(split_at(range, items.map(|line| line.start)));
        } else if !range.is_empty() {
            ranges.push(range);
        }
    }
    ranges
}

fn starts_item(line: &str) -> bool {
    let item = line.trim_start_matches([' ', '\t', '>']);
    let after_number = item.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_number.len() < item.len() {
        &['.', ')']
    } else {
        &['-', '*', '+']
    };
    after_number
        .strip_prefix(marks)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

fn split_at(whole: Range<usize>, cuts: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let edges = [whole.start].into_iter().chain(cuts).chain([whole.end]);
    edges
        .tuple_windows()
        .map(|(start, end)| start..end)
        .filter(|range| !range.is_empty())
        .collect()
}
