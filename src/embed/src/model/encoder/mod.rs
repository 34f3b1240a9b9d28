//! The kinds of transformer that turn a text's tokens into a row of numbers each.

mod bert;
mod modern_bert;

use serde::Deserialize;
use tokenizers::Encoding;

use super::math::Rows;
use super::weights::Weights;

/// Time grows faster than the length, and no passage is this long in a script that the model knows.
const MOST_TOKENS: usize = 256;

/// A model's `config.json`.
#[derive(Deserialize)]
pub struct Config {
    max_position_embeddings: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    #[serde(flatten)]
    kind: Kind,
}

#[derive(Deserialize)]
#[serde(tag = "model_type", rename_all = "lowercase")]
enum Kind {
    Bert(bert::Config),
    ModernBert(modern_bert::Config),
}

/// Which tokens stand for the whole text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pooling {
    First,
    Mean,
}

pub struct Encoder {
    pub weights: Weights,
    stack: Box<dyn Stack>,
    layers: usize,
}

trait Stack: Send + Sync {
    fn input(&self, weights: &Weights, text: &Encoding) -> Result<Rows, String>;

    /// Gives only the first `wanted` rows.
    fn layer(&self, number: usize, tokens: &Rows, wanted: usize) -> Result<Rows, String>;

    fn output(&self, tokens: Rows) -> Result<Rows, String> {
        Ok(tokens)
    }
}

impl Config {
    pub fn most_tokens(&self) -> usize {
        self.max_position_embeddings.clamp(8, MOST_TOKENS)
    }

    /// For a folder that doesn't say.
    pub fn usual_pooling(&self) -> Pooling {
        match self.kind {
            Kind::Bert(_) => Pooling::Mean,
            Kind::ModernBert(_) => Pooling::First,
        }
    }
}

impl Encoder {
    pub fn new(config: &Config, weights: Weights) -> Result<Self, String> {
        let layers = config.num_hidden_layers;
        let heads = config.num_attention_heads;
        let stack: Box<dyn Stack> = match &config.kind {
            Kind::Bert(own) => Box::new(bert::Bert::new(own, &weights, layers, heads)?),
            Kind::ModernBert(own) => Box::new(modern_bert::ModernBert::new(
                own,
                &weights,
                layers,
                heads,
                MOST_TOKENS,
            )?),
        };
        Ok(Self {
            weights,
            stack,
            layers,
        })
    }

    /// The rows of the tokens that `pooling` needs. It gives up between two layers once `is_late`.
    pub fn encode(
        &self,
        text: &Encoding,
        pooling: Pooling,
        is_late: impl Fn() -> bool,
    ) -> Result<Rows, String> {
        let mut tokens = self.stack.input(&self.weights, text)?;
        for number in 0..self.layers {
            if is_late() {
                return Err("it took too long".to_owned());
            }
            let wanted = if pooling == Pooling::First && number + 1 == self.layers {
                1
            } else {
                tokens.count()
            };
            tokens = self.stack.layer(number, &tokens, wanted)?;
        }
        self.stack.output(tokens)
    }
}
