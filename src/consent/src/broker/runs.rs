//! The runs that are open. A task is a run that the daemon begins for a caller, and ends by itself.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use protocol::{Error, Result, limits};

use super::call::{CallId, InRun, Owner};
use super::{Broker, State, after};
use crate::connection::Connection;
use crate::principal::AssistantId;
use crate::scope::Scope;

#[derive(Debug, Clone, Default)]
pub struct Run {
    pub id: String,
    pub title: String,
    pub scope: Scope,
    pub assistant: AssistantId,
    /// The vault's name.
    pub vault: String,
}

pub(super) struct OpenRun {
    pub run: Run,
    /// When the run ends if it stays idle.
    pub ends_at: Timestamp,
    begun_by: Arc<Connection>,
    /// The caller whose task this run is.
    task_of: Option<Owner>,
}

/// Whom a run counts against when there are too many.
#[derive(PartialEq, Eq, Hash)]
struct Holder<'a> {
    assistant: &'a str,
    /// `None` for a named assistant, and for all closed connections together.
    connection: Option<&'a str>,
}

impl OpenRun {
    pub(super) fn is_task_of(&self, caller: &Owner) -> bool {
        self.task_of.as_ref() == Some(caller)
    }

    /// The task of an unnamed caller ends with its connection, so a short pause need not end it.
    fn longest_pause(&self) -> Duration {
        match self.task_of {
            Some(Owner::Assistant(_)) => limits::TASK_IDLE,
            _ => limits::RUN_IDLE,
        }
    }

    fn keep_open(&mut self, now: Timestamp) {
        self.ends_at = after(now, self.longest_pause());
    }

    fn holder(&self) -> Holder<'_> {
        let is_by_connection = !self.run.assistant.is_named() && !self.begun_by.is_gone();
        Holder {
            assistant: &self.run.assistant.name,
            connection: is_by_connection.then_some(self.begun_by.name.as_str()),
        }
    }
}

impl<W> Broker<W> {
    pub fn begin_run(&self, run: Run, begun_by: Arc<Connection>) {
        self.state.lock().open(run, begun_by, None);
        self.deadline_added.notify_one();
    }

    /// Gives the id of the caller's task in the vault of `new`. If there is no such task, `new`
    /// becomes it.
    pub fn join_or_begin_task(&self, new: Run, connection: &Arc<Connection>) -> String {
        let mut state = self.state.lock();
        let now = Timestamp::now();
        state.expire(now);
        let caller = Owner::caller(&new.assistant, connection);
        for open in state.runs.values_mut() {
            if open.is_task_of(&caller) && open.run.vault == new.vault {
                open.keep_open(now);
                return open.run.id.clone();
            }
        }
        let id = new.id.clone();
        state.open(new, connection.clone(), Some(caller));
        self.deadline_added.notify_one();
        id
    }

    /// A caller that reads between its changes is still at work on its tasks.
    pub fn note_work(&self, call: &CallId) {
        let mut state = self.state.lock();
        let now = Timestamp::now();
        let caller = Owner::caller(&call.assistant, &call.connection);
        for open in state.runs.values_mut() {
            if open.is_task_of(&caller) && now < open.ends_at {
                open.keep_open(now);
            }
        }
    }

    /// Acting in a run keeps it open. Another assistant's run is as if it didn't exist.
    pub fn act_in(&self, id: &str, assistant: &AssistantId) -> Result<Run> {
        match self.state.lock().runs.get_mut(id) {
            Some(open) if assistant.reaches_run_of(&open.run.assistant) => {
                open.keep_open(Timestamp::now());
                Ok(open.run.clone())
            }
            _ => Err(Error::no_such_run()),
        }
    }

    pub fn open_run(&self, id: &str) -> Option<Run> {
        self.state.lock().runs.get(id).map(|open| open.run.clone())
    }
}

impl<W> State<W> {
    /// Also withdraws the requests in these runs.
    pub(super) fn end_runs(&mut self, ends: impl Fn(&OpenRun) -> bool) {
        let ended = self.runs.extract_if(|_, open| ends(open));
        let ended_ids: HashSet<String> = ended.map(|(id, _)| id).collect();
        if !ended_ids.is_empty() {
            self.withdraw(|request| {
                let run = request.call.run();
                run.is_some_and(|run| ended_ids.contains(run))
            });
        }
    }

