//! The parts of a note that `line:`, `block:`, `section:` and `task:` look at, one at a time.

use std::ops::Range;

use itertools::Itertools;
use notes::{BlockKind, Note};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Line,
    /// A paragraph, quote, table or the like. Each item of a list is one, without the items under
    /// it.
    Block,
    /// From one heading to the next, of any level.
    Section,
    Task,
    /// As in Obsidian's search, any character but a space ticks a box.
    OpenTask,
    DoneTask,
}

impl Unit {
    /// Those that start `within` a part of the text, in order. `note` parses the text, which lines
    /// don't need.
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
        let mut after = text.get(bullet..)?.split_once('[')?.1.chars();
        let is_open = after.next()? == ' ';
        let start = text.len() - after.as_str().strip_prefix(']')?.len();
        let block = blocks.get(blocks.partition_point(|block| block.end <= bullet))?;
        // A quote is one block, whatever tasks it holds.
        let end = lines(text, start..block.end)
            .skip(1)
            .find(|line| starts_item(&text[line.clone()]));
        (self == Self::Task || is_open == (self == Self::OpenTask))
            .then(|| start..end.map_or(block.end, |it| it.start))
    }
}

/// Without their ends.
fn lines(text: &str, within: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    text.get(within.clone())
        .unwrap_or_default()
        .split_inclusive('\n')
        .scan(within.start, |start, line| {
            let range = *start..*start + line.trim_end_matches(['\n', '\r']).len();
            *start += line.len();
            Some(range)
        })
}

fn blocks(text: &str, note: &Note) -> Vec<Range<usize>> {
    let mut ranges = Vec::from_iter(
        note.frontmatter
            .as_ref()
            .map(|frontmatter| frontmatter.yaml.clone()),
    );
    for block in &note.top_blocks {
        let items = lines(text, block.range.clone())
            .take_while(|_| block.kind == BlockKind::List)
            .filter(|line| starts_item(&text[line.clone()]));
        ranges.extend(split_at(block.range.clone(), items.map(|line| line.start)));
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
