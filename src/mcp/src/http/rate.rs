//! How often one assistant may send a request.

use std::time::Instant;

/// A client that starts a session for each call sends three or four requests for it.
const REQUESTS_PER_SECOND: f64 = 50.0;
const BURST: f64 = 500.0;

/// A bucket that fills at a steady rate, and from which each request takes one.
pub struct Rate {
    left: f64,
    filled: Instant,
}

impl Rate {
    pub fn new() -> Self {
        Self {
            left: BURST,
            filled: Instant::now(),
        }
    }

    pub fn allows_one_more(&mut self) -> bool {
        let now = Instant::now();
        let gained = (now - self.filled).as_secs_f64() * REQUESTS_PER_SECOND;
        self.left = (self.left + gained).min(BURST);
        self.filled = now;
        if self.left < 1.0 {
            return false;
        }
        self.left -= 1.0;
        true
    }
}
