//! A matrix with a row for each token.

use std::slice::{ChunksExact, ChunksExactMut};

use super::MISFIT;

const BLOCK_ROWS: usize = 64;

/// It has at least one row and one column.
#[derive(Clone)]
pub struct Rows {
    values: Vec<f32>,
    width: usize,
}

impl Rows {
    pub fn new(values: Vec<f32>, width: usize) -> Result<Self, String> {
        if values.is_empty() || !values.len().is_multiple_of(width) {
            return Err(MISFIT.to_owned());
        }
        Ok(Self { values, width })
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    pub fn iter(&self) -> ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    pub fn iter_mut(&mut self) -> ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.width)
    }

    /// Adds the first rows of `other`, as many as this has.
    pub fn plus(mut self, other: &Self) -> Result<Self, String> {
        if self.width != other.width || self.count() > other.count() {
            return Err(MISFIT.to_owned());
        }
        add_to(&mut self.values, &other.values);
        Ok(self)
    }

    /// Adds what `work` makes of each block of rows. Wide results for all rows at once would leave
    /// the processor's cache, and be memory that the C library gives back and asks for again in
    /// every layer.
    pub fn plus_by_blocks(
        mut self,
        work: impl Fn(Self) -> Result<Self, String>,
    ) -> Result<Self, String> {
        for block in self.values.chunks_mut(BLOCK_ROWS * self.width) {
            let more = work(Self {
                values: block.to_vec(),
                width: self.width,
            })?;
            if more.values.len() != block.len() {
                return Err(MISFIT.to_owned());
            }
            add_to(block, &more.values);
        }
        Ok(self)
    }

    pub fn sum(&self) -> Vec<f32> {
        let mut sums = vec![0.0; self.width];
        for row in self.iter() {
            add_to(&mut sums, row);
        }
        sums
    }
}

fn add_to(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}
