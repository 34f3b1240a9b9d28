//! A scratch home with its own bus and daemon, and connections to it.

mod checkpoints;
mod files;
mod peer;
mod world;

use std::time::{Duration, Instant};

pub use checkpoints::noise;
pub use files::{Snapshot, sha256};
pub use peer::{Peer, Refused, Reply};
pub use serde_json::{Value, json};
pub use world::World;

/// Long enough for a loaded machine. No test waits for it unless it fails.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Polls until `look` finds something.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    let mut pause = Duration::from_millis(2);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(50));
    }
}

/// One text field of each object in a list.
#[track_caller]
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    let entries = list
        .as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"));
    entries
        .iter()
        .map(|entry| {
            entry[field]
                .as_str()
                .unwrap_or_else(|| panic!("no {field} in {entry}"))
        })
        .collect()
}

/// `base` with the keys of `more`.
pub fn with(base: &Value, more: Value) -> Value {
    let mut merged = base.clone();
    merged
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    merged
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    let plain = proptest::test_runner::Config::default();
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..plain
    }
}

/// How much a test does: `quick`, or `long` under `scripts/stress`.
pub fn effort<T>(quick: T, long: T) -> T {
    if std::env::var_os("JARVIS_STRESS").is_some() {
        long
    } else {
        quick
    }
}

/// For a test that this machine can't run. It says so past the test runner's capture, and fails in
/// CI.
pub fn cannot_run(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "this test needs {reason}");
    report(&format!("NOT RUN, as it needs {reason}"));
}

/// A figure for the reader of the test run.
pub fn report(line: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::Write::write_all(
        &mut std::io::stderr(),
        format!("{test}: {line}\n").as_bytes(),
    )
    .unwrap();
}
