//! ModernBERT: rotary positions, gated layers, and attention that mostly looks at near tokens only.

use std::num::NonZeroUsize;

use serde::Deserialize;
use tokenizers::Encoding;

use super::Stack;
use crate::model::math::{Attention, Dense, Norm, Rotation, Rows, gelu};
use crate::model::weights::Weights;

#[derive(Deserialize)]
pub struct Config {
    norm_eps: f32,
    global_attn_every_n_layers: NonZeroUsize,
    global_rope_theta: f32,
    local_rope_theta: f32,
    local_attention: usize,
    #[serde(rename = "hidden_activation")]
    _activation: Activation,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Activation {
    Gelu,
}

pub struct ModernBert {
    first_norm: Norm,
    layers: Vec<Layer>,
    last_norm: Norm,
    global_every: NonZeroUsize,
    global: RotaryAttention,
    local: RotaryAttention,
}

struct RotaryAttention {
    attention: Attention,
    rotation: Rotation,
}

struct Layer {
    /// The first layer has none.
    attention_norm: Option<Norm>,
    query_key_value: Dense,
    attended: Dense,
    widening_norm: Norm,
    /// The second half of its outputs gates the first.
    widened: Dense,
    narrowed: Dense,
}

impl ModernBert {
    pub fn new(
        config: &Config,
        weights: &Weights,
        layers: usize,
        heads: usize,
        places: usize,
    ) -> Result<Self, String> {
        let norm = |name: &str| weights.norm(name, config.norm_eps);
        let layer = |number: usize| {
            let name = |part: &str| format!("layers.{number}.{part}");
            let attention_norm = if number == 0 {
                None
            } else {
                Some(norm(&name("attn_norm"))?)
            };
            Ok(Layer {
                attention_norm,
                query_key_value: weights.dense(&[name("attn.Wqkv")])?,
                attended: weights.dense(&[name("attn.Wo")])?,
                widening_norm: norm(&name("mlp_norm"))?,
                widened: weights.dense(&[name("mlp.Wi")])?,
                narrowed: weights.dense(&[name("mlp.Wo")])?,
            })
        };
        let first_norm = norm("embeddings.norm")?;
        let head_size = first_norm.scale.len().checked_div(heads).unwrap_or(0);
        Ok(Self {
            first_norm,
            layers: (0..layers).map(layer).collect::<Result<_, String>>()?,
            last_norm: norm("final_norm")?,
            global_every: config.global_attn_every_n_layers,
            global: RotaryAttention {
                attention: Attention {
                    heads,
                    reach: usize::MAX,
                },
                rotation: Rotation::new(config.global_rope_theta, head_size, places)?,
            },
            local: RotaryAttention {
                attention: Attention {
                    heads,
                    reach: config.local_attention / 2,
                },
                rotation: Rotation::new(config.local_rope_theta, head_size, places)?,
            },
        })
    }
}

impl Stack for ModernBert {
    fn input(&self, weights: &Weights, text: &Encoding) -> Result<Rows, String> {
        self.first_norm
            .apply(weights.rows("embeddings.tok_embeddings", text.get_ids())?)
    }

    fn layer(&self, number: usize, tokens: &Rows, wanted: usize) -> Result<Rows, String> {
        let layer = &self.layers[number];
        let RotaryAttention {
            attention,
            rotation,
        } = if number % self.global_every == 0 {
            &self.global
        } else {
            &self.local
        };
        let attended = {
            let mut query_key_value = match &layer.attention_norm {
                Some(norm) => layer.query_key_value.apply(&norm.apply(tokens.clone())?)?,
                None => layer.query_key_value.apply(tokens)?,
            };
            rotation.apply(&mut query_key_value);
            attention.apply(&query_key_value, wanted)?
        };
        let tokens = layer.attended.apply(&attended)?.plus(tokens)?;
        tokens.plus_by_blocks(|block| {
            let normed = layer.widening_norm.apply(block)?;
            let widened = layer.widened.apply(&normed)?;
            layer.narrowed.apply(&gated(widened)?)
        })
    }

    fn output(&self, tokens: Rows) -> Result<Rows, String> {
        self.last_norm.apply(tokens)
    }
}

fn gated(mut widened: Rows) -> Result<Rows, String> {
    let half = widened.width() / 2;
    let mut products = Vec::with_capacity(widened.count() * half);
    for row in widened.iter_mut() {
        let (values, gates) = row.split_at_mut(half);
        gelu(values);
        products.extend(values.iter().zip(&*gates).map(|(value, gate)| value * gate));
    }
    Rows::new(products, half)
}
