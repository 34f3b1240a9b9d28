//! The tests' reranker in plain 64-bit floats, with no kernel. It can round as the integer layers
//! do, which tells the cost of rounding from a fault in a kernel.

#![expect(clippy::disallowed_methods, reason = "it reads the test models")]

use std::fs::File;
use std::path::Path;

use rten_simd::SimdUnaryOp;
use tokenizers::Tokenizer;

use super::weights::Weights;

const LAYERS: usize = 3;
const HEADS: usize = 2;
const WIDTH: usize = 32;
const INNER_WIDTH: usize = 48;
const NORM_EPSILON: f64 = 1e-12;

type Row = Vec<f64>;

pub struct Reference {
    tokenizer: Tokenizer,
    weights: Weights,
    /// The whole number that an output's largest weight becomes. `None` rounds nothing.
    largest_weight: Option<f64>,
}

impl Reference {
    pub fn load(folder: &Path, largest_weight: Option<f64>) -> Self {
        let tokenizer = Tokenizer::from_file(folder.join("tokenizer.json")).unwrap();
        let weights = Weights::new(File::open(folder.join("model.safetensors")).unwrap()).unwrap();
        Self {
            tokenizer,
            weights,
            largest_weight,
        }
    }

    pub fn score(&self, question: &str, passage: &str) -> f64 {
        let text = self.tokenizer.encode((question, passage), true).unwrap();
        let mut tokens = Vec::new();
        for (position, (&word, &kind)) in text.get_ids().iter().zip(text.get_type_ids()).enumerate()
        {
            let word = self.row("embeddings.word_embeddings", word);
            let kind = self.row("embeddings.token_type_embeddings", kind);
            let place = self.row("embeddings.position_embeddings", position as u32);
            tokens.push(self.norm("embeddings", &sum(&sum(&word, &kind), &place)));
        }
        for number in 0..LAYERS {
            tokens = self.layer(&format!("encoder.layer.{number}"), &tokens);
        }
        let pooled: Row = self
            .dense("pooler.dense", WIDTH, &tokens[0])
            .into_iter()
            .map(f64::tanh)
            .collect();
        self.dense("classifier", 1, &pooled)[0]
    }

    fn layer(&self, name: &str, tokens: &[Row]) -> Vec<Row> {
        let [queries, keys, values] = ["query", "key", "value"].map(|part| -> Vec<Row> {
            tokens
                .iter()
                .map(|token| self.dense(&format!("{name}.attention.self.{part}"), WIDTH, token))
                .collect()
        });
        let mut outputs = Vec::new();
        for (token, query) in tokens.iter().zip(&queries) {
            let attended = self.dense(
                &format!("{name}.attention.output.dense"),
                WIDTH,
                &attend(query, &keys, &values),
            );
            let token = self.norm(&format!("{name}.attention.output"), &sum(token, &attended));
            let widened = self.dense(&format!("{name}.intermediate.dense"), INNER_WIDTH, &token);
            let activated: Row = widened
                .iter()
                .map(|&x| rten_vecmath::Gelu {}.scalar_eval(x as f32).into())
                .collect();
            let narrowed = self.dense(&format!("{name}.output.dense"), WIDTH, &activated);
            outputs.push(self.norm(&format!("{name}.output"), &sum(&token, &narrowed)));
        }
        outputs
    }

    fn dense(&self, name: &str, outputs: usize, input: &[f64]) -> Row {
        let bias = self.weights.norm(name, 0.0).unwrap().shift.unwrap();
        let output = |number: usize| {
            let weights = self.row(name, number as u32);
            let product = match self.largest_weight {
                Some(largest) => dot(&rounded_weights(&weights, largest), &rounded_input(input)),
                None => dot(&weights, input),
            };
            product + f64::from(bias[number])
        };
        (0..outputs).map(output).collect()
    }

    fn norm(&self, name: &str, row: &[f64]) -> Row {
        let norm = self
            .weights
            .norm(&format!("{name}.LayerNorm"), 0.0)
            .unwrap();
        let mean = row.iter().sum::<f64>() / row.len() as f64;
        let centred: Row = row.iter().map(|value| value - mean).collect();
        let deviation = (dot(&centred, &centred) / row.len() as f64 + NORM_EPSILON).sqrt();
        let factors = norm.scale.into_iter().zip(norm.shift.unwrap());
        centred
            .iter()
            .zip(factors)
            .map(|(x, (scale, shift))| x / deviation * f64::from(scale) + f64::from(shift))
            .collect()
    }

    fn row(&self, name: &str, number: u32) -> Row {
        self.weights
            .rows(name, &[number])
            .unwrap()
            .values()
            .iter()
            .map(|&value| value.into())
            .collect()
    }
}

fn attend(query: &[f64], keys: &[Row], values: &[Row]) -> Row {
    let head_width = WIDTH / HEADS;
    let mut attended = Vec::new();
    for start in (0..WIDTH).step_by(head_width) {
        let head = start..start + head_width;
        let weight = |key: &Row| {
            (dot(&query[head.clone()], &key[head.clone()]) / (head_width as f64).sqrt()).exp()
        };
        let weights: Row = keys.iter().map(weight).collect();
        let total: f64 = weights.iter().sum();
        for column in head {
            attended.push(
                weights
                    .iter()
                    .zip(values)
                    .map(|(weight, value)| weight * value[column])
                    .sum::<f64>()
                    / total,
            );
        }
    }
    attended
}

/// The model's weights have so few bits that some fall exactly between two steps. Only a division
/// in 32 bits sends those the same way as the layer does.
fn rounded_weights(weights: &[f64], largest: f64) -> Row {
    let step = (weights
        .iter()
        .fold(0.0, |most: f64, weight| most.max(weight.abs()))
        / largest) as f32;
    weights
        .iter()
        .map(|&weight| f64::from((weight as f32 / step).round_ties_even()) * f64::from(step))
        .collect()
}

/// To 254 steps from the least value to the greatest, with zero on a step.
fn rounded_input(input: &[f64]) -> Row {
    let least = input.iter().copied().fold(0.0, f64::min);
    let most = input.iter().copied().fold(0.0, f64::max);
    let step = (most - least) / 254.0;
    input
        .iter()
        .map(|value| (value / step).round_ties_even() * step)
        .collect()
}

fn sum(a: &[f64], b: &[f64]) -> Row {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
