//! Reading order: from the top down, but one column after the other. A table is read row by row.

use std::ops::Range;

use super::bidi::is_mostly_right_to_left;
use super::blocks::{Block, hull};
use super::lines::Line;
use super::words::is_chinese_or_japanese;

const NARROWEST_GUTTER: f64 = 0.6;
/// A single line this far above or below the columns is a page's header or footer.
const MARGIN: f64 = 1.5;
/// A page with more is a chart or a map, and keeps the order of drawing.
const MOST_BLOCKS: usize = 1_500;

/// Blocks that stand side by side.
struct Band {
    blocks: Vec<Block>,
    down: Range<f64>,
}

pub fn reading_order(blocks: Vec<Block>) -> Vec<Line> {
    if blocks.len() > MOST_BLOCKS {
        return blocks.into_iter().flat_map(|block| block.lines).collect();
    }
    let mut bands = bands(blocks);
    let Some((span, gutter)) = (0..bands.len()).find_map(|seed| columns_around(&bands, seed))
    else {
        return bands.into_iter().flat_map(Band::into_lines).collect();
    };
    let blocks_of = |bands: Vec<Band>| {
        bands
            .into_iter()
            .flat_map(|band| band.blocks)
            .collect::<Vec<_>>()
    };
    let below = blocks_of(bands.split_off(span.end));
    let columns = blocks_of(bands.split_off(span.start));
    let starts_right = reads_leftwards(&columns);
    let (first, second) = columns
        .into_iter()
        .partition(|block| (block.across.start > gutter) == starts_right);
    [blocks_of(bands), first, second, below]
        .into_iter()
        .flat_map(reading_order)
        .collect()
}

fn bands(mut blocks: Vec<Block>) -> Vec<Band> {
    blocks.sort_by(|a, b| a.down.start.total_cmp(&b.down.start));
    let mut bands = Vec::<Band>::new();
    for block in blocks {
        match bands.last_mut() {
            Some(band) if block.down.start < band.down.end => {
                band.down = hull(&band.down, &block.down);
                band.blocks.push(block);
            }
            _ => bands.push(Band {
                down: block.down.clone(),
                blocks: vec![block],
            }),
        }
    }
    bands
}

impl Band {
    fn into_lines(mut self) -> impl Iterator<Item = Line> {
        let is_one_row = self
            .blocks
            .iter()
            .all(|block| block.lines.len() == 1 && block.down.start < self.blocks[0].down.end);
        if !is_one_row {
            self.blocks.sort_by_key(|block| block.number);
        } else if reads_leftwards(&self.blocks) {
            self.blocks
                .sort_by(|a, b| b.across.end.total_cmp(&a.across.end));
        } else {
            self.blocks
                .sort_by(|a, b| a.across.start.total_cmp(&b.across.start));
        }
        self.blocks.into_iter().flat_map(|block| block.lines)
    }

    /// The smallest font size in the band.
    fn size(&self) -> f64 {
        self.blocks
            .iter()
            .map(|block| block.size)
            .fold(f64::MAX, f64::min)
    }

    /// The stretches of `within` that no block covers, and that are wide enough for a gutter.
    fn gaps(&self, within: Range<f64>) -> Vec<Range<f64>> {
        let mut covered: Vec<_> = self
            .blocks
            .iter()
            .map(|block| block.across.clone())
            .collect();
        covered.sort_by(|a, b| a.start.total_cmp(&b.start));
        let mut gaps = Vec::new();
        let mut start = within.start;
        for next in covered.into_iter().chain([within.end..within.end]) {
            gaps.push(start..next.start.min(within.end));
            start = start.max(next.end);
        }
        let narrowest = NARROWEST_GUTTER * self.size();
        gaps.retain(|gap| gap.end - gap.start > narrowest);
        gaps
    }

    fn is_in_margin(&self, inner: &Self) -> bool {
        let apart = (inner.down.start - self.down.end).max(self.down.start - inner.down.end);
        self.down.end - self.down.start < MARGIN * self.size() && apart > MARGIN * self.size()
    }
}

