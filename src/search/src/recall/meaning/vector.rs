//! Vectors in two small forms: a byte for each number on disk, and only the signs in memory.

use serde::{Deserialize, Serialize};

/// The signs of a vector's first 384 numbers, as one bit each.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Signs([u64; 6]);

impl Signs {
    pub fn of(vector: &[u8]) -> Self {
        let mut signs = Self::default();
        for (word, numbers) in signs.0.iter_mut().zip(vector.chunks(64)) {
            for number in numbers {
                let is_positive = number.cast_signed() > 0;
                *word = (*word << 1) | u64::from(is_positive);
            }
        }
        signs
    }

    /// Grows with the angle between the vectors.
    pub fn distance(&self, other: &Self) -> u32 {
        self.0
            .iter()
            .zip(&other.0)
            .map(|(a, b)| (a ^ b).count_ones())
            .sum()
    }
}

pub fn to_bytes(vector: &[f32]) -> Vec<u8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, number| {
        number.abs().max(largest)
    });
    vector
        .iter()
        .map(|number| ((number / largest * 127.0).round() as i8).cast_unsigned())
        .collect()
}

/// Each vector counts alike, whatever its length.
pub fn mean(vectors: &[Vec<u8>]) -> Vec<u8> {
    let mut sum = vec![0.0; vectors.first().map_or(0, Vec::len)];
    for vector in vectors {
        let length = dot(vector, vector).sqrt().max(1.0);
        for (sum, number) in sum.iter_mut().zip(vector) {
            *sum += f32::from(number.cast_signed()) / length;
        }
    }
    to_bytes(&sum)
}

fn dot(one: &[u8], other: &[u8]) -> f32 {
    one.iter()
        .zip(other)
        .map(|(a, b)| i32::from(a.cast_signed()) * i32::from(b.cast_signed()))
        .sum::<i32>() as f32
}

pub fn cosine(one: &[u8], other: &[u8]) -> f32 {
    dot(one, other) / (dot(one, one) * dot(other, other)).sqrt().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_forms_keep_the_angle() {
        let one = to_bytes(&[0.6, 0.8, 0.0]);
        let other = to_bytes(&[-0.28, 0.96, 0.0]);
        assert!((cosine(&one, &other) - 0.6).abs() < 0.01);
        assert_eq!(Signs::of(&one).distance(&Signs::of(&other)), 1);
        assert_eq!(cosine(&one, &to_bytes(&[0.0; 3])), 0.0);
        let between = mean(&[one.clone(), other.clone()]);
        assert!((cosine(&between, &one) - cosine(&between, &other)).abs() < 0.01);
    }
}
