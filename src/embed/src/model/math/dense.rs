//! A fully connected layer in 8-bit integers, which multiply several times as fast as floats.
//! Each output's weights have their own scale. Each token has its own scale too.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::{Isa, SimdOp};
use rten_tensor::Matrix;
use rten_vecmath::MinMax;

use super::{MISFIT, Rows};

thread_local! {
    /// Making a multiplier asks the processor what it can do, which is slow in a virtual machine.
    static MULTIPLIER: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

pub struct Dense {
    matrix: PackedBMatrix<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Dense {
    /// The whole number that an output's largest weight becomes on this processor.
    pub fn largest_weight() -> f32 {
        // Processors without VNNI add two products in 16 bits, which overflow with larger weights.
        if MULTIPLIER.with(GemmExecutor::may_saturate) {
            64.0
        } else {
            127.0
        }
    }

    /// `weights` has a row for each output.
    pub fn new(weights: &Rows, bias: Option<Vec<f32>>) -> Result<Self, String> {
        let bias = bias.unwrap_or_else(|| vec![0.0; weights.count()]);
        if bias.len() != weights.count() {
            return Err(MISFIT.to_owned());
        }
        let largest = Self::largest_weight();
        let scale = |row: &[f32]| {
            row.iter()
                .fold(f32::MIN_POSITIVE, |most, weight| most.max(weight.abs()))
                / largest
        };
        let scales: Vec<_> = weights.iter().map(scale).collect();
        let mut rounded = Vec::with_capacity(weights.values().len());
        for (row, scale) in weights.iter().zip(&scales) {
            rounded.extend(
                row.iter()
                    .map(|weight| nearest_byte(weight / scale).cast_signed()),
            );
        }
        let matrix = Matrix::from_data([weights.count(), weights.width()], &rounded[..]);
        Ok(Self {
            matrix: MULTIPLIER.with(|multiplier| multiplier.prepack_b(matrix.transposed())),
            scales,
            bias,
        })
    }

    pub fn apply(&self, rows: &Rows) -> Result<Rows, String> {
        let Bytes {
            values,
            scales,
            zeros,
        } = ToBytes(rows).dispatch();
        let input = Matrix::from_data([rows.count(), rows.width()], &values[..]);
        let mut products = vec![0; rows.count() * self.bias.len()];
        let multiplied = MULTIPLIER.with(|multiplier| {
            // An unpacked input would be packed again for each block of outputs.
            let input =
                multiplier.prepack_a_quantized(input, QuantParams { zero_point: &zeros })?;
            let input = GemmInputA::Packed(&input);
            let matrix = GemmInputB::Packed(&self.matrix);
            multiplier.gemm(&mut products, input, matrix, GemmOptions::default())
        });
        multiplied.map_err(|_| MISFIT)?;
        let to_floats = ToFloats {
            layer: self,
            products,
            row_scales: &scales,
        };
        Rows::new(to_floats.dispatch(), self.bias.len())
    }
}

/// A number is its byte, less its row's zero, times its row's scale.
struct Bytes {
    values: Vec<u8>,
    scales: Vec<f32>,
    zeros: Vec<u8>,
}

/// As a `SimdOp`, a plain loop is compiled for each width of vector that a processor may have.
struct ToBytes<'a>(&'a Rows);

impl SimdOp for ToBytes<'_> {
    type Output = Bytes;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Bytes {
        let Self(rows) = self;
        let mut bytes = Bytes {
            values: vec![0; rows.values().len()],
            scales: Vec::new(),
            zeros: Vec::new(),
        };
        let rounded_rows = bytes.values.chunks_exact_mut(rows.width());
        for (row, rounded) in rows.iter().zip(rounded_rows) {
            let (least, most) = MinMax::new(row).eval(isa);
            // One step is left for rounding the zero up.
            let steps = 254.0 / (most.max(0.0) - least.min(0.0)).max(f32::EPSILON);
            let zero = (-least.min(0.0) * steps).ceil();
            for (byte, value) in rounded.iter_mut().zip(row) {
                *byte = nearest_byte(value * steps + zero);
            }
            bytes.scales.push(steps.recip());
            bytes.zeros.push(zero as u8);
        }
        bytes
    }
}

/// Scales the whole-number products back to floats, in the products' own memory.
struct ToFloats<'a> {
    layer: &'a Dense,
    products: Vec<i32>,
    row_scales: &'a [f32],
}

impl SimdOp for ToFloats<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn eval<I: Isa>(mut self, _: I) -> Vec<f32> {
        let Dense { scales, bias, .. } = self.layer;
        let rows = self.products.chunks_exact_mut(bias.len());
        for (products, row_scale) in rows.zip(self.row_scales) {
            for ((product, scale), bias) in products.iter_mut().zip(scales).zip(bias) {
                let output = *product as f32 * row_scale * scale + bias;
                *product = output.to_bits().cast_signed();
            }
        }
        self.products
            .into_iter()
            .map(|bits| f32::from_bits(bits.cast_unsigned()))
            .collect()
    }
}

/// The low byte of the nearest whole number. Floats near 1.5 × 2²³ are one apart, so the sum does
/// the rounding, far faster than `round` and `as`.
#[inline(always)]
fn nearest_byte(value: f32) -> u8 {
    (value + 12_582_912.0).to_bits() as u8
}
