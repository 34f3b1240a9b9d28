//! The table of outcomes. Each call that may be sent again has a slot, which all repeats share.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use jiff::Timestamp;
use protocol::{Error, ErrorKind, Hint, Resolution, Result, json_chars, limits};
use serde_json::Value;
use tokio::sync::watch;

use super::call::{CallId, Key};
use super::{LONGEST_SLEEP, after};
use crate::principal::AssistantId;

/// What an outcome takes in memory, beside its text.
const OUTCOME_BYTES: usize = 1_024;

pub(super) type SlotId = u64;

#[derive(Debug, Clone)]
pub struct Outcome {
    pub result: Result<Value>,
    /// Who or what allowed or ended the call.
    pub decision: String,
}

/// What a call gets if it is allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Yield {
    /// The reply of what was done. A request id gets it again.
    Reply,
    /// A permission to act outside the vault. A request id gets it again until something is
    /// revoked.
    Permission,
    /// A permission to read once.
    Read,
}

/// A call that waits for its outcome.
#[derive(Debug)]
pub struct Waiter {
    pub(super) slot: SlotId,
    outcome: watch::Receiver<Option<Outcome>>,
    /// The id of the request, if the call had asked when this waiter came.
    pub request: Option<String>,
    /// An earlier call made the slot.
    pub is_replay: bool,
}

#[derive(Default)]
pub(super) struct Outcomes {
    /// Several keys lead to one slot where a named assistant came back under new keys.
    keys: HashMap<Key, Keyed>,
    slots: HashMap<SlotId, Slot>,
    /// The slots of calls that asked, and whose outcome no caller has been given.
    owed: BTreeSet<SlotId>,
    last_id: SlotId,
    bytes: usize,
    next_sweep: Timestamp,
}

struct Keyed {
    slot: SlotId,
    /// The run that the call with this key named.
    run: Option<String>,
}

struct Slot {
    /// The latest call that made or joined the slot.
    call: CallId,
    yields: Yield,
    request: Option<String>,
    outcome: watch::Sender<Option<Outcome>>,
    kept_until: Timestamp,
    bytes: usize,
    /// An earlier daemon made the slot. Its run has ended, and its caller may have begun another.
    is_restored: bool,
    /// The connection for which the outcome was logged while no call waited, until it is collected.
    reported_for: Option<String>,
}

impl Waiter {
    pub async fn outcome_within(&mut self, wait: Duration) -> Option<Outcome> {
        let _ = tokio::time::timeout(wait, self.outcome.wait_for(Option::is_some)).await;
        self.outcome.borrow().clone()
    }
}

impl Outcome {
    /// The outcome of a request that ended without an answer.
    pub(super) fn of(resolution: Resolution) -> Self {
        Self {
            result: Err(resolution.refusal()),
            decision: resolution.to_string(),
        }
    }

    /// The outcome of a request whose assistant the user stopped.
    pub(super) fn stopped() -> Self {
        Self {
            result: Err(Resolution::Denied.refusal()),
            decision: "user:stop".to_owned(),
        }
    }

    fn bytes(&self) -> usize {
        let text = match &self.result {
            Ok(reply) => json_chars(reply),
            Err(error) => error.message.len(),
        };
        OUTCOME_BYTES + text
    }
}

impl Slot {
    fn waiter(&self, id: SlotId, is_replay: bool) -> Waiter {
        Waiter {
            slot: id,
            outcome: self.outcome.subscribe(),
            request: self.request.clone(),
            is_replay,
        }
    }

    fn is_allowed(&self) -> bool {
        let outcome = self.outcome.borrow();
        outcome.as_ref().is_some_and(|it| it.result.is_ok())
    }

    /// Whether the slot's caller has gone, and `call` is that caller making the same call again.
    fn was_left_behind_by(&self, call: &CallId) -> bool {
        let earlier = &self.call;
        // A new bus gives the same names anew, so the process must match too.
        let is_same_connection = earlier.connection.name == call.connection.name
            && earlier.connection.process == call.connection.process;
        let is_same_caller = earlier.assistant == call.assistant
            && (call.assistant.is_named() || is_same_connection);
        is_same_caller && earlier.fields == call.fields && earlier.connection.is_gone()
    }
}

impl Outcomes {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn slot_of(&self, call: &CallId) -> Option<SlotId> {
        let id = self.keys.get(&call.key())?.slot;
        self.slots.contains_key(&id).then_some(id)
    }

