//! A sentence embedding model: a vector for a text, so that texts of like meaning point the same
//! way.

use std::path::Path;

use protocol::Revision;
use serde::Deserialize;
use storage::model_files as files;

use super::encoder::Pooling;
use super::network::{Network, optional_json};

/// A vocabulary for many languages has several times as many pieces.
const ENGLISH_VOCABULARY: usize = 60_000;

pub struct Embedder {
    network: Network,
    prompts: Prompts,
    pooling: Pooling,
}

#[derive(Deserialize)]
struct PromptFile {
    prompts: Option<Prompts>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Prompts {
    query: String,
    #[serde(alias = "passage")]
    document: String,
}

#[derive(Deserialize)]
struct PoolingFile {
    #[serde(default)]
    pooling_mode_cls_token: bool,
}

impl Embedder {
    pub fn load(folder: &Path) -> Result<Self, String> {
        let network = Network::load(folder, "")?;
        let prompts =
            optional_json(folder, files::PROMPTS)?.and_then(|file: PromptFile| file.prompts);
        let pooling = match optional_json(folder, files::POOLING)? {
            Some(PoolingFile {
                pooling_mode_cls_token: true,
            }) => Pooling::First,
            Some(_) => Pooling::Mean,
            None => network.usual_pooling,
        };
        Ok(Self {
            network,
            prompts: prompts.unwrap_or_default(),
            pooling,
        })
    }

    pub fn fingerprint(&self) -> Revision {
        Revision::of(
            format!(
                "{}{:?}{}",
                self.network.fingerprint, self.pooling, self.prompts.document
            )
            .as_bytes(),
        )
    }

    pub fn knows_only_english(&self) -> bool {
        self.network.vocabulary() < ENGLISH_VOCABULARY
    }

    pub fn question(&self, text: &str) -> Result<Vec<f32>, String> {
        self.embed(&self.prompts.query, text)
    }

    pub fn passage(&self, text: &str) -> Result<Vec<f32>, String> {
        self.embed(&self.prompts.document, text)
    }

    /// The vector has a length of 1.
    fn embed(&self, prompt: &str, text: &str) -> Result<Vec<f32>, String> {
        let sum = self
            .network
            .encode(format!("{prompt}{text}"), self.pooling, || false)?
            .sum();
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !length.is_finite() {
            return Err("its weights are damaged".to_owned());
        }
        Ok(sum
            .into_iter()
            .map(|value| value / length.max(f32::MIN_POSITIVE))
            .collect())
    }
}
