//! The runs that are open.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use protocol::{Error, Resolution, Result, limits};

use super::{Broker, Owner, State, after};
use crate::connection::Connection;
use crate::principal::AssistantId;
use crate::scope::Scope;

#[derive(Debug, Clone, Default)]
pub struct Run {
    pub id: String,
    pub title: String,
    pub scope: Scope,
    pub assistant: AssistantId,
    pub vault: String,
}

pub(super) struct OpenRun {
    pub run: Run,
    /// If it is idle until then.
    pub ends_at: Timestamp,
    begun_by: Arc<Connection>,
}

impl OpenRun {
    /// A named assistant, an open connection, or all closed connections together.
    fn holder(&self) -> (&str, &str) {
        let is_by_connection = !self.run.assistant.is_named() && !self.begun_by.is_gone();
        (
            &self.run.assistant.name,
            if is_by_connection {
                &self.begun_by.name
            } else {
                ""
            },
        )
    }
}

impl<W> Broker<W> {
    /// Past the limit, the longest idle run of the caller that holds the most ends to make room.
    pub fn begin_run(&self, run: Run, begun_by: Arc<Connection>) {
        let mut state = self.state.lock();
        if state.runs.len() >= limits::OPEN_RUNS {
            let mut held = HashMap::<_, usize>::new();
            state
                .runs
                .values()
                .for_each(|open| *held.entry(open.holder()).or_default() += 1);
            let rank = |open: &&OpenRun| {
                (
                    held.get(&open.holder()).copied(),
                    std::cmp::Reverse(open.ends_at),
                )
            };
            let evicted = state
                .runs
                .values()
                .max_by_key(rank)
                .map(|open| open.run.id.clone());
            state.end_runs(|open| evicted.as_ref() == Some(&open.run.id));
        }
        state.runs.insert(
            run.id.clone(),
            OpenRun {
                run,
                ends_at: after(Timestamp::now(), limits::RUN_IDLE),
                begun_by,
            },
        );
        self.deadline_added.notify_one();
    }

    /// Acting in a run keeps it open for another hour. Another assistant's run is as if it didn't
    /// exist.
    pub fn act_in(&self, id: &str, assistant: &AssistantId) -> Result<Run> {
        let mut state = self.state.lock();
        let open = state
            .runs
            .get_mut(id)
            .filter(|open| assistant.reaches_run_of(&open.run.assistant));
        let open = open.ok_or_else(Error::no_such_run)?;
        open.ends_at = after(Timestamp::now(), limits::RUN_IDLE);
        Ok(open.run.clone())
    }

    pub fn open_run(&self, id: &str) -> Option<Run> {
        self.state.lock().runs.get(id).map(|open| open.run.clone())
    }
}

impl<W> State<W> {
    pub(super) fn end_runs(&mut self, ends: impl Fn(&OpenRun) -> bool) {
        let ended: Vec<Owner> = self
            .runs
            .extract_if(|_, open| ends(open))
            .map(|(id, _)| Owner::Run(id))
            .collect();
        self.close(Resolution::Withdrawn, |request| {
            ended.contains(&request.call.owner)
        });
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_run_ends_after_an_idle_hour() {
        let broker = Broker::<()>::new(tokio::sync::mpsc::unbounded_channel().0);
        let before = Timestamp::now();
        let assistant = AssistantId::default();
        broker.begin_run(
            Run {
                id: "run".into(),
                ..Run::default()
            },
            Arc::default(),
        );
        broker
            .state
            .lock()
            .expire(after(before, Duration::from_secs(3_599)));
        assert!(broker.act_in("run", &assistant).is_ok());
        broker
            .state
            .lock()
            .expire(after(Timestamp::now(), Duration::from_secs(3_600)));
        assert_eq!(
            broker.act_in("run", &assistant).unwrap_err(),
            Error::no_such_run()
        );
    }
}
