//! Compares with what transformers gave for the same weights. `tests/models/record.py` makes both.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::Model;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/models").join(name)
}

fn recorded<T: DeserializeOwned>(name: &str) -> T {
    let all: serde_json::Value = serde_json::from_slice(&std::fs::read(file("recorded.json")).unwrap()).unwrap();
    T::deserialize(&all[name]).unwrap()
}

#[test]
fn vectors_in_integers_point_where_those_of_transformers_do() {
    let texts: Vec<String> = recorded("texts");
    for kind in ["bert", "modernbert"] {
        let model = Model::load(&file(kind)).unwrap();
        let vectors = model.embed_in_background(&texts).unwrap();
        let expected: Vec<Vec<f32>> = recorded(kind);
        assert_eq!(vectors.len(), expected.len());
        for (vector, expected) in vectors.iter().zip(expected) {
            let cosine: f32 = vector.iter().zip(expected).map(|(a, b)| a * b).sum();
            assert!(cosine > 0.998, "{kind}: {cosine}");
        }
    }
}

#[test]
fn the_reranker_scores_as_transformers_does_unless_it_is_late() {
    let (model, texts) = (Model::load(&file("bert")).unwrap(), recorded::<Vec<String>>("texts"));
    let scores = model.rerank(&texts[1], &texts, Instant::now() + Duration::from_secs(3_600)).unwrap();
    let expected: Vec<f32> = recorded("reranker");
    assert!(scores.len() == expected.len(), "{scores:?}");
    assert!(scores.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 0.04), "{scores:?} for {expected:?}");
    assert_eq!(model.rerank(&texts[1], &texts, Instant::now() - Duration::from_millis(1)), None);
}
