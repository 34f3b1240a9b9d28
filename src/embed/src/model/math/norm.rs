//! Layer normalisation.

use rten_simd::SimdOp;
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};

use super::{MISFIT, Rows};

pub struct Norm {
    pub scale: Vec<f32>,
    pub shift: Option<Vec<f32>>,
    pub epsilon: f32,
}

impl Norm {
    pub fn apply(&self, mut rows: Rows) -> Result<Rows, String> {
        let width = rows.width();
        let shift_fits = self.shift.as_ref().is_none_or(|shift| shift.len() == width);
        if self.scale.len() != width || !shift_fits {
            return Err(MISFIT.to_owned());
        }
        for row in rows.iter_mut() {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                element_bias: self.shift.as_deref(),
                bias: 0.0,
            };
            Normalize::new_mut(row, options).dispatch();
        }
        Ok(rows)
    }
}
