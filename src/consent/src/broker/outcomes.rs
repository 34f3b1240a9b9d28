//! Telling that a call is one seen before, so that it is never asked or applied twice.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use jiff::Timestamp;
use protocol::{Error, ErrorKind, Resolution, Result, json_chars, limits};
use serde_json::Value;
use tokio::sync::watch;

use super::call::{CallId, Key};
use super::{Broker, LONGEST_SLEEP, Owner, after};

/// What an outcome takes in memory, beside its text.
const OUTCOME_BYTES: usize = 1_024;

#[derive(Debug, Clone)]
pub struct Outcome {
    pub result: Result<Value>,
    /// Who or what allowed or ended it.
    pub decision: String,
}

/// A call that waits for its outcome.
#[derive(Debug)]
pub struct Waiter {
    slot: u64,
    outcome: watch::Receiver<Option<Outcome>>,
    /// An earlier call got there first.
    pub is_replay: bool,
}

pub enum Entered<'a, W> {
    /// The call was made before.
    Joined(Waiter),
    New(Attempt<'a, W>),
}

/// A new call, until it ends or opens a request. Dropped, it tells those who joined that it was
/// withdrawn.
pub struct Attempt<'a, W> {
    pub(super) broker: &'a Broker<W>,
    pub(super) call: &'a CallId,
    /// Only a call with a request id can be joined before it asks.
    pub(super) slot: Option<u64>,
}

#[derive(Default)]
pub(super) struct Outcomes {
    /// Each with its call's run. Several keys lead to one slot where a named assistant came back
    /// under new ones.
    keys: HashMap<Key, (u64, Option<String>)>,
    slots: HashMap<u64, Slot>,
    /// The slots of calls that asked, and whose outcome no caller has been given.
    owed: BTreeSet<u64>,
    issued: u64,
    bytes: usize,
    next_sweep: Timestamp,
}

struct Slot {
    /// The latest call that made or joined it.
    call: CallId,
    outcome: watch::Sender<Option<Outcome>>,
    kept_until: Timestamp,
    bytes: usize,
    /// An earlier daemon made it, so its run has ended, and its caller may have begun another.
    is_restored: bool,
    /// Its outcome is a permission to act, not the result of an act.
    is_permission: bool,
}

impl Waiter {
    pub async fn outcome_within(&mut self, wait: Duration) -> Option<Outcome> {
        let _ = tokio::time::timeout(wait, self.outcome.wait_for(Option::is_some)).await;
        self.outcome.borrow().clone()
    }

    pub(super) fn slot(&self) -> u64 {
        self.slot
    }
}

impl<W> Broker<W> {
    pub fn enter<'a>(&'a self, call: &'a CallId) -> Result<Entered<'a, W>> {
        let mut state = self.state.lock();
        let now = Timestamp::now();
        state.expire(now);
        if let Some(waiter) = state.join(call, now)? {
            return Ok(Entered::Joined(waiter));
        }
        let slot = call
            .has_request_id()
            .then(|| state.outcomes.issue(call))
            .transpose()?;
        slot.iter().for_each(|_| self.deadline_added.notify_one());
        Ok(Entered::New(Attempt {
            broker: self,
            call,
            slot,
        }))
    }

    /// An outcome is given once, but with a request id for an hour. A yes to a read `serves_once`
    /// even so. False if the caller has gone, and so gets nothing.
    pub fn collected(&self, call: &CallId, waiter: &Waiter, serves_once: bool) -> bool {
        let outcomes = &mut self.state.lock().outcomes;
        if call.connection.is_gone() {
            return false;
        }
        outcomes.owed.remove(&waiter.slot);
        if serves_once || !call.has_request_id() {
            outcomes.forget(waiter.slot);
        }
        true
    }

    /// After a permission is revoked, no kept yes to a read or to `Authorize` is given again.
    pub fn forget_permissions(&self) {
        let is_a_yes = |slot: &Slot| {
            slot.outcome
                .borrow()
                .as_ref()
                .is_some_and(|outcome| outcome.result.is_ok())
        };
        self.state
            .lock()
            .outcomes
            .forget_where(|slot| slot.is_permission && is_a_yes(slot));
    }
}

