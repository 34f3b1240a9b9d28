//! Open runs, open requests, and the outcomes of calls that may be sent again. All of it is in
//! memory, but for the receipts. No method does I/O.
//!
//! 1. [`Broker::enter`] tells a new call from a repeated one. A repeated call only waits.
//! 2. A new call ends at once, or opens a request with [`Attempt::ask`] and then waits too.
//! 3. The request ends by an [`Answering`], or it expires or is withdrawn.
//! 4. A waiting call gets the outcome, and says so with [`Broker::collected`]. If no call waits,
//!    [`Broker::take_unreported`] gives the outcome for the log.

mod answering;
mod attempt;
mod call;
mod outcomes;
mod receipts;
mod reporting;
mod requests;
mod runs;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

pub use answering::{Answering, Shows, UsersAnswer};
pub use attempt::{Attempt, Entered};
use call::Owner;
pub use call::{CallId, CallParts, InRun};
use jiff::Timestamp;
use outcomes::Outcomes;
pub use outcomes::{Outcome, Waiter, Yield};
use parking_lot::Mutex;
use protocol::{Resolution, Signal};
pub use receipts::Receipt;
pub use reporting::{Collected, EndedRequest, Report};
use requests::OpenRequest;
pub use requests::{Request, RequestDetails};
use runs::OpenRun;
pub use runs::Run;
use tokio::sync::{Notify, mpsc};

use crate::connection::Connection;
use crate::principal::AssistantId;

/// Deadlines follow the wall clock, which runs on while the machine sleeps. Timers don't.
const LONGEST_SLEEP: Duration = Duration::from_secs(60);
/// While requests are open, the daemon looks this often whether their notes are still visible.
const SLEEP_WITH_REQUESTS: Duration = Duration::from_secs(1);

/// `W` is the work of a request: what the daemon needs to carry it out.
pub struct Broker<W> {
    state: Mutex<State<W>>,
    deadline_added: Notify,
    request_opened: Notify,
    /// Tells of requests that ended without an answer.
    request_closed: Arc<Notify>,
}

struct State<W> {
    /// Oldest first.
    requests: Vec<OpenRequest<W>>,
    /// The requests that have ended, and whose outcome is not in the log yet.
    unreported: Vec<EndedRequest<W>>,
    outcomes: Outcomes,
    /// By the run's id.
    runs: HashMap<String, OpenRun>,
    signals: mpsc::UnboundedSender<Signal>,
    request_closed: Arc<Notify>,
}

impl<W> Broker<W> {
    pub fn new(signals: mpsc::UnboundedSender<Signal>) -> Self {
        let request_closed = Arc::new(Notify::new());
        let state = State {
            requests: Vec::new(),
            unreported: Vec::new(),
            outcomes: Outcomes::default(),
            runs: HashMap::new(),
            signals,
            request_closed: request_closed.clone(),
        };
        Self {
            state: Mutex::new(state),
            deadline_added: Notify::new(),
            request_opened: Notify::new(),
            request_closed,
        }
    }

    /// Ends the connection's tasks, and withdraws what only this connection could have collected.
    pub fn connection_closed(&self, connection: &Connection) {
        let mut state = self.state.lock();
        connection.mark_gone();
        let caller = Owner::Connection(connection.name.clone());
        state.end_runs(|open| open.is_task_of(&caller));
        state.withdraw(|request| {
            request.call.connection.name == connection.name
                && request.call.ends_with_its_connection()
        });
    }

    pub fn end_everything(&self) {
        self.end_where(|_| true, |_| true);
    }

    /// Ends some runs with their requests, and withdraws some other requests.
    pub fn end_where(
        &self,
        run_ends: impl Fn(&Run) -> bool,
        request_ends: impl Fn(&Request<W>) -> bool,
    ) {
        let mut state = self.state.lock();
        state.end_runs(|open| run_ends(&open.run));
        state.withdraw(request_ends);
    }

    pub fn withdraw(&self, request_id: &str) {
        self.state
            .lock()
            .withdraw(|request| request.id == request_id);
    }

    /// Denies the requests of stopped assistants, ends their runs, and forgets the permissions that
    /// they could still collect.
    pub fn stop(&self, is_stopped: impl Fn(&AssistantId) -> bool) {
        let mut state = self.state.lock();
        state.close(Resolution::Denied, &Outcome::stopped(), |request| {
            is_stopped(&request.call.assistant)
        });
        state.end_runs(|open| is_stopped(&open.run.assistant));
        state.outcomes.forget_permissions(is_stopped);
    }

    /// After a permission is revoked, no kept yes to a read or to `Authorize` is given again.
    pub fn forget_permissions(&self) {
        self.state.lock().outcomes.forget_permissions(|_| true);
    }

    /// Returns about once a second while any request is open.
    pub async fn while_requests_are_open(&self) {
        while self.state.lock().requests.is_empty() {
            self.request_opened.notified().await;
        }
        tokio::time::sleep(SLEEP_WITH_REQUESTS).await;
    }

    /// Returns once a request has expired, was withdrawn or was denied by a stop.
    pub async fn when_a_request_closes(&self) {
        self.request_closed.notified().await;
    }

    /// Ends what is overdue, and says how long to [sleep](Self::sleep) until more may be.
    pub fn end_overdue(&self) -> Duration {
        let mut state = self.state.lock();
        let now = Timestamp::now();
        state.expire(now);
        state.outcomes.sweep(now);
        state.time_until_due(now)
    }

    /// Wakes early for a new deadline.
    pub async fn sleep(&self, span: Duration) {
        let _ = tokio::time::timeout(span, self.deadline_added.notified()).await;
    }
}

impl<W> State<W> {
    fn expire(&mut self, now: Timestamp) {
        let expired = Resolution::Expired;
        self.close(expired, &Outcome::of(expired), |request| {
            request.expires_at.is_some_and(|deadline| deadline <= now)
        });
        self.end_idle_runs(now);
    }

    /// While nothing is kept, the daemon sets no timer.
    fn time_until_due(&self, now: Timestamp) -> Duration {
        if self.outcomes.is_empty() && self.runs.is_empty() {
            return Duration::MAX;
        }
        let of_requests = self
            .requests
            .iter()
            .filter_map(|open| open.request.expires_at);
        let of_runs = self.runs.values().map(|open| open.ends_at);
        of_requests
            .chain(of_runs)
            .map(|deadline| deadline.duration_since(now).unsigned_abs())
            .fold(LONGEST_SLEEP, Duration::min)
    }
}

fn after(start: Timestamp, span: Duration) -> Timestamp {
    start.checked_add(span).unwrap_or(Timestamp::MAX)
}