    /// Gives a waiter if the same call was made before, and its outcome is still kept.
    pub fn join(&mut self, call: &CallId, now: Timestamp) -> Result<Option<Waiter>> {
        let is_kept = |id: &SlotId| self.slots[id].kept_until > now;
        let by_key = self.slot_of(call).filter(is_kept);
        let Some(id) = by_key.or_else(|| self.left_behind(call).filter(is_kept)) else {
            return Ok(None);
        };
        let Some(slot) = self.slots.get_mut(&id) else {
            return Ok(None);
        };
        let is_in_another_run = by_key.is_some()
            && !slot.is_restored
            && self.keys[&call.key()].run.as_deref() != call.named_run();
        if slot.call.fields != call.fields || is_in_another_run {
            let fact = "this \"requestId\" belongs to a call with other fields.";
            return Err(Error::invalid(fact).hint(Hint::NewRequestId));
        }
        slot.call = call.clone();
        let waiter = slot.waiter(id, true);
        self.add_key(call, id);
        Ok(Some(waiter))
    }

    /// Makes a slot for a new call.
    pub fn issue(&mut self, call: &CallId, yields: Yield) -> Result<SlotId> {
        if self.bytes > limits::OUTCOME_BYTES {
            let fact = "too many outcomes are being kept.";
            return Err(ErrorKind::Busy.because(fact).hint(Hint::TryAgainLater));
        }
        self.last_id += 1;
        let id = self.last_id;
        let slot = Slot {
            call: call.clone(),
            yields,
            request: None,
            outcome: watch::Sender::new(None),
            kept_until: Timestamp::MAX,
            bytes: 0,
            is_restored: false,
            reported_for: None,
        };
        self.slots.insert(id, slot);
        self.add_key(call, id);
        Ok(id)
    }

    /// The slot's call has opened a request, and is owed its outcome from now on.
    pub fn begin_waiting(&mut self, id: SlotId, request: &str) -> Option<Waiter> {
        let slot = self.slots.get_mut(&id)?;
        slot.request = Some(request.to_owned());
        self.owed.insert(id);
        Some(slot.waiter(id, false))
    }

    /// Wakes the waiters.
    pub fn settle(&mut self, id: SlotId, outcome: Outcome) {
        let Some(slot) = self.slots.get_mut(&id) else {
            return;
        };
        slot.kept_until = after(Timestamp::now(), slot.call.outcome_kept());
        slot.bytes = outcome.bytes();
        self.bytes += slot.bytes;
        slot.outcome.send_replace(Some(outcome));
    }

    pub fn has_waiters(&self, id: SlotId) -> bool {
        let slot = self.slots.get(&id);
        slot.is_some_and(|slot| slot.outcome.receiver_count() > 0)
    }

    pub fn set_reported_for(&mut self, id: SlotId, connection: &str) {
        if let Some(slot) = self.slots.get_mut(&id) {
            slot.reported_for = Some(connection.to_owned());
        }
    }

    pub fn take_reported_for(&mut self, id: SlotId) -> Option<String> {
        self.slots.get_mut(&id)?.reported_for.take()
    }

    /// An outcome is given once or, with a request id, for an hour. A yes to a read always serves
    /// only once.
    pub fn note_given(&mut self, id: SlotId, call: &CallId) {
        self.owed.remove(&id);
        let slot = self.slots.get(&id);
        let is_used_up = slot.is_some_and(|slot| slot.yields == Yield::Read && slot.is_allowed());
        if is_used_up || !call.has_request_id() {
            self.forget(id);
        }
    }

    /// Enters the outcome of a change that an earlier daemon made.
    pub fn restore(&mut self, call: &CallId, outcome: Outcome, until: Timestamp, is_owed: bool) {
        let Ok(id) = self.issue(call, Yield::Reply) else {
            return;
        };
        if is_owed {
            self.owed.insert(id);
        }
        self.settle(id, outcome);
        if let Some(slot) = self.slots.get_mut(&id) {
            slot.kept_until = slot.kept_until.min(until);
            slot.is_restored = true;
        }
        // The connection's name may be another program's by now. Only `left_behind` can tell.
        if call.ends_with_its_connection() {
            self.keys.remove(&call.key());
        }
    }

