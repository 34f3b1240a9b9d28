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
        let [pooler, classifier] =
            ["pooler.dense", "classifier"].map(|name| network.encoder.weights.dense(&[name]));
        let reranker = Self {
            pooler: pooler?,
            classifier: classifier?,
            network,
        };
        reranker
            .score("Does it work?", "It works.", || false)
            .map(|_| Some(reranker))
    }

    /// A logit.
    pub fn score(
        &self,
        question: &str,
        passage: &str,
        is_late: impl Fn() -> bool,
    ) -> Result<f32, String> {
        let mut pooled = self.pooler.apply(&self.network.encode(
            (question, passage),
            Pooling::First,
            is_late,
        )?)?;
        pooled
            .values_mut()
            .iter_mut()
            .for_each(|value| *value = value.tanh());
        match *self.classifier.apply(&pooled)?.values() {
            [score] if score.is_finite() => Ok(score),
            _ => Err("the reranker must give one number".to_owned()),
        }
    }
}
