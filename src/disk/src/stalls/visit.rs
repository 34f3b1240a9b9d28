//! A call's stay at a vault: it takes one of a few turns, and is given up if the disk stays silent.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use protocol::{Error, ErrorKind, Hint, Result, limits};

use super::{Site, not_answering};

/// The threads that the calls of one folder can hold.
pub const MOST_CALLS_AT_A_FOLDER: usize = limits::CALLS_UNDER_WAY + limits::CALLS_WAITING;

thread_local! {
    static CURRENT: RefCell<Option<Arc<Visit>>> = const { RefCell::new(None) };
}

#[derive(Debug, Default)]
pub(super) struct Turns {
    queue: Mutex<Queue>,
    freed: Condvar,
}

#[derive(Debug, Default)]
struct Queue {
    under_way: usize,
    waiting: usize,
    /// When a turn was last taken.
    moved_at: Option<Instant>,
}

/// Given back when it is dropped.
#[derive(Debug)]
struct Turn(Arc<Site>);

/// Shared by the thread that does a call and the task that waits for it.
#[derive(Debug, Default)]
pub struct Visit(Mutex<Progress>);

#[derive(Debug, Default)]
struct Progress {
    turn: Option<Turn>,
    is_changing: bool,
    is_given_up: bool,
}

/// Ends the thread's visit, also after a panic.
struct Leaving;

impl Visit {
    /// The turn that `call` takes lasts until it returns.
    pub fn during<T>(self: Arc<Self>, call: impl FnOnce() -> T) -> T {
        CURRENT.set(Some(self));
        let _leaving = Leaving;
        call()
    }

    /// To be asked now and then while the call takes long. Gives the reply once the call is given
    /// up. Doesn't block.
    pub fn give_up_if_stalled(&self) -> Option<Error> {
        let mut progress = self.0.lock();
        let Turn(site) = progress.turn.as_ref()?;
        site.send_probe();
        if site.silence() < limits::STALL {
            return None;
        }
        progress.is_given_up = true;
        if !progress.is_changing {
            return Some(not_answering());
        }
        let cause = "the vault's disk does not answer. Once it does, the change is made whole or \
                     not at all";
        Some(Error::io(
            "confirm the change, which may yet be made",
            cause,
        ))
    }
}

impl Drop for Leaving {
    fn drop(&mut self) {
        if let Some(visit) = CURRENT.take() {
            visit.0.lock().turn = None;
        }
    }
}

/// Comes before a call touches the folder. `Busy` if it gets no turn, or has been given up. Other
/// threads pass.
pub fn take_turn(location: &Path) -> Result<()> {
    let Some(visit) = CURRENT.with_borrow(Clone::clone) else {
        return Ok(());
    };
    {
        let mut progress = visit.0.lock();
        if progress.is_given_up {
            return Err(not_answering());
        }
        if progress
            .turn
            .as_ref()
            .is_some_and(|Turn(site)| site.location == location)
        {
            return Ok(());
        }
        // A call holds one turn at a time, so no two calls can wait for each other's turn.
        progress.turn = None;
    }
    let turn = Turn::wait_for(Site::at(location))?;
    visit.0.lock().turn = Some(turn);
    Ok(())
}

/// Comes before a call has any effect. One whose caller was told `Busy` must have none when the
/// disk is back.
pub fn begin_change() -> Result<()> {
    let Some(visit) = CURRENT.with_borrow(Clone::clone) else {
        return Ok(());
    };
    let mut progress = visit.0.lock();
    if progress.is_given_up {
        return Err(not_answering());
    }
    progress.is_changing = true;
    Ok(())
}

impl Turn {
    /// Waits for a turn for as long as other calls keep getting turns.
    fn wait_for(site: Arc<Site>) -> Result<Self> {
        if site.silence() >= limits::STALL {
            return Err(not_answering());
        }
        let mut queue = site.turns.queue.lock();
        while queue.under_way >= limits::CALLS_UNDER_WAY {
            let still_for = queue
                .moved_at
                .map_or(Duration::ZERO, |moved_at| moved_at.elapsed());
            if queue.waiting >= limits::CALLS_WAITING || still_for >= limits::STALL {
                return Err(ErrorKind::Busy
                    .because("too many calls wait for this vault's disk.")
                    .hint(Hint::TryAgainLater));
            }
            queue.waiting += 1;
            site.turns
                .freed
                .wait_for(&mut queue, limits::STALL - still_for);
            queue.waiting -= 1;
        }
        queue.under_way += 1;
        queue.moved_at = Some(Instant::now());
        drop(queue);
        Ok(Self(site))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.turns.queue.lock().under_way -= 1;
        self.0.turns.freed.notify_one();
    }
}
