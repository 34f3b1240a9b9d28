//! Carrying the outcome of a change over a restart, so that its call is not applied a second time.

use std::sync::Arc;

use jiff::Timestamp;
use protocol::Revision;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::call::{CallId, InRun};
use super::outcomes::Outcome;
use super::{Broker, after};
use crate::connection::Connection;
use crate::principal::AssistantId;

/// A change that was made, and the call that made it. The checkpoints store receipts, so the names
/// of these fields are a stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub assistant: AssistantId,
    pub connection: String,
    pub process: Option<u32>,
    /// The run that the call named.
    pub run: Option<String>,
    /// The hash of the request id.
    pub request_id: Option<Revision>,
    /// The hash of what the call does.
    pub fields: Revision,
    pub reply: Value,
    pub decision: String,
    pub until: Timestamp,
    /// The call asked, and no caller has been given the reply.
    #[serde(skip)]
    pub is_owed: bool,
}

impl Receipt {
    /// Tells this receipt from the receipts of equal calls.
    pub fn mark(&self) -> Revision {
        mark(self.fields, &self.reply)
    }

    /// The call's connection belonged to an earlier daemon, so it counts as closed.
    fn call(&self) -> CallId {
        let connection = Connection::new(self.connection.clone());
        if let Some(process) = self.process {
            let _ = connection.process.set(process);
        }
        connection.mark_gone();
        CallId {
            connection: Arc::new(connection),
            assistant: self.assistant.clone(),
            run: self.run.clone().map(InRun::Named),
            request_id: self.request_id,
            fields: self.fields,
        }
    }
}

impl CallId {
    /// `None` where a repeat of the call would be a new call anyway.
    pub fn receipt(&self, reply: &Value, decision: &str, has_asked: bool) -> Option<Receipt> {
        if !has_asked && !self.has_request_id() {
            return None;
        }
        Some(Receipt {
            assistant: self.assistant.clone(),
            connection: self.connection.name.clone(),
            process: self.connection.process.get().copied(),
            run: self.named_run().map(str::to_owned),
            request_id: self.request_id,
            fields: self.fields,
            reply: reply.clone(),
            decision: decision.to_owned(),
            until: after(Timestamp::now(), self.outcome_kept()),
            is_owed: has_asked,
        })
    }

    /// The [mark](Receipt::mark) of this call's receipt with this reply.
    pub fn receipt_mark(&self, reply: &Value) -> Revision {
        mark(self.fields, reply)
    }
}

impl<W> Broker<W> {
    /// From now on the calls of an earlier daemon are known as made.
    pub fn restore(&self, receipts: Vec<Receipt>) {
        let mut state = self.state.lock();
        for receipt in receipts {
            if !receipt.is_owed && receipt.request_id.is_none() {
                continue;
            }
            let call = receipt.call();
            let outcome = Outcome {
                result: Ok(receipt.reply),
                decision: receipt.decision,
            };
            state
                .outcomes
                .restore(&call, outcome, receipt.until, receipt.is_owed);
        }
        self.deadline_added.notify_one();
    }
}

fn mark(fields: Revision, reply: &Value) -> Revision {
    Revision::of(format!("{fields} {}", reply["run"]).as_bytes())
}