    /// Forgets the outcomes whose time is over, at most once a minute.
    pub fn sweep(&mut self, now: Timestamp) {
        if now >= self.next_sweep {
            self.forget_where(|slot| slot.kept_until <= now);
            self.next_sweep = after(now, LONGEST_SLEEP);
        }
    }

    pub fn forget_permissions(&mut self, of: impl Fn(&AssistantId) -> bool) {
        self.forget_where(|slot| {
            slot.yields != Yield::Reply && slot.is_allowed() && of(&slot.call.assistant)
        });
    }

    /// Forgets the outcomes of this assistant's changes that no call has come back for, so that an
    /// equal call is a new job. An outcome stays if it has a request id, or if `kept` would get it.
    pub fn forget_uncollected(&mut self, assistant: &AssistantId, kept: Option<&CallId>) {
        self.forget_where(|slot| {
            let is_settled = slot.outcome.borrow().is_some() && slot.outcome.receiver_count() == 0;
            is_settled
                && slot.yields == Yield::Reply
                && slot.call.assistant == *assistant
                && !slot.call.has_request_id()
                && kept.is_none_or(|kept| kept.fields != slot.call.fields)
        });
    }

    /// The slot's earlier keys go at the next sweep.
    pub fn forget(&mut self, id: SlotId) {
        let Some(slot) = self.slots.remove(&id) else {
            return;
        };
        self.bytes -= slot.bytes;
        self.owed.remove(&id);
        let key = slot.call.key();
        if self.keys.get(&key).is_some_and(|keyed| keyed.slot == id) {
            self.keys.remove(&key);
        }
    }

    fn forget_where(&mut self, is_unwanted: impl Fn(&Slot) -> bool) {
        for (_, slot) in self.slots.extract_if(|_, slot| is_unwanted(slot)) {
            self.bytes -= slot.bytes;
        }
        self.keys
            .retain(|_, keyed| self.slots.contains_key(&keyed.slot));
        self.owed.retain(|id| self.slots.contains_key(id));
    }

    fn add_key(&mut self, call: &CallId, slot: SlotId) {
        let run = call.named_run().map(str::to_owned);
        self.keys.insert(call.key(), Keyed { slot, run });
    }

    /// The slot of the same call, if its connection or its daemon ended before the outcome was
    /// given.
    fn left_behind(&self, call: &CallId) -> Option<SlotId> {
        self.owed.iter().copied().find(|id| {
            let slot = self.slots.get(id);
            slot.is_some_and(|slot| slot.was_left_behind_by(call))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::json;

    use super::*;
    use crate::{Broker, CallParts, Entered};

    fn call(request_id: Option<&str>) -> CallId {
        CallId::new(CallParts {
            connection: Arc::default(),
            assistant: AssistantId::default(),
            run: None,
            request_id,
            fields: json!({}),
        })
    }

    #[test]
    fn an_outcome_is_kept_five_minutes_or_with_an_id_an_hour() {
        for (request_id, seconds) in [(None, 300), (Some("id"), 3_600)] {
            let call = call(request_id);
            let mut outcomes = Outcomes::default();
            let before = Timestamp::now();
            let slot = outcomes.issue(&call, Yield::Reply).unwrap();
            let outcome = Outcome {
                result: Ok(Value::Null),
                decision: String::new(),
            };
            outcomes.settle(slot, outcome);
            let in_time = after(before, Duration::from_secs(seconds - 1));
            assert!(outcomes.join(&call, in_time).unwrap().is_some());
            let too_late = after(Timestamp::now(), Duration::from_secs(seconds));
            assert!(outcomes.join(&call, too_late).unwrap().is_none());
            outcomes.sweep(too_late);
            assert_eq!((outcomes.bytes, outcomes.keys.len()), (0, 0));
        }
    }

    #[test]
    fn a_dropped_attempt_releases_those_who_joined_it() {
        let broker = Broker::<()>::new(tokio::sync::mpsc::unbounded_channel().0);
        let call = call(Some("id"));
        let enter = || broker.enter(&call, Yield::Reply).unwrap();
        let attempt = enter();
        let Entered::Joined(waiter) = enter() else {
            panic!("not joined")
        };
        drop(attempt);
        let outcome = waiter.outcome.borrow().clone().unwrap();
        assert_eq!(outcome.decision, "withdrawn");
        assert!(matches!(enter(), Entered::New(_)));
    }
}
