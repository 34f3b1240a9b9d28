//! Carrying the outcome of a change over a restart, so that its call is not applied a second time.

use std::sync::Arc;

use jiff::Timestamp;
use protocol::Revision;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::call::CallId;
use super::outcomes::Outcome;
use super::{Broker, after};
use crate::connection::Connection;
use crate::principal::AssistantId;

/// A change that was made, and the call that made it. The checkpoints store these, so the names are
/// a format.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub assistant: AssistantId,
    pub connection: String,
    pub process: Option<u32>,
    pub run: Option<String>,
    /// The hashes of the request id, and of what the call does.
    pub request_id: Option<Revision>,
    pub fields: Revision,
    pub reply: Value,
    pub decision: String,
    pub until: Timestamp,
    /// The call asked, and no caller has been given the reply.
    #[serde(skip)]
    pub is_owed: bool,
}

impl Receipt {
    /// Tells it from the receipts of equal calls.
    pub fn mark(&self) -> Revision {
        mark(self.fields, &self.reply)
    }
}

impl CallId {
    /// `None` where the same call would be a new one anyway.
    pub fn receipt(&self, reply: &Value, decision: &str, has_asked: bool) -> Option<Receipt> {
        (has_asked || self.has_request_id()).then(|| Receipt {
            assistant: self.assistant.clone(),
            connection: self.connection.name.clone(),
            process: self.connection.process.get().copied(),
            run: self.run().map(str::to_owned),
            request_id: self.request_id(),
            fields: self.fields,
            reply: reply.clone(),
            decision: decision.to_owned(),
            until: after(Timestamp::now(), self.outcome_kept()),
            is_owed: has_asked,
        })
    }

    /// That of the receipt with this reply.
    pub fn receipt_mark(&self, reply: &Value) -> Revision {
        mark(self.fields, reply)
    }
}

impl<W> Broker<W> {
    /// From now on the calls of an earlier daemon are known as made.
    pub fn restore(&self, receipts: Vec<Receipt>) {
        let mut state = self.state.lock();
        for receipt in receipts
            .into_iter()
            .filter(|receipt| receipt.is_owed || receipt.request_id.is_some())
        {
            let connection = Connection::new(receipt.connection);
            if let Some(process) = receipt.process {
                let _ = connection.process.set(process);
            }
            connection.mark_gone();
            let run = receipt.run.as_deref();
            let call = CallId::of_hashes(
                Arc::new(connection),
                receipt.assistant,
                run,
                receipt.request_id,
                receipt.fields,
            );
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
