//! A sentence embedding model and, if its folder has one, a reranker. They run on the processor.

mod background;
mod embedder;
mod encoder;
mod math;
mod network;
#[cfg(test)]
mod reference;
mod reranker;
#[cfg(test)]
mod tests;
mod weights;

use std::path::Path;
use std::time::Instant;

use background::Background;
use embedder::Embedder;
use protocol::Revision;
use rayon::prelude::*;
use reranker::Reranker;

/// Models differ in how alike they find texts that have nothing in common. These texts measure
/// that.
const UNRELATED: [&str; 4] = [
    "When is the next train?",
    "Knead the dough for ten minutes.",
    "The loan is repaid in monthly instalments.",
    "Owls hunt at night.",
];

pub struct Model {
    embedder: Embedder,
    reranker: Option<Reranker>,
    /// The mean cosine of unrelated texts.
    chance: f32,
    background: Background,
}

impl Model {
    pub fn load(folder: &Path) -> Result<Self, String> {
        std::panic::catch_unwind(|| Self::load_and_try_out(folder))
            .unwrap_or_else(|_| Err("its files make no sense".to_owned()))
    }

    fn load_and_try_out(folder: &Path) -> Result<Self, String> {
        let embedder = Embedder::load(folder)?;
        let mut chance = 0.0;
        for pair in UNRELATED.windows(2) {
            let question = embedder.question(pair[0])?;
            let passage = embedder.passage(pair[1])?;
            let cosine: f32 = question.iter().zip(passage).map(|(a, b)| a * b).sum();
            chance += cosine / (UNRELATED.len() - 1) as f32;
        }
        if chance > 0.99 {
            return Err("it finds all texts alike".to_owned());
        }
        Ok(Self {
            embedder,
            reranker: Reranker::load(folder)?,
            chance: chance.max(0.0),
            background: Background::new()?,
        })
    }

    /// Vectors are comparable only while this stays the same.
    pub fn fingerprint(&self) -> Revision {
        self.embedder.fingerprint()
    }

    pub fn knows_only_english(&self) -> bool {
        self.embedder.knows_only_english()
    }

    /// About 0 for unrelated texts, and 1 for the same.
    pub fn likeness(&self, cosine: f32) -> f32 {
        (cosine - self.chance) / (1.0 - self.chance)
    }

    pub fn embed_now(&self, text: &str) -> Result<Vec<f32>, String> {
        self.embedder.question(text)
    }

    pub fn embed_in_background(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, String> {
        self.background
            .map(texts, |text| self.embedder.passage(text))
            .into_iter()
            .collect()
    }

    /// How well each passage answers the question, as a logit. `None` without a reranker that is
    /// done by `deadline`.
    pub fn rerank(
        &self,
        question: &str,
        passages: &[String],
        deadline: Instant,
    ) -> Option<Vec<f32>> {
        let reranker = self.reranker.as_ref()?;
        passages
            .par_iter()
            .map(|passage| {
                reranker
                    .score(question, passage, || Instant::now() > deadline)
                    .ok()
            })
            .collect()
    }
}
