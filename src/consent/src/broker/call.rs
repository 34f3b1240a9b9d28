//! What makes two calls the same, and who owns a call's request.

use std::sync::Arc;
use std::time::Duration;

use protocol::{Revision, limits};
use serde_json::Value;

use crate::connection::Connection;
use crate::principal::AssistantId;

#[derive(Debug, Clone)]
pub struct CallId {
    pub connection: Arc<Connection>,
    pub assistant: AssistantId,
    pub(super) run: Option<InRun>,
    /// The hash of the caller's request id.
    pub(super) request_id: Option<Revision>,
    /// The hash of what the call does.
    pub(super) fields: Revision,
}

pub struct CallParts<'a> {
    pub connection: Arc<Connection>,
    pub assistant: AssistantId,
    pub run: Option<InRun>,
    pub request_id: Option<&'a str>,
    /// What the call does. It leaves out `waitMs`, `requestId` and the run that the call acts in.
    pub fields: Value,
}

/// The run that a call acts in, by its id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InRun {
    /// The call named this run. An equal call in another run is another call.
    Named(String),
    /// The daemon chose this run. An equal call in the caller's next task is the same call.
    Task(String),
}

/// A request is withdrawn when its owner ends.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Run(String),
    Assistant(AssistantId),
    Connection(String),
}

/// What a call is recognized by.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    RequestId(AssistantId, Revision),
    Fields(AssistantId, Owner, Revision),
}

impl Owner {
    /// A named assistant is the same caller on every connection. Any other caller is its
    /// connection.
    pub(super) fn caller(assistant: &AssistantId, connection: &Connection) -> Self {
        if assistant.is_named() {
            Self::Assistant(assistant.clone())
        } else {
            Self::Connection(connection.name.clone())
        }
    }
}

impl CallId {
    pub fn new(mut parts: CallParts) -> Self {
        parts.fields.sort_all_objects();
        Self {
            connection: parts.connection,
            assistant: parts.assistant,
            run: parts.run,
            request_id: parts.request_id.map(|id| Revision::of(id.as_bytes())),
            fields: Revision::of(parts.fields.to_string().as_bytes()),
        }
    }

    /// The id of the run that the call acts in.
    pub fn run(&self) -> Option<&str> {
        match &self.run {
            Some(InRun::Named(id) | InRun::Task(id)) => Some(id),
            None => None,
        }
    }

    pub(super) fn named_run(&self) -> Option<&str> {
        match &self.run {
            Some(InRun::Named(id)) => Some(id),
            _ => None,
        }
    }

    pub(super) fn owner(&self) -> Owner {
        match self.named_run() {
            Some(run) => Owner::Run(run.to_owned()),
            None => Owner::caller(&self.assistant, &self.connection),
        }
    }

    pub(super) fn key(&self) -> Key {
        let assistant = self.assistant.clone();
        match self.request_id {
            Some(id) => Key::RequestId(assistant, id),
            None => Key::Fields(assistant, self.owner(), self.fields),
        }
    }

    pub(super) fn has_request_id(&self) -> bool {
        self.request_id.is_some()
    }

    /// Whether nobody could collect the outcome once the call's connection has closed.
    pub(super) fn ends_with_its_connection(&self) -> bool {
        matches!(self.owner(), Owner::Connection(_)) && !self.has_request_id()
    }

    /// How long the call's outcome is kept.
    pub(super) fn outcome_kept(&self) -> Duration {
        if self.has_request_id() {
            limits::REQUEST_ID_KEPT
        } else {
            limits::OUTCOME_KEPT
        }
    }
}
