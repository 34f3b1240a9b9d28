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
    /// A token sees only those at most this far away.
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
            multiply(
                &mut shares,
                columns(start, wanted)?,
                keys.transposed(),
                (size as f32).sqrt().recip(),
            )?;
            for (place, row) in shares.chunks_exact_mut(count).enumerate() {
                let (seen, after) =
                    row.split_at_mut(place.saturating_add(self.reach).min(count - 1) + 1);
                let (before, seen) = seen.split_at_mut(place.saturating_sub(self.reach));
                before.fill(0.0);
                after.fill(0.0);
                Softmax::new_mut(seen).dispatch();
            }
            let values = columns(2 * width + start, count)?;
            multiply(
                &mut taken,
                Matrix::from_data([wanted, count], &shares[..]),
                values,
                1.0,
            )?;
            for (row, taken) in all.iter_mut().zip(taken.chunks_exact(size)) {
                row[start..start + size].copy_from_slice(taken);
            }
        }
        Ok(all)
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
        let angle =
            move |at: usize| (at / pairs) as f32 * base.powf(-((at % pairs) as f32) / pairs as f32);
        let table = |function: fn(f32) -> f32| {
            Rows::new(
                (0..places * pairs).map(angle).map(function).collect(),
                pairs,
            )
        };
        Ok(Self {
            sines: table(f32::sin)?,
            cosines: table(f32::cos)?,
        })
    }

    pub fn apply(&self, tokens: &mut Rows) {
        let pairs = self.sines.width();
        let turned = tokens.width() / 3 * 2;
        for (row, (sines, cosines)) in tokens
            .iter_mut()
            .zip(self.sines.iter().zip(self.cosines.iter()))
        {
            for head in row[..turned].chunks_exact_mut(2 * pairs) {
                let (xs, ys) = head.split_at_mut(pairs);
                for ((x, y), (sine, cosine)) in xs.iter_mut().zip(ys).zip(sines.iter().zip(cosines))
                {
                    (*x, *y) = (*x * cosine - *y * sine, *y * cosine + *x * sine);
                }
            }
        }
    }
}