impl<W> Attempt<'_, W> {
    /// Ends a call that didn't ask. Unless it is `kept`, the same call is tried anew.
    pub fn end(mut self, kept: bool, is_permission: bool, outcome: impl FnOnce() -> Outcome) {
        let Some(slot) = self.slot.take() else { return };
        let outcomes = &mut self.broker.state.lock().outcomes;
        outcomes.mark(slot, false, is_permission);
        outcomes.settle(slot, outcome());
        if !kept {
            outcomes.forget(slot);
        }
    }
}

impl<W> Drop for Attempt<'_, W> {
    fn drop(&mut self) {
        if let Some(slot) = self.slot {
            let outcomes = &mut self.broker.state.lock().outcomes;
            outcomes.settle(slot, Outcome::of(Resolution::Withdrawn));
            outcomes.forget(slot);
        }
    }
}

impl Outcome {
    /// Of a request that ended without a yes.
    pub(super) fn of(resolution: Resolution) -> Self {
        Self {
            result: Err(resolution.refusal()),
            decision: resolution.to_string(),
        }
    }
}

impl Outcomes {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn slot_of(&self, call: &CallId) -> Option<u64> {
        self.keys
            .get(&call.key)
            .map(|(slot, _)| *slot)
            .filter(|slot| self.slots.contains_key(slot))
    }

    pub fn join(&mut self, call: &CallId, now: Timestamp) -> Result<Option<Waiter>> {
        let is_kept = |id: &u64| self.slots[id].kept_until > now;
        let own = self.slot_of(call).filter(is_kept);
        let Some(id) = own.or_else(|| self.left_behind(call).filter(is_kept)) else {
            return Ok(None);
        };
        let Some(slot) = self.slots.get_mut(&id) else {
            return Ok(None);
        };
        let is_in_another_run =
            own.is_some() && !slot.is_restored && self.keys[&call.key].1.as_deref() != call.run();
        if slot.call.fields != call.fields || is_in_another_run {
            return Err(Error::invalid(
                "this \"requestId\" belongs to a call with other fields. Use a new one.",
            ));
        }
        slot.call = call.clone();
        self.keys
            .insert(call.key.clone(), (id, call.run().map(str::to_owned)));
        Ok(Some(Waiter {
            slot: id,
            outcome: slot.outcome.subscribe(),
            is_replay: true,
        }))
    }

    /// The same call, made on a connection that closed before it got the outcome, or to a daemon
    /// that ended before it gave it. Only a named assistant is itself on another connection.
    fn left_behind(&self, call: &CallId) -> Option<u64> {
        let is_left_behind = |own: &CallId| {
            // A new bus gives the same names anew.
            let is_same_connection = own.connection.name == call.connection.name
                && own.connection.process == call.connection.process;
            let is_same_caller = own.assistant == call.assistant
                && (call.assistant.is_named() || is_same_connection);
            own.fields == call.fields && is_same_caller && own.connection.is_gone()
        };
        self.owed.iter().copied().find(|id| {
            self.slots
                .get(id)
                .is_some_and(|slot| is_left_behind(&slot.call))
        })
    }

    pub fn issue(&mut self, call: &CallId) -> Result<u64> {
        if self.bytes > limits::OUTCOME_BYTES {
            return Err(
                ErrorKind::Busy.because("too many outcomes are being kept. Try again later.")
            );
        }
        self.issued += 1;
        let outcome = watch::Sender::new(None);
        let kept_until = Timestamp::MAX;
        let slot = Slot {
            call: call.clone(),
            outcome,
            kept_until,
            bytes: 0,
            is_restored: false,
            is_permission: false,
        };
        self.slots.insert(self.issued, slot);
        self.keys.insert(
            call.key.clone(),
            (self.issued, call.run().map(str::to_owned)),
        );
        Ok(self.issued)
    }

    /// Also gives the call that issued the slot its waiter.
    pub fn mark(&mut self, id: u64, is_owed: bool, is_permission: bool) -> Option<Waiter> {
        let slot = self.slots.get_mut(&id)?;
        slot.is_permission = is_permission;
        if is_owed {
            self.owed.insert(id);
        }
        Some(Waiter {
            slot: id,
            outcome: slot.outcome.subscribe(),
            is_replay: false,
        })
    }

