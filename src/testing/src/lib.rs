//! What the crates' unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Runs a property test on the same `cases` inputs every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