    /// A task is not idle while one of its requests is open.
    pub(super) fn end_idle_runs(&mut self, now: Timestamp) {
        for open in &self.requests {
            if let Some(InRun::Task(id)) = &open.request.call.run
                && let Some(task) = self.runs.get_mut(id)
            {
                task.keep_open(now);
            }
        }
        self.end_runs(|open| open.ends_at <= now);
    }

    /// The pause of a task counts from the end of its last request.
    pub(super) fn keep_task_open(&mut self, call: &CallId) {
        if let Some(InRun::Task(id)) = &call.run
            && let Some(task) = self.runs.get_mut(id)
        {
            task.keep_open(Timestamp::now());
        }
    }

    fn open(&mut self, run: Run, begun_by: Arc<Connection>, task_of: Option<Owner>) {
        if self.runs.len() >= limits::OPEN_RUNS
            && let Some(evicted) = self.run_to_evict()
        {
            self.end_runs(|open| open.run.id == evicted);
        }
        let now = Timestamp::now();
        let mut open = OpenRun {
            run,
            ends_at: now,
            begun_by,
            task_of,
        };
        open.keep_open(now);
        self.runs.insert(open.run.id.clone(), open);
    }

    /// Of the holder with the most runs, the run that would end first.
    fn run_to_evict(&self) -> Option<String> {
        let mut held = HashMap::<Holder, usize>::new();
        for open in self.runs.values() {
            *held.entry(open.holder()).or_default() += 1;
        }
        let rank = |open: &&OpenRun| (held[&open.holder()], Reverse(open.ends_at));
        let evicted = self.runs.values().max_by_key(rank)?;
        Some(evicted.run.id.clone())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{CallParts, Entered, RequestDetails, Yield};

    fn broker() -> Broker<()> {
        Broker::new(tokio::sync::mpsc::unbounded_channel().0)
    }

    fn expire_at(broker: &Broker<()>, start: Timestamp, seconds: u64) {
        let now = after(start, Duration::from_secs(seconds));
        broker.state.lock().expire(now);
    }

    fn coder() -> AssistantId {
        AssistantId {
            name: "coder".into(),
            token: "1".into(),
        }
    }

    /// Each call comes on a connection of its own.
    fn task(broker: &Broker<()>, new_id: &str) -> String {
        let run = Run {
            id: new_id.into(),
            assistant: coder(),
            ..Run::default()
        };
        broker.join_or_begin_task(run, &Arc::new(Connection::new(new_id.into())))
    }

    #[test]
    fn a_run_ends_after_an_idle_hour() {
        let broker = broker();
        let before = Timestamp::now();
        let assistant = AssistantId::default();
        let run = Run {
            id: "run".into(),
            ..Run::default()
        };
        broker.begin_run(run, Arc::default());
        expire_at(&broker, before, 3_599);
        assert!(broker.act_in("run", &assistant).is_ok());
        expire_at(&broker, Timestamp::now(), 3_600);
        let refusal = broker.act_in("run", &assistant).unwrap_err();
        assert_eq!(refusal, Error::no_such_run());
    }

    #[test]
    fn a_task_ends_after_two_idle_minutes() {
        let broker = broker();
        let before = Timestamp::now();
        assert_eq!(task(&broker, "first"), "first");
        expire_at(&broker, before, 119);
        assert_eq!(task(&broker, "second"), "first");
        expire_at(&broker, Timestamp::now(), 120);
        assert_eq!(task(&broker, "third"), "third");
    }

    #[test]
    fn a_task_lasts_while_a_request_is_open_and_two_minutes_more() {
        let broker = broker();
        let call = CallId::new(CallParts {
            connection: Arc::default(),
            assistant: coder(),
            run: Some(InRun::Task(task(&broker, "task"))),
            request_id: None,
            fields: json!({}),
        });
        let Entered::New(mut attempt) = broker.enter(&call, Yield::Reply).unwrap() else {
            panic!("not new")
        };
        let details = RequestDetails {
            action: "write",
            needs: Vec::new(),
            summary: Default::default(),
            paths: Vec::new(),
            warnings: Vec::new(),
            vault: None,
            bytes: 0,
            work: (),
        };
        attempt.ask(details, None).unwrap();
        expire_at(&broker, Timestamp::now(), 10_000);
        let before = Timestamp::now();
        assert_eq!(broker.cancel(&call), 1);
        expire_at(&broker, before, 119);
        assert!(broker.open_run("task").is_some());
        expire_at(&broker, Timestamp::now(), 120);
        assert!(broker.open_run("task").is_none());
    }
}
