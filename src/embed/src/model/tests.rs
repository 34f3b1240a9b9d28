//! Compares with what transformers gave for the same weights. `tests/models/record.py` makes both.

#![expect(clippy::disallowed_methods, reason = "it reads the test models")]

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::Model;
use super::math::{Dense, Rows};
use super::reference::Reference;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/models")
        .join(name)
}

fn recorded<T: DeserializeOwned>(name: &str) -> T {
    let all: serde_json::Value =
        serde_json::from_slice(&std::fs::read(file("recorded.json")).unwrap()).unwrap();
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

/// The reference's scores of the recorded texts.
fn reference_scores(largest_weight: Option<f64>) -> Vec<f64> {
    let reference = Reference::load(&file("bert/reranker"), largest_weight);
    let texts: Vec<String> = recorded("texts");
    texts
        .iter()
        .map(|text| reference.score(&texts[1], text))
        .collect()
}

#[track_caller]
fn assert_within(bound: f64, scores: &[f64], expected: &[f64]) {
    assert_eq!(scores.len(), expected.len());
    assert!(
        scores
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < bound),
        "{scores:?} for {expected:?}"
    );
}

#[test]
fn without_rounding_the_reference_scores_as_transformers_does() {
    // The record has four decimals.
    assert_within(
        1e-4,
        &reference_scores(None),
        &recorded::<Vec<f64>>("reranker"),
    );
}

#[test]
fn the_reranker_scores_as_transformers_does_unless_it_is_late() {
    let model = Model::load(&file("bert")).unwrap();
    let texts: Vec<String> = recorded("texts");
    let scores = model
        .rerank(
            &texts[1],
            &texts,
            Instant::now() + Duration::from_secs(3_600),
        )
        .unwrap();
    let scores: Vec<f64> = scores.into_iter().map(f64::from).collect();
    // The reference rounds as this processor's kernel must, so only the error of 32-bit floats is
    // left.
    assert_within(
        1e-4,
        &scores,
        &reference_scores(Some(Dense::largest_weight().into())),
    );
    assert_eq!(
        model.rerank(&texts[1], &texts, Instant::now() - Duration::from_millis(1)),
        None
    );
}

#[test]
fn the_kernel_multiplies_the_largest_numbers_exactly() {
    const WIDTH: usize = 64;
    // With these extremes both scales are 1, so nothing is rounded, and an overflow of 16 bits
    // would show.
    let largest = Dense::largest_weight();
    let mixed = |column: usize| {
        if column.is_multiple_of(3) {
            -largest
        } else {
            column as f32
        }
    };
    let weights = [
        vec![largest; WIDTH],
        vec![-largest; WIDTH],
        (0..WIDTH).map(mixed).collect(),
    ];
    let layer = Dense::new(&Rows::new(weights.concat(), WIDTH).unwrap(), None).unwrap();
    let around_zero = (0..WIDTH)
        .map(|column| if column % 4 < 2 { 154.0 } else { -100.0 })
        .collect();
    for input in [vec![254.0; WIDTH], vec![-254.0; WIDTH], around_zero] {
        let exact = weights
            .each_ref()
            .map(|row| row.iter().zip(&input).map(|(a, b)| a * b).sum::<f32>());
        assert_eq!(
            layer
                .apply(&Rows::new(input, WIDTH).unwrap())
                .unwrap()
                .values(),
            exact
        );
    }
}
