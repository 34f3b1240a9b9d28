//! One glyph, placed as if the page were turned so that it reads from left to right.

use hayro_interpret::kurbo::{Point, Vec2};

/// In ems above the baseline.
const MIDDLE_HEIGHT: f64 = 0.3;

#[derive(Debug, Clone)]
pub struct Glyph {
    /// Empty if unknown.
    pub text: String,
    pub quarter_turns: usize,
    pub left: f64,
    pub right: f64,
    /// Grows down the page.
    pub baseline: f64,
    pub size: f64,
}

impl Glyph {
    /// `em` is one em along the writing direction, and `advance` is in ems.
    pub fn new(text: String, origin: Point, em: Vec2, advance: f64, size: f64) -> Self {
        let is_horizontal = em.x.abs() >= em.y.abs();
        let quarter_turns = if is_horizontal && em.x >= 0.0 {
            0
        } else if is_horizontal {
            2
        } else if em.y >= 0.0 {
            1
        } else {
            3
        };
        let upright = |mut point: Point| {
            for _ in 0..quarter_turns {
                point = Point::new(point.y, -point.x);
            }
            point
        };
        let start = upright(origin);
        let end = upright(origin + em * advance);
        // A bitmap font may be scaled by its own matrix, which leaves only the width to go by.
        let size = if advance > 4.0 {
            size * advance * 1.8
        } else {
            size
        };
        Self {
            text,
            quarter_turns,
            left: start.x.min(end.x),
            right: start.x.max(end.x),
            baseline: start.y,
            size,
        }
    }

    /// This glyph, as wide as both.
    pub fn covering(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            right: self.right.max(other.right),
            ..self
        }
    }

    /// The middle of a small letter, on the page as it is shown.
    pub fn middle(&self) -> Point {
        let across = self.left.midpoint(self.right);
        let mut point = Point::new(across, self.baseline - MIDDLE_HEIGHT * self.size);
        for _ in 0..self.quarter_turns {
            point = Point::new(-point.y, point.x);
        }
        point
    }

    pub fn is_finite(&self) -> bool {
        (self.left + self.right + self.baseline + self.size).is_finite()
    }

    pub fn is_space(&self) -> bool {
        !self.text.is_empty() && self.text.chars().all(char::is_whitespace)
    }
}
