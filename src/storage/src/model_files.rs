//! A model's folder, as Hugging Face lays it out.

#![expect(clippy::disallowed_methods, reason = "it handles a model's files")]

use std::path::Path;
use std::{fs, io};

use disk::Stamp;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
pub const PARTS: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];
/// Optional. Its `prompts` are put before a question and before a passage.
pub const PROMPTS: &str = "config_sentence_transformers.json";
/// Optional. It tells whether the first token or the mean of all stands for a text.
pub const POOLING: &str = "1_Pooling/config.json";
/// A folder inside, with the same parts.
pub const RERANKER: &str = "reranker";
/// In `sha256sum`'s format. Damaged weights would otherwise load, and rank at random.
pub const CHECKSUMS: &str = "SHA256SUMS";

/// Opening a pipe would block.
pub fn open(path: &Path) -> io::Result<fs::File> {
    if fs::metadata(path)?.is_file() {
        fs::File::open(path)
    } else {
        Err(io::Error::other("it is not a file"))
    }
}

/// Differs once the model has been replaced or repaired.
pub fn stamps(folder: &Path) -> Vec<Option<Stamp>> {
    let parts = PARTS
        .into_iter()
        .flat_map(|part| [folder.join(part), folder.join(RERANKER).join(part)]);
    parts
        .chain([CHECKSUMS, PROMPTS, POOLING].map(|name| folder.join(name)))
        .map(|path| open(&path).and_then(Stamp::of).ok())
        .collect()
}
