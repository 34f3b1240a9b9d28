//! What all methods share: one audit entry, never doing a call twice, and waiting for the user.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use consent::{CallId, Connection, Entered, Outcome, RequestDetails, Waiter};
use protocol::{ErrorKind, Result, limits};
use serde_json::Value;

use super::receipts;
use crate::assistants::Caller;
use crate::audit::Record;
use crate::service::{Service, Work};

/// How far a call gets without the user.
pub enum Progress {
    Done(Value),
    Asks(Box<RequestDetails<Work>>),
}

pub enum Begun {
    Done(Value),
    Waits(Box<Waiting>),
}

/// What a yes gives the call.
pub enum Yields {
    /// The reply of what was done, which a request id gets again.
    Reply,
    /// A permission to act outside the vault, which a request id gets again until something is
    /// revoked.
    Permission,
    /// One read. It is made when it is collected, under the rules as they are then.
    Read(Box<LateRead>),
}

type LateRead = dyn FnOnce(&Service) -> Result<Value> + Send;

pub struct Waiting {
    id: CallId,
    waiter: Waiter,
    wait: Duration,
    yields: Yields,
}

/// A call that doesn't wait takes one trip to a thread that may block, its audit entry included.
pub async fn serve(
    service: &Arc<Service>,
    connection: Arc<Connection>,
    begin: impl FnOnce(&Service, &mut Record) -> Result<Begun> + Send + 'static,
) -> Result<String> {
    let mut record = Record::begin(connection);
    let first = service.blocking(move |service| match begin(service, &mut record) {
        Ok(Begun::Waits(waiting)) => ControlFlow::Continue((record, waiting)),
        Ok(Begun::Done(reply)) => ControlFlow::Break(service.auditor.close(record, Ok(reply))),
        Err(error) => ControlFlow::Break(service.auditor.close(record, Err(error))),
    });
    let (mut record, mut waiting) = match first.await? {
        ControlFlow::Break(reply) => return reply,
        ControlFlow::Continue(waits) => waits,
    };
    let outcome = waiting.waiter.outcome_within(waiting.wait).await;
    let collecting = service.blocking(move |service| {
        let result = collect(service, *waiting, outcome, &mut record);
        service.auditor.close(record, result)
    });
    collecting.await?
}

/// The assistant that a call on the Session interface comes from.
pub fn assistant(
    service: &Service,
    connection: Arc<Connection>,
    record: &mut Record,
) -> Result<Caller> {
    record.entry.assistant.clear();
    let id = service.assistants.id_of(&connection)?;
    record.entry.assistant.clone_from(&id.name);
    let caller = service.assistants.caller(connection, &id)?;
    service
        .assistants
        .last_seen
        .set(&id.name, Some(record.entry.time));
    Ok(caller)
}

/// Joins the same call if it was made before, and otherwise makes the `attempt`.
pub fn once(
    service: &Service,
    (id, wait_ms): (&CallId, Option<u64>),
    yields: Yields,
    record: &mut Record,
    attempt: impl FnOnce(&mut Record) -> Result<Progress>,
) -> Result<Begun> {
    let wait = wait_ms.map_or(limits::WAIT_DEFAULT, Duration::from_millis);
    let is_read = matches!(yields, Yields::Read(_));
    let is_permission = !matches!(yields, Yields::Reply);
    if !is_permission {
        receipts::restore_once(service);
    }
    let waits = |waiter| {
        Ok(Begun::Waits(Box::new(Waiting {
            id: id.clone(),
            waiter,
            wait,
            yields,
        })))
    };
    let mut new = match service.broker.enter(id)? {
        Entered::Joined(waiter) => return waits(waiter),
        Entered::New(new) => new,
    };
    let result = match attempt(record) {
        Ok(Progress::Asks(details)) => {
            match new.ask(*details, is_permission, approval_timeout(service)) {
                Ok(waiter) => return waits(waiter),
                Err(error) => Err(error),
            }
        }
        Ok(Progress::Done(reply)) => Ok(reply),
        Err(error) => Err(error),
    };
    let outcome = || Outcome {
        result: result.clone(),
        decision: record.entry.decision.clone(),
    };
    new.end(!is_read && result.is_ok(), is_permission, outcome);
    result.map(Begun::Done)
}

fn collect(
    service: &Service,
    waiting: Waiting,
    outcome: Option<Outcome>,
    record: &mut Record,
) -> Result<Value> {
    let Some(Outcome { result, decision }) = outcome else {
        let unannounced = service
            .unannounced()
            .map(|advice| format!(" Tell the user: {advice}"))
            .unwrap_or_default();
        let why =
            format!("the user has not answered yet. Repeat the same call to wait on.{unannounced}");
        return Err(ErrorKind::Pending.because(why));
    };
    let Waiting {
        id, waiter, yields, ..
    } = waiting;
    let is_given = service.broker.collected(
        &id,
        &waiter,
        result.is_ok() && matches!(yields, Yields::Read(_)),
    );
    record.entry.decision = decision;
    let mut reply = result?;
    if is_given && matches!(yields, Yields::Reply) {
        receipts::note_collected(service, &id, &reply);
    }
    if let Yields::Read(read) = yields {
        reply = read(service)?;
    }
    if let Some(reply) = reply.as_object_mut().filter(|_| waiter.is_replay) {
        reply.insert("replayed".to_owned(), true.into());
    }
    Ok(reply)
}

fn approval_timeout(service: &Service) -> Option<Duration> {
    let seconds = service.loaded().settings().approval_timeout_seconds;
    (seconds > 0).then(|| Duration::from_secs(seconds.into()))
}
