//! A tokenizer and its encoder, loaded from files that were checked.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use protocol::Revision;
use serde::de::DeserializeOwned;
use storage::Digest;
use storage::model_files::{self as files, CHECKSUMS, CONFIG, TOKENIZER, WEIGHTS};
use tokenizers::{EncodeInput, Tokenizer, TruncationParams};

use super::encoder::{Config, Encoder, Pooling};
use super::math::Rows;
use super::weights::Weights;

const MOST_TEXT_BYTES: u64 = 64 << 20;

pub struct Network {
    tokenizer: Tokenizer,
    pub encoder: Encoder,
    pub usual_pooling: Pooling,
    pub fingerprint: Revision,
}

impl Network {
    /// Loads from the subfolder `inner` of a model's folder. A blank `inner` is the folder itself.
    pub fn load(folder: &Path, inner: &str) -> Result<Self, String> {
        let checksums = optional_text(folder, CHECKSUMS)?.unwrap_or_default();
        let [config_name, tokenizer_name, weights_name] =
            [CONFIG, TOKENIZER, WEIGHTS].map(|name| Path::new(inner).join(name));
        let mut revisions = Vec::new();
        let mut open = |name: &Path| {
            let file = files::open(&folder.join(name))?;
            let revision = Digest::of_file(&file)?.revision;
            revisions.extend(revision.0);
            let mut listed = checksums.lines().filter_map(|line| line.split_once("  "));
            match listed.find(|(_, path)| Path::new(path) == name) {
                Some((sum, _)) if sum.parse().ok() != Some(revision) => {
                    Err(io::Error::other("it is damaged"))
                }
                _ => Ok(file),
            }
        };
        let config = open(&config_name)
            .and_then(text)
            .map_err(about(&config_name))?;
        let config: Config = serde_json::from_str(&config).map_err(about(&config_name))?;
        let tokenizer = open(&tokenizer_name)
            .and_then(text)
            .map_err(about(&tokenizer_name))?;
        let mut tokenizer = Tokenizer::from_bytes(tokenizer).map_err(about(&tokenizer_name))?;
        let truncation = TruncationParams {
            max_length: config.most_tokens(),
            ..TruncationParams::default()
        };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))
            .map_err(about(&tokenizer_name))?;
        let weights = open(&weights_name)
            .and_then(Weights::new)
            .map_err(about(&weights_name))?;
        let encoder = Encoder::new(&config, weights).map_err(about(&weights_name))?;
        Ok(Self {
            tokenizer,
            encoder,
            usual_pooling: config.usual_pooling(),
            fingerprint: Revision::of(&revisions),
        })
    }

    pub fn vocabulary(&self) -> usize {
        self.tokenizer.get_vocab_size(false)
    }

    /// For a text or a pair of texts. See [`Encoder::encode`].
    pub fn encode<'a>(
        &self,
        text: impl Into<EncodeInput<'a>>,
        pooling: Pooling,
        is_late: impl Fn() -> bool,
    ) -> Result<Rows, String> {
        let tokens = self
            .tokenizer
            .encode_fast(text, true)
            .map_err(|cause| cause.to_string())?;
        self.encoder.encode(&tokens, pooling, is_late)
    }
}

pub fn optional_json<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Option<T>, String> {
    optional_text(folder, name)?
        .map(|text| serde_json::from_str(&text).map_err(about(Path::new(name))))
        .transpose()
}

fn optional_text(folder: &Path, name: &str) -> Result<Option<String>, String> {
    match files::open(&folder.join(name)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        opened => opened
            .and_then(text)
            .map(Some)
            .map_err(about(Path::new(name))),
    }
}

fn text(file: File) -> io::Result<String> {
    io::read_to_string(file.take(MOST_TEXT_BYTES))
}

fn about<E: Display>(name: &Path) -> impl Fn(E) -> String {
    move |cause| format!("{}: {cause}", name.display())
}
