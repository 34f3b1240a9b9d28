//! A cross-encoder: it reads a question and a passage together, and tells how well they fit.

use std::path::Path;

use storage::model_files as files;

use super::encoder::Pooling;
use super::math::Dense;
use super::network::Network;

pub struct Reranker {
    network: Network,
    pooler: Dense,
    classifier: Dense,
}

impl Reranker {
    /// `None` if the model's folder has none.
    pub fn load(folder: &Path) -> Result<Option<Self>, String> {
        if !folder.join(files::RERANKER).exists() {
            return Ok(None);
        }
        let network = Network::load(folder, files::RERANKER)?;
        let weights = &network.encoder.weights;
        let pooler = weights.dense(&["pooler.dense"])?;
        let classifier = weights.dense(&["classifier"])?;
        let reranker = Self {
            network,
            pooler,
            classifier,
        };
        reranker.score("Does it work?", "It works.", || false)?;
        Ok(Some(reranker))
    }

    /// A logit.
    pub fn score(
        &self,
        question: &str,
        passage: &str,
        is_late: impl Fn() -> bool,
    ) -> Result<f32, String> {
        let first_token = self
            .network
            .encode((question, passage), Pooling::First, is_late)?;
        let mut pooled = self.pooler.apply(&first_token)?;
        for value in pooled.values_mut() {
            *value = value.tanh();
        }
        match *self.classifier.apply(&pooled)?.values() {
            [score] if score.is_finite() => Ok(score),
            _ => Err("the reranker must give one number".to_owned()),
        }
    }
}
