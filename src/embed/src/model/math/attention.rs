//! Self-attention with several heads. It works on rows that hold a token's query, key and value
//! side by side.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

use super::{MISFIT, Rows};

thread_local! {
    static MULTIPLIER: GemmExecutor<f32> = GemmExecutor::new();
}

#[derive(Clone, Copy)]
pub struct Attention {
    pub heads: usize,
    /// A token sees only the tokens at most this far away.
    pub reach: usize,
}

impl Attention {
    /// What the first `wanted` tokens take from all.
    pub fn apply(self, tokens: &Rows, wanted: usize) -> Result<Rows, String> {
        if !tokens.width().is_multiple_of(self.heads.saturating_mul(3)) {
            return Err(MISFIT.to_owned());
        }
        let count = tokens.count();
        let width = tokens.width() / 3;
        let wanted = wanted.min(count);
        let size = width / self.heads;
        let columns = |start: usize, rows: usize| {
            Matrix::from_slice_with_strides([rows, size], &tokens.values()[start..], [3 * width, 1])
                .map_err(|_| MISFIT)
        };
        let multiply = |product: &mut [f32], a: Matrix<'_>, b: Matrix<'_>, alpha: f32| {
            let options = GemmOptions {
                alpha,
                ..GemmOptions::default()
            };
            let a = GemmInputA::Unpacked(a);
            let b = GemmInputB::Unpacked(b);
            MULTIPLIER
                .with(|multiplier| multiplier.gemm(product, a, b, options))
                .map_err(|_| MISFIT)
        };
        let mut shares = vec![0.0; wanted * count];
        let mut taken = vec![0.0; wanted * size];
        let mut all = Rows::new(vec![0.0; wanted * width], width)?;
        for start in (0..width).step_by(size) {
            let keys = columns(width + start, count)?;
            let queries = columns(start, wanted)?;
            let scale = (size as f32).sqrt().recip();
            multiply(&mut shares, queries, keys.transposed(), scale)?;
            for (place, row) in shares.chunks_exact_mut(count).enumerate() {
                self.share_out(place, row);
            }
            let values = columns(2 * width + start, count)?;
            let weights = Matrix::from_data([wanted, count], &shares[..]);
            multiply(&mut taken, weights, values, 1.0)?;
            for (row, taken) in all.iter_mut().zip(taken.chunks_exact(size)) {
                row[start..start + size].copy_from_slice(taken);
            }
        }
        Ok(all)
    }

    /// Turns the scores of the token at `place` into shares that add up to 1. A token that is out
    /// of reach gets no share.
    fn share_out(self, place: usize, scores: &mut [f32]) {
        let first = place.saturating_sub(self.reach);
        let last = place.saturating_add(self.reach).min(scores.len() - 1);
        scores[..first].fill(0.0);
        scores[last + 1..].fill(0.0);
        Softmax::new_mut(&mut scores[first..=last]).dispatch();
    }
}

/// Rotary position embedding: queries and keys are turned by angles that grow with the token's
/// place.
pub struct Rotation {
    sines: Rows,
    cosines: Rows,
}

impl Rotation {
    pub fn new(base: f32, head_size: usize, places: usize) -> Result<Self, String> {
        let pairs = head_size / 2;
        let mut sines = Vec::new();
        let mut cosines = Vec::new();
        for place in 0..places {
            for pair in 0..pairs {
                let frequency = base.powf(-(pair as f32) / pairs as f32);
                let angle = place as f32 * frequency;
                sines.push(angle.sin());
                cosines.push(angle.cos());
            }
        }
        Ok(Self {
            sines: Rows::new(sines, pairs)?,
            cosines: Rows::new(cosines, pairs)?,
        })
    }

    pub fn apply(&self, tokens: &mut Rows) {
        let pairs = self.sines.width();
        // The queries and keys are turned, and the values are not.
        let turned = tokens.width() / 3 * 2;
        let angles_by_place = self.sines.iter().zip(self.cosines.iter());
        for (row, (sines, cosines)) in tokens.iter_mut().zip(angles_by_place) {
            for head in row[..turned].chunks_exact_mut(2 * pairs) {
                let (xs, ys) = head.split_at_mut(pairs);
                let points = xs.iter_mut().zip(ys);
                let angles = sines.iter().zip(cosines);
                for ((x, y), (sine, cosine)) in points.zip(angles) {
                    let turned_x = *x * cosine - *y * sine;
                    *y = *y * cosine + *x * sine;
                    *x = turned_x;
                }
            }
        }
    }
}
