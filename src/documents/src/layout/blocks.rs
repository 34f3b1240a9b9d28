//! Blocks: lines that are drawn one after the other, each just below the last, as in a paragraph or
//! a cell.

use std::ops::Range;

use super::lines::Line;

/// From baseline to baseline.
const WIDEST_LEADING: f64 = 1.7;
/// The loosest space of a justified line, or the one after a list's bullet.
const WIDEST_SPACE: f64 = 3.0;
const ASCENT: f64 = 0.7;
const DESCENT: f64 = 0.1;

#[derive(Debug)]
pub struct Block {
    /// Its place in the order of drawing.
    pub number: usize,
    pub lines: Vec<Line>,
    pub across: Range<f64>,
    pub down: Range<f64>,
    pub size: f64,
}

pub fn of(lines: Vec<Line>) -> Vec<Block> {
    let mut blocks = Vec::<Block>::new();
    for line in lines {
        let across = line.left..line.right;
        let size = line.size;
        let down = line.baseline - ASCENT * size..line.baseline + DESCENT * size;
        match blocks.last_mut() {
            Some(block) if block.goes_on_with(&line) => {
                block.across = hull(&block.across, &across);
                block.down = hull(&block.down, &down);
                block.lines.push(line);
            }
            _ => blocks.push(Block {
                number: blocks.len(),
                lines: vec![line],
                across,
                down,
                size,
            }),
        }
    }
    blocks
}

impl Block {
    fn goes_on_with(&self, line: &Line) -> bool {
        let Some(last) = self.lines.last() else {
            return false;
        };
        let is_beneath = line.left < self.across.end && line.right > self.across.start;
        if !is_beneath {
            return false;
        }
        if last.is_level_with(line) {
            return last.gap_to(line) < WIDEST_SPACE * line.size;
        }
        let leading = line.baseline - last.baseline;
        (0.0..WIDEST_LEADING * line.size).contains(&leading)
    }
}

/// The smallest range that holds both.
pub fn hull(a: &Range<f64>, b: &Range<f64>) -> Range<f64> {
    a.start.min(b.start)..a.end.max(b.end)
}
