//! When a call's work must end: after its time, or once nobody waits for it.
//!
//! The daemon runs each reader and planner under [`Deadline::bound`], and a commit under none. A
//! long loop asks [`Deadline::current`]. It may then fail or just stop early, since `bound` throws
//! away the result of work that was cut.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::{Error, ErrorKind, Fact, Hint, Result, limits};

/// A script may send a change and end without waiting for the reply, so work this short is always
/// finished.
const GRACE: Duration = Duration::from_secs(1);

thread_local! {
    static CURRENT: RefCell<Deadline> = RefCell::default();
}

/// The default deadline never comes. A clone is the same deadline, for another thread.
#[derive(Clone, Default)]
pub struct Deadline(Option<Arc<Limit>>);

struct Limit {
    started: Instant,
    allowed: Duration,
    is_abandoned: Box<dyn Fn() -> bool + Send + Sync>,
    has_cut: AtomicBool,
    lacks_index: AtomicBool,
}

/// Puts the thread's earlier deadline back, also after a panic.
struct Restore(Deadline);

impl Deadline {
    /// For work that starts now.
    pub fn new(is_abandoned: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self::after(limits::CALL_WORK, is_abandoned)
    }

    pub fn after(
        allowed: Duration,
        is_abandoned: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Self {
        let is_abandoned = Box::new(is_abandoned);
        Self(Some(Arc::new(Limit {
            started: Instant::now(),
            allowed,
            is_abandoned,
            has_cut: false.into(),
            lacks_index: false.into(),
        })))
    }

    /// The deadline of the work that this thread is doing.
    pub fn current() -> Self {
        CURRENT.with_borrow(Self::clone)
    }

    /// Runs `work` with this as the current deadline. `TooLarge` if any part of it was told to
    /// stop.
    pub fn bound<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _restore = Restore(CURRENT.replace(self.clone()));
        let result = work();
        let was_cut = self
            .0
            .as_ref()
            .is_some_and(|limit| limit.has_cut.load(Relaxed));
        if was_cut { Err(self.refusal()) } else { result }
    }

    /// Says that the work reads many notes only because the index lacks them so far. Running out of
    /// time is then `Busy`, since the same call will soon be quick.
    pub fn note_missing_index(&self) {
        if let Some(limit) = &self.0 {
            limit.lacks_index.store(true, Relaxed);
        }
    }

    fn refusal(&self) -> Error {
        match &self.0 {
            Some(limit) if limit.lacks_index.load(Relaxed) && !(limit.is_abandoned)() => {
                let why = "the vault is still being indexed, so the call took too long. Nothing \
                           has changed.";
                ErrorKind::Busy.because(why).hint(Hint::SendAgainSoon)
            }
            _ => too_long(),
        }
    }

    /// Once this has returned true, the whole call fails.
    pub fn has_passed(&self) -> bool {
        let Some(limit) = &self.0 else { return false };
        let spent = limit.started.elapsed();
        let has_passed = spent >= limit.allowed || (spent >= GRACE && (limit.is_abandoned)());
        if has_passed {
            limit.has_cut.store(true, Relaxed);
        }
        has_passed
    }

    pub fn check(&self) -> Result<()> {
        if self.has_passed() {
            Err(too_long())
        } else {
            Ok(())
        }
    }
}

impl Drop for Restore {
    fn drop(&mut self) {
        CURRENT.set(std::mem::take(&mut self.0));
    }
}

fn too_long() -> Error {
    ErrorKind::TooLarge
        .of(Fact::TookTooLong)
        .hint(Hint::NarrowCall)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_stopped_early_has_no_result() {
        let past = Deadline::after(Duration::ZERO, || false);
        let counted = past.bound(|| {
            Ok((0..9)
                .take_while(|_| !Deadline::current().has_passed())
                .count())
        });
        assert_eq!(counted.unwrap_err().kind, ErrorKind::TooLarge);
        assert!(!Deadline::current().has_passed());
    }

    #[test]
    fn work_that_lacked_the_index_is_worth_another_try() {
        let past = Deadline::after(Duration::ZERO, || false);
        past.note_missing_index();
        let result = past.bound(|| Deadline::current().check());
        assert_eq!(result.unwrap_err().kind, ErrorKind::Busy);
    }

    #[test]
    fn work_that_was_never_stopped_keeps_its_result() {
        assert_eq!(
            Deadline::after(Duration::ZERO, || true).bound(|| Ok(7)),
            Ok(7)
        );
    }
}
