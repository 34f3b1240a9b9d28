//! Real BERT files, small enough to write here. Words of one topic share a direction, and others
//! have none.

use std::fs;
use std::path::Path;

use crate::support::{Value, json};

const WIDTH: usize = 16;
const TOPICS: [&[&str]; 4] = [
    &["car", "volvo"],
    &["pet", "spaniel"],
    &["drink", "espresso"],
    &["certainly"],
];

pub fn write_embedder(folder: &Path) {
    write(folder, 0.0);
}

/// Its first token attends to all others alike, and it likes a passage that says "certainly".
pub fn write_reranker(folder: &Path) {
    write(&folder.join("reranker"), 1.0);
}

fn write(folder: &Path, attention: f32) {
    let topical = TOPICS
        .iter()
        .enumerate()
        .flat_map(|(topic, words)| words.iter().map(move |word| (*word, Some(topic))));
    let words: Vec<_> = [("[UNK]", None), ("[CLS]", None), ("[SEP]", None)]
        .into_iter()
        .chain(topical)
        .collect();
    let vocabulary: serde_json::Map<_, _> = (0..)
        .zip(&words)
        .map(|(id, (word, _))| ((*word).to_owned(), json!(id)))
        .collect();
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [],
        "normalizer": {"type": "Lowercase"}, "pre_tokenizer": {"type": "Whitespace"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    });
    let config = json!({
        "model_type": "bert", "num_hidden_layers": 1, "num_attention_heads": 2,
        "layer_norm_eps": 1e-12, "max_position_embeddings": 256,
    });

    let row = |place: Option<usize>, value: f32| {
        (0..WIDTH).map(move |at| if Some(at) == place { value } else { 0.0 })
    };
    let mut weights = Weights {
        header: json!({}),
        data: Vec::new(),
    };
    let table = words.iter().flat_map(|(_, topic)| row(*topic, 1.0));
    weights.add(
        "embeddings.word_embeddings.weight",
        &[words.len(), WIDTH],
        table,
    );
    weights.add("embeddings.position_embeddings.weight", &[256, WIDTH], []);
    weights.add("embeddings.token_type_embeddings.weight", &[2, WIDTH], []);
    for name in [
        "embeddings",
        "encoder.layer.0.attention.output",
        "encoder.layer.0.output",
    ] {
        weights.add(&format!("{name}.LayerNorm.weight"), &[WIDTH], [1.0; WIDTH]);
        weights.add(&format!("{name}.LayerNorm.bias"), &[WIDTH], []);
    }
    for (name, diagonal) in [
        ("encoder.layer.0.attention.self.query", 0.0),
        ("encoder.layer.0.attention.self.key", 0.0),
        ("encoder.layer.0.attention.self.value", attention),
        ("encoder.layer.0.attention.output.dense", 1.0),
        ("encoder.layer.0.intermediate.dense", 0.0),
        ("encoder.layer.0.output.dense", 0.0),
        ("pooler.dense", 1.0),
    ] {
        weights.add(
            &format!("{name}.weight"),
            &[WIDTH, WIDTH],
            (0..WIDTH).flat_map(|at| row(Some(at), diagonal)),
        );
        weights.add(&format!("{name}.bias"), &[WIDTH], []);
    }
    weights.add(
        "classifier.weight",
        &[1, WIDTH],
        row(Some(TOPICS.len() - 1), 8.0),
    );
    weights.add("classifier.bias", &[1], []);

    let header = weights.header.to_string();
    let safetensors = [
        &(header.len() as u64).to_le_bytes(),
        header.as_bytes(),
        &weights.data,
    ]
    .concat();
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join("config.json"), config.to_string()).unwrap();
    fs::write(folder.join("tokenizer.json"), tokenizer.to_string()).unwrap();
    fs::write(folder.join("model.safetensors"), safetensors).unwrap();
}

struct Weights {
    header: Value,
    data: Vec<u8>,
}

impl Weights {
    /// Zeros fill it up.
    fn add(&mut self, name: &str, shape: &[usize], values: impl IntoIterator<Item = f32>) {
        let start = self.data.len();
        let values = values.into_iter().chain(std::iter::repeat(0.0));
        self.data.extend(
            values
                .take(shape.iter().product())
                .flat_map(f32::to_le_bytes),
        );
        self.header[name] =
            json!({"dtype": "F32", "shape": shape, "data_offsets": [start, self.data.len()]});
    }
}
