//! What one call may spend. Bytes that are made or read count as steps, so the steps bound memory
//! too.

use std::cell::Cell;
use std::time::{Duration, Instant};

use protocol::Deadline;

use crate::failure::{Failure, Outcome};

const BYTES_PER_STEP: usize = 16;
const ROW_STEPS: Allowance = Allowance {
    fixed: 2_000_000,
    per_file: 20,
};
const CALL_STEPS: Allowance = Allowance {
    fixed: 10_000_000,
    per_file: 5_000,
};
const KEPT_BYTES: Allowance = Allowance {
    fixed: 32 << 20,
    per_file: 1 << 10,
};
const REGEX_MICROSECONDS: Allowance = Allowance {
    fixed: 2_000_000,
    per_file: 100,
};

const STEPS_BETWEEN_CLOCKS: usize = 1_000;

const TOO_LATE: Failure = Failure::OverBudget("takes too long");
const TOO_MUCH: Failure = Failure::OverBudget("takes too many steps or too much memory");
pub const SLOW_REGEX: Failure = Failure::OverBudget("has a regex that takes too long");

/// It grows with the number of files in the vault.
struct Allowance {
    fixed: usize,
    per_file: usize,
}

pub struct Budget {
    steps_per_row: usize,
    row_steps: Cell<usize>,
    call_steps: Cell<usize>,
    kept_bytes: Cell<usize>,
    regex_time: Cell<Duration>,
    deadline: Deadline,
    steps_since_clock: Cell<usize>,
}

impl Budget {
    pub fn new(files: usize) -> Self {
        let allowance = |of: Allowance| of.fixed + of.per_file * files;
        Self {
            steps_per_row: allowance(ROW_STEPS),
            row_steps: allowance(ROW_STEPS).into(),
            call_steps: allowance(CALL_STEPS).into(),
            kept_bytes: allowance(KEPT_BYTES).into(),
            regex_time: Duration::from_micros(allowance(REGEX_MICROSECONDS) as u64).into(),
            deadline: Deadline::current(),
            steps_since_clock: Cell::new(0),
        }
    }

    pub fn start_row(&self) {
        self.row_steps.set(self.steps_per_row);
    }

    pub fn steps(&self, steps: usize) -> Outcome<()> {
        self.steps_since_clock
            .update(|since| since.saturating_add(steps));
        if self.steps_since_clock.get() >= STEPS_BETWEEN_CLOCKS {
            self.steps_since_clock.set(0);
            if self.deadline.has_passed() {
                return Err(TOO_LATE);
            }
        }
        take(&self.row_steps, steps)?;
        take(&self.call_steps, steps)
    }

    pub fn bytes(&self, bytes: usize) -> Outcome<()> {
        self.steps(bytes / BYTES_PER_STEP)
    }

    /// For what outlives its row: keys to sort by, and values to sum.
    pub fn keep(&self, bytes: usize) -> Outcome<()> {
        take(&self.kept_bytes, bytes)
    }

    /// The regex library tells no count of its steps, so they are timed.
    pub fn timed<T>(&self, search: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        let start = Instant::now();
        let found = search();
        let time_left = self.regex_time.get().checked_sub(start.elapsed());
        self.regex_time.set(time_left.ok_or(SLOW_REGEX)?);
        found
    }
}

fn take(left: &Cell<usize>, amount: usize) -> Outcome<()> {
    left.set(left.get().checked_sub(amount).ok_or(TOO_MUCH)?);
    Ok(())
}
