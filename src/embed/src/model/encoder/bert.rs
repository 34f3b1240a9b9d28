//! BERT: learnt positions, and a normalisation after each step.

use serde::Deserialize;
use tokenizers::Encoding;

use super::Stack;
use crate::model::math::{Attention, Dense, Norm, Rows, gelu};
use crate::model::weights::Weights;

#[derive(Deserialize)]
pub struct Config {
    layer_norm_eps: f32,
}

pub struct Bert {
    norm: Norm,
    layers: Vec<Layer>,
    attention: Attention,
}

struct Layer {
    query_key_value: Dense,
    attended: Dense,
    attended_norm: Norm,
    widened: Dense,
    narrowed: Dense,
    narrowed_norm: Norm,
}

impl Bert {
    pub fn new(
        config: &Config,
        weights: &Weights,
        layers: usize,
        heads: usize,
    ) -> Result<Self, String> {
        let norm = |name: &str| weights.norm(&format!("{name}.LayerNorm"), config.layer_norm_eps);
        let layer = |number: usize| {
            let name = |part: &str| format!("encoder.layer.{number}.{part}");
            let query_key_value =
                ["query", "key", "value"].map(|part| name(&format!("attention.self.{part}")));
            Ok(Layer {
                query_key_value: weights.dense(&query_key_value)?,
                attended: weights.dense(&[name("attention.output.dense")])?,
                attended_norm: norm(&name("attention.output"))?,
                widened: weights.dense(&[name("intermediate.dense")])?,
                narrowed: weights.dense(&[name("output.dense")])?,
                narrowed_norm: norm(&name("output"))?,
            })
        };
        let layers = (0..layers).map(layer).collect::<Result<_, String>>()?;
        Ok(Self {
            norm: norm("embeddings")?,
            layers,
            attention: Attention {
                heads,
                reach: usize::MAX,
            },
        })
    }
}

impl Stack for Bert {
    fn input(&self, weights: &Weights, text: &Encoding) -> Result<Rows, String> {
        let table =
            |name: &str, rows: &[u32]| weights.rows(&format!("embeddings.{name}_embeddings"), rows);
        let places: Vec<u32> = (0..text.len() as u32).collect();
        let positions = table("position", &places)?;
        let words = table("word", text.get_ids())?;
        let token_types = table("token_type", text.get_type_ids())?;
        self.norm.apply(words.plus(&token_types)?.plus(&positions)?)
    }

    fn layer(&self, number: usize, tokens: &Rows, wanted: usize) -> Result<Rows, String> {
        let layer = &self.layers[number];
        // The queries, keys and values are large, so they are dropped as soon as they are used.
        let attended = {
            let query_key_value = layer.query_key_value.apply(tokens)?;
            self.attention.apply(&query_key_value, wanted)?
        };
        let tokens = layer.attended.apply(&attended)?.plus(tokens)?;
        let tokens = layer.attended_norm.apply(tokens)?;
        let tokens = tokens.plus_by_blocks(|block| {
            let mut widened = layer.widened.apply(&block)?;
            gelu(widened.values_mut());
            layer.narrowed.apply(&widened)
        })?;
        layer.narrowed_norm.apply(tokens)
    }
}
