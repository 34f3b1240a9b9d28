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
        match bands
            .last_mut()
            .filter(|band| block.down.start < band.down.end)
        {
            Some(band) => {
                band.down = hull(&band.down, &block.down);
                band.blocks.push(block);
            }
            None => bands.push(Band {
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
    bands[seed].gaps(width).into_iter().find_map(|mut gutter| {
        let mut passes = |band: &&Band| {
            let widest = band
                .gaps(gutter.clone())
                .into_iter()
                .max_by(|a, b| (a.end - a.start).total_cmp(&(b.end - b.start)));
            widest.map(|rest| gutter = rest).is_some()
        };
        let end = seed + bands[seed..].iter().take_while(&mut passes).count();
        let mut span = seed - bands[..seed].iter().rev().take_while(&mut passes).count()..end;
        if let [first, second, rest @ ..] = &bands[span.clone()] {
            let is_double_spaced = rest.first().is_some_and(|third| second.is_in_margin(third));
            span.start += usize::from(first.is_in_margin(second) && !is_double_spaced);
        }
        if let [rest @ .., inner, last] = &bands[span.clone()] {
            let is_double_spaced = rest.last().is_some_and(|third| inner.is_in_margin(third));
            span.end -= usize::from(last.is_in_margin(inner) && !is_double_spaced);
        }
        let middle = gutter.start.midpoint(gutter.end);
        are_columns(&bands[span.clone()], middle).then_some((span, middle))
    })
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
        let most_are = |test: &dyn Fn(&Line) -> bool| {
            5 * lines.iter().filter(|line| test(line)).count() >= 3 * lines.len()
        };
        let widest = lines.iter().map(|line| line.width()).fold(0.0, f64::max);
        let is_prose =
            || lines.len() >= 3 && most_are(&|line| is_wordy(line) && line.width() > 0.65 * widest);
        match is_drawn_by_side {
            true => lines.iter().filter(|line| is_wordy(line)).count() >= 2,
            false => is_drawn_by_line && is_prose(),
        }
    };
    is_column(false) && is_column(true)
}

fn is_wordy(line: &Line) -> bool {
    line.text.matches(' ').nth(1).is_some()
        || line.text.matches(is_chinese_or_japanese).nth(7).is_some()
}

fn reads_leftwards(blocks: &[Block]) -> bool {
    let lines = || blocks.iter().flat_map(|block| &block.lines);
    2 * lines()
        .filter(|line| is_mostly_right_to_left(&line.text))
        .count()
        > lines().count()
}
