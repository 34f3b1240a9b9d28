//! Lines: glyphs that are drawn one after the other on one baseline. A wide gap, as between cells,
//! ends a line.

use super::{Glyph, words};

/// Leaves room for superscripts.
const BASELINE_SHIFT: f64 = 0.5;
/// Narrower than the gutter between two columns. A loose justified line may be split too, and is
/// joined later.
const WIDEST_SPACE: f64 = 0.8;

#[derive(Debug)]
pub struct Line {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
}

impl Line {
    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn is_level_with(&self, other: &Self) -> bool {
        (self.baseline - other.baseline).abs() < BASELINE_SHIFT * self.size.max(other.size)
    }

    /// The space between the two, across the page. Negative if one is above the other.
    pub fn gap_to(&self, other: &Self) -> f64 {
        (other.left - self.right).max(self.left - other.right)
    }
}

/// In the order of drawing.
pub fn of(glyphs: Vec<Glyph>) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut run = Vec::<Glyph>::new();
    let mut left = f64::MAX;
    let mut right = f64::MIN;
    for glyph in glyphs {
        if let Some(last) = run.last() {
            let size = last.size.max(glyph.size);
            let gap = (glyph.left - right).max(left - glyph.right);
            let shift = (glyph.baseline - last.baseline).abs();
            if shift > BASELINE_SHIFT * size || gap > WIDEST_SPACE * size {
                lines.extend(line(std::mem::take(&mut run)));
                left = f64::MAX;
                right = f64::MIN;
            }
        }
        left = left.min(glyph.left);
        right = right.max(glyph.right);
        run.push(glyph);
    }
    lines.extend(line(run));
    lines
}

fn line(glyphs: Vec<Glyph>) -> Option<Line> {
    let inked = || glyphs.iter().filter(|glyph| !glyph.is_space());
    let left = inked().map(|glyph| glyph.left).min_by(f64::total_cmp)?;
    let right = inked().map(|glyph| glyph.right).max_by(f64::total_cmp)?;
    // The glyph of median size stands for the line. The largest may be a drop cap or a bullet.
    let mut by_size: Vec<_> = inked().collect();
    let middle = by_size.len() / 2;
    let (_, median, _) = by_size.select_nth_unstable_by(middle, |a, b| a.size.total_cmp(&b.size));
    let baseline = median.baseline;
    let size = median.size;
    let text = words::spell(glyphs, size);
    if text.is_empty() {
        return None;
    }
    Some(Line {
        text,
        left,
        right,
        baseline,
        size,
    })
}