/// The bands around `seed` that a gutter splits into columns, and where that gutter is.
fn columns_around(bands: &[Band], seed: usize) -> Option<(Range<usize>, f64)> {
    let width = bands[seed]
        .blocks
        .iter()
        .map(|block| block.across.clone())
        .reduce(|a, b| hull(&a, &b))?;
    for mut gutter in bands[seed].gaps(width) {
        let end = seed + count_passed(bands[seed..].iter(), &mut gutter);
        let start = seed - count_passed(bands[..seed].iter().rev(), &mut gutter);
        let span = without_header_and_footer(bands, start..end);
        let middle = gutter.start.midpoint(gutter.end);
        if are_columns(&bands[span.clone()], middle) {
            return Some((span, middle));
        }
    }
    None
}

/// How many of `bands` the gutter runs through. It narrows to what they leave free.
fn count_passed<'a>(bands: impl Iterator<Item = &'a Band>, gutter: &mut Range<f64>) -> usize {
    let width = |gap: &Range<f64>| gap.end - gap.start;
    let mut passed = 0;
    for band in bands {
        let gaps = band.gaps(gutter.clone()).into_iter();
        let Some(widest) = gaps.max_by(|a, b| width(a).total_cmp(&width(b))) else {
            break;
        };
        *gutter = widest;
        passed += 1;
    }
    passed
}

fn without_header_and_footer(bands: &[Band], mut span: Range<usize>) -> Range<usize> {
    if let [first, second, rest @ ..] = &bands[span.clone()] {
        let is_double_spaced = rest.first().is_some_and(|third| second.is_in_margin(third));
        if first.is_in_margin(second) && !is_double_spaced {
            span.start += 1;
        }
    }
    if let [rest @ .., inner, last] = &bands[span.clone()] {
        let is_double_spaced = rest.last().is_some_and(|third| inner.is_in_margin(third));
        if last.is_in_margin(inner) && !is_double_spaced {
            span.end -= 1;
        }
    }
    span
}

/// Whether the two sides are columns of text, and not of a table.
fn are_columns(bands: &[Band], gutter: f64) -> bool {
    let mut blocks: Vec<_> = bands.iter().flat_map(|band| &band.blocks).collect();
    blocks.sort_by_key(|block| block.number);
    let is_right = |block: &&Block| block.across.start > gutter;
    let crossings: Vec<_> = blocks
        .windows(2)
        .filter(|pair| is_right(&pair[0]) != is_right(&pair[1]))
        .collect();
    // A table's cells are drawn whole. Columns are drawn whole too, or else line by line across the
    // page.
    let is_drawn_by_side = crossings.len() <= 2;
    let is_drawn_by_line = crossings
        .iter()
        .filter(|pair| pair[0].lines.len() > 1)
        .count()
        <= 2;
    let is_column = |side: bool| {
        let lines: Vec<_> = blocks
            .iter()
            .filter(|block| is_right(block) == side)
            .flat_map(|block| &block.lines)
            .collect();
        if is_drawn_by_side {
            lines.iter().filter(|line| is_wordy(line)).count() >= 2
        } else {
            is_drawn_by_line && is_prose(&lines)
        }
    };
    is_column(false) && is_column(true)
}

/// Whether at least three in five lines are wordy and nearly fill the column.
fn is_prose(lines: &[&Line]) -> bool {
    let widest = lines.iter().map(|line| line.width()).fold(0.0, f64::max);
    let full_lines = lines
        .iter()
        .filter(|line| is_wordy(line) && line.width() > 0.65 * widest)
        .count();
    lines.len() >= 3 && 5 * full_lines >= 3 * lines.len()
}

/// Whether the line has three words, or eight Chinese or Japanese characters.
fn is_wordy(line: &Line) -> bool {
    line.text.matches(' ').nth(1).is_some()
        || line.text.matches(is_chinese_or_japanese).nth(7).is_some()
}

fn reads_leftwards(blocks: &[Block]) -> bool {
    let lines = || blocks.iter().flat_map(|block| &block.lines);
    let leftward_lines = lines()
        .filter(|line| is_mostly_right_to_left(&line.text))
        .count();
    2 * leftward_lines > lines().count()
}
