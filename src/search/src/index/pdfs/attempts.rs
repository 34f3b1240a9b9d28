//! PDFs that fail through no fault of their content, as on a full disk. Unlike broken PDFs, they
//! are tried again later.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

const MOST_TRIES: u32 = 3;
const PAUSE: Duration = Duration::from_secs(300);

/// By the file's key.
#[derive(Default)]
pub struct Attempts(HashMap<u64, Attempt>);

struct Attempt {
    tries: u32,
    at: Instant,
    cause: String,
}

impl Attempts {
    /// A try that succeeds counts too, since only a row in the index ends the matter.
    pub fn note(&mut self, key: u64, failure: Option<String>) {
        let tries = self.0.get(&key).map_or(0, |earlier| earlier.tries) + 1;
        let cause = failure.unwrap_or_else(|| "its text does not stay in the cache".to_owned());
        self.0.insert(
            key,
            Attempt {
                tries,
                at: Instant::now(),
                cause,
            },
        );
    }

    /// Why this PDF is left alone for now.
    pub fn given_up(&self, key: u64) -> Option<&str> {
        self.0
            .get(&key)
            .filter(|attempt| attempt.tries >= MOST_TRIES)
            .map(|attempt| attempt.cause.as_str())
    }

    /// Forgets the PDFs that wait no more, and those whose pause is over.
    pub fn keep_only(&mut self, waiting: &HashSet<u64>) {
        self.0
            .retain(|key, attempt| waiting.contains(key) && attempt.at.elapsed() < PAUSE);
    }
}
