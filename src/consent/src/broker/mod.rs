//! Open runs, open requests, and how each call that asked has ended. All in memory, but for the
//! receipts.

mod answering;
mod call;
mod outcomes;
mod receipts;
mod requests;
mod runs;

use std::collections::HashMap;
use std::time::Duration;

pub use answering::{Answering, Shows};
pub use call::CallId;
use jiff::Timestamp;
use outcomes::Outcomes;
pub use outcomes::{Attempt, Entered, Outcome, Waiter};
use parking_lot::Mutex;
use protocol::{Resolution, Signal};
pub use receipts::Receipt;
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

/// `W` is what the daemon needs to carry a request out.
pub struct Broker<W> {
    state: Mutex<State<W>>,
    deadline_added: Notify,
    request_opened: Notify,
}

struct State<W> {
    /// Oldest first.
    requests: Vec<OpenRequest<W>>,
    outcomes: Outcomes,
    runs: HashMap<String, OpenRun>,
    signals: mpsc::UnboundedSender<Signal>,
}

/// A request is withdrawn when its owner ends.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Owner {
    Run(String),
    Assistant(AssistantId),
    Connection(String),
}

impl<W> Broker<W> {
    pub fn new(signals: mpsc::UnboundedSender<Signal>) -> Self {
        let state = State {
            requests: Vec::new(),
            outcomes: Outcomes::default(),
            runs: HashMap::new(),
            signals,
        };
        Self {
            state: Mutex::new(state),
            deadline_added: Notify::new(),
            request_opened: Notify::new(),
        }
    }

    /// Withdraws what only this connection could have collected.
    pub fn connection_closed(&self, connection: &Connection) {
        let mut state = self.state.lock();
        connection.mark_gone();
        let owner = Owner::Connection(connection.name.clone());
        state.close(Resolution::Withdrawn, |request| {
            request.call.owner == owner && !request.call.has_request_id()
        });
    }

    pub fn end_everything(&self) {
        self.end_where(|_| true, |_| true);
    }

    /// Ends these runs with their requests, and withdraws these other requests.
    pub fn end_where(&self, runs: impl Fn(&Run) -> bool, requests: impl Fn(&Request<W>) -> bool) {
        let mut state = self.state.lock();
        state.end_runs(|open| runs(&open.run));
        state.close(Resolution::Withdrawn, requests);
    }

    /// Returns about once a second while any request is open.
    pub async fn while_requests_are_open(&self) {
        while self.state.lock().requests.is_empty() {
            self.request_opened.notified().await;
        }
        tokio::time::sleep(SLEEP_WITH_REQUESTS).await;
    }

    /// Ends what is overdue, then sleeps until more may be. While nothing is kept, that is without
    /// end.
    pub async fn keep_time(&self) {
        let sleep = {
            let mut state = self.state.lock();
            let now = Timestamp::now();
            state.expire(now);
            state.outcomes.sweep(now);
            let next = state
                .requests
                .iter()
                .filter_map(|open| open.request.expires_at)
                .min();
            let sleep = next.map_or(LONGEST_SLEEP, |next| {
                next.duration_since(now).unsigned_abs().min(LONGEST_SLEEP)
            });
            (!state.outcomes.is_empty() || !state.runs.is_empty()).then_some(sleep)
        };
        let _ = tokio::time::timeout(
            sleep.unwrap_or(Duration::MAX),
            self.deadline_added.notified(),
        )
        .await;
    }
}

impl<W> State<W> {
    fn expire(&mut self, now: Timestamp) {
        self.close(Resolution::Expired, |request| {
            request.expires_at.is_some_and(|deadline| deadline <= now)
        });
        self.end_runs(|open| open.ends_at <= now);
    }
}

fn after(start: Timestamp, span: Duration) -> Timestamp {
    start.checked_add(span).unwrap_or(Timestamp::MAX)
}
