//! Never doing a call twice, asking the user, and giving a call that waited its outcome.

use std::time::Duration;

use consent::{Attempt, CallId, Entered, Outcome, Report, RequestDetails, Waiter, Yield};
use protocol::{Addressee, Error, ErrorKind, Hint, Result, limits};
use serde_json::Value;

use super::receipts;
use crate::audit::Record;
use crate::service::{Service, Work};

/// How far a new call gets without the user.
pub enum Progress {
    Done(Value),
    Asks(Box<RequestDetails<Work>>),
}

/// How a call's first trip ends.
pub enum Begun {
    Done(Value),
    Waits(Box<Waiting>),
}

pub struct Wanted<'a> {
    pub call: &'a CallId,
    /// How long the call waits for the user before it gives `Pending`.
    pub wait_ms: Option<u64>,
    pub gives: Gives,
}

/// What a yes gives the call.
pub enum Gives {
    Reply,
    Permission,
    /// The read is made when the call collects its yes, under the rules as they are then.
    Read(Box<LateRead>),
}

type LateRead = dyn FnOnce(&Service) -> Result<Value> + Send;

pub struct Waiting {
    call: CallId,
    waiter: Waiter,
    wait: Duration,
    gives: Gives,
}

/// A call that was made before waits for the outcome of the earlier call. Any other call is
/// attempted, and waits only if it must ask.
pub fn once(
    service: &Service,
    wanted: Wanted,
    record: &mut Record,
    attempt: impl FnOnce(&mut Record) -> Result<Progress>,
) -> Result<Begun> {
    let call = wanted.call;
    let yields = wanted.gives.kind();
    if yields == Yield::Reply {
        receipts::restore_once(service);
    }
    let mut new = match service.broker.enter(call, yields)? {
        Entered::Joined(waiter) => return Ok(wanted.wait_with(waiter)),
        Entered::New(new) => new,
    };
    let result = match attempt(record) {
        Ok(Progress::Done(reply)) => Ok(reply),
        Ok(Progress::Asks(details)) => match ask(service, &mut new, call, *details) {
            Ok(waiter) => return Ok(wanted.wait_with(waiter)),
            Err(error) => Err(error),
        },
        Err(error) => Err(error),
    };
    new.end(|| Outcome {
        result: result.clone(),
        decision: record.entry.decision.clone(),
    });
    result.map(Begun::Done)
}

fn ask(
    service: &Service,
    attempt: &mut Attempt<Work>,
    call: &CallId,
    details: RequestDetails<Work>,
) -> Result<Waiter> {
    let timeout = match service.loaded().settings().approval_timeout_seconds {
        0 => None,
        seconds => Some(Duration::from_secs(seconds.into())),
    };
    let waiter = attempt.ask(details, timeout)?;
    // A stop that came while the call was planned has not seen this request.
    if service.assistants.stops.check(&call.assistant).is_err() {
        service
            .broker
            .stop(|assistant| *assistant == call.assistant);
    }
    Ok(waiter)
}

impl Gives {
    fn kind(&self) -> Yield {
        match self {
            Self::Reply => Yield::Reply,
            Self::Permission => Yield::Permission,
            Self::Read(_) => Yield::Read,
        }
    }
}

impl Wanted<'_> {
    fn wait_with(self, waiter: Waiter) -> Begun {
        let wait = self.wait_ms.map(Duration::from_millis);
        Begun::Waits(Box::new(Waiting {
            call: self.call.clone(),
            waiter,
            wait: wait.unwrap_or(limits::WAIT_DEFAULT),
            gives: self.gives,
        }))
    }
}

impl Waiting {
    /// `None` if the user hasn't answered in time.
    pub async fn outcome(&mut self) -> Option<Outcome> {
        self.waiter.outcome_within(self.wait).await
    }

    pub fn collect(
        self,
        service: &Service,
        outcome: Option<Outcome>,
        record: &mut Record,
    ) -> Result<Value> {
        record.entry.request.clone_from(&self.waiter.request);
        let Some(Outcome { result, decision }) = outcome else {
            return Err(pending(service));
        };
        let is_replay = self.waiter.is_replay;
        let collected = service.broker.collected(&self.call, self.waiter);
        // A yes to a read or to `Authorize` is used only now, and that use is logged in any case.
        let uses_a_yes = result.is_ok() && self.gives.kind() != Yield::Reply;
        match collected.report {
            Report::Due(request) => {
                record.describe_like(&request.details.work.record.lock());
                record.entry.request = Some(request.id.clone());
            }
            Report::MadeForThisCaller if !uses_a_yes => record.is_logged = true,
            Report::MadeForThisCaller | Report::Repeat => record.entry.replayed = true,
        }
        record.entry.decision = decision;

        let mut reply = result?;
        match self.gives {
            Gives::Reply if collected.is_given => {
                receipts::note_collected(service, &self.call, &reply);
            }
            Gives::Reply => {}
            Gives::Permission => service.assistants.stops.check(&self.call.assistant)?,
            Gives::Read(read) => reply = read(service)?,
        }
        if is_replay && let Some(reply) = reply.as_object_mut() {
            reply.insert("replayed".to_owned(), true.into());
        }
        Ok(reply)
    }
}

fn pending(service: &Service) -> Error {
    let hint = match service.unannounced() {
        Some(notice) => Hint::RepeatToWaitAndTell {
            notice: notice.worded_for(Addressee::Model),
        },
        None => Hint::RepeatToWait,
    };
    let fact = "the user has not answered yet.";
    ErrorKind::Pending.because(fact).hint(hint)
}