    pub fn settle(&mut self, id: u64, outcome: Outcome) {
        let Some(slot) = self.slots.get_mut(&id) else {
            return;
        };
        slot.kept_until = after(Timestamp::now(), slot.call.outcome_kept());
        slot.bytes = OUTCOME_BYTES
            + outcome
                .result
                .as_ref()
                .map_or_else(|error| error.message.len(), json_chars);
        self.bytes += slot.bytes;
        slot.outcome.send_replace(Some(outcome));
    }

    pub fn restore(
        &mut self,
        call: &CallId,
        outcome: Outcome,
        kept_until: Timestamp,
        is_owed: bool,
    ) {
        let Ok(id) = self.issue(call) else { return };
        self.mark(id, is_owed, false);
        self.settle(id, outcome);
        if let Some(slot) = self.slots.get_mut(&id) {
            slot.kept_until = slot.kept_until.min(kept_until);
            slot.is_restored = true;
        }
        // The connection's name may be another program's by now. `left_behind` can tell.
        if matches!(call.key, Key::Fields(_, Owner::Connection(_), _)) {
            self.keys.remove(&call.key);
        }
    }

    pub fn sweep(&mut self, now: Timestamp) {
        if now >= self.next_sweep {
            self.forget_where(|slot| slot.kept_until <= now);
            self.next_sweep = after(now, LONGEST_SLEEP);
        }
    }

    fn forget_where(&mut self, is_unwanted: impl Fn(&Slot) -> bool) {
        self.bytes -= self
            .slots
            .extract_if(|_, slot| is_unwanted(slot))
            .map(|(_, slot)| slot.bytes)
            .sum::<usize>();
        self.keys
            .retain(|_, (slot, _)| self.slots.contains_key(slot));
        self.owed.retain(|slot| self.slots.contains_key(slot));
    }

    /// Its other keys go at the next sweep.
    fn forget(&mut self, id: u64) {
        let Some(slot) = self.slots.remove(&id) else {
            return;
        };
        self.bytes -= slot.bytes;
        self.owed.remove(&id);
        if self
            .keys
            .get(&slot.call.key)
            .is_some_and(|(own, _)| *own == id)
        {
            self.keys.remove(&slot.call.key);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::json;

    use super::*;
    use crate::principal::AssistantId;

    fn call(request_id: Option<&str>) -> CallId {
        CallId::new(
            Arc::default(),
            AssistantId::default(),
            (None, request_id),
            json!({}),
        )
    }

    #[test]
    fn an_outcome_is_kept_five_minutes_or_with_an_id_an_hour() {
        for (request_id, seconds) in [(None, 300), (Some("id"), 3_600)] {
            let call = call(request_id);
            let mut outcomes = Outcomes::default();
            let before = Timestamp::now();
            let slot = outcomes.issue(&call).unwrap();
            outcomes.settle(
                slot,
                Outcome {
                    result: Ok(Value::Null),
                    decision: String::new(),
                },
            );
            assert!(
                outcomes
                    .join(&call, after(before, Duration::from_secs(seconds - 1)))
                    .unwrap()
                    .is_some()
            );
            let later = after(Timestamp::now(), Duration::from_secs(seconds));
            assert!(outcomes.join(&call, later).unwrap().is_none());
            outcomes.sweep(later);
            assert_eq!((outcomes.bytes, outcomes.keys.len()), (0, 0));
        }
    }

    #[test]
    fn a_dropped_attempt_releases_those_who_joined_it() {
        let broker = Broker::<()>::new(tokio::sync::mpsc::unbounded_channel().0);
        let call = call(Some("id"));
        let attempt = broker.enter(&call).unwrap();
        let Entered::Joined(waiter) = broker.enter(&call).unwrap() else {
            panic!("not joined")
        };
        drop(attempt);
        assert_eq!(
            waiter.outcome.borrow().as_ref().unwrap().decision,
            "withdrawn"
        );
        assert!(matches!(broker.enter(&call).unwrap(), Entered::New(_)));
    }
}
