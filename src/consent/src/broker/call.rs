//! What makes two calls the same.

use std::sync::Arc;
use std::time::Duration;

use protocol::{Revision, limits};
use serde_json::Value;

use super::Owner;
use crate::connection::Connection;
use crate::principal::AssistantId;

#[derive(Debug, Clone)]
pub struct CallId {
    pub connection: Arc<Connection>,
    pub assistant: AssistantId,
    pub(super) owner: Owner,
    /// The hash of what the call does, whatever its run and request id.
    pub(super) fields: Revision,
    pub(super) key: Key,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    RequestId(AssistantId, Revision),
    Fields(AssistantId, Owner, Revision),
}

impl CallId {
    /// `fields` leave out `waitMs`, `requestId` and the `run` that the call acts in.
    pub fn new(
        connection: Arc<Connection>,
        assistant: AssistantId,
        (run, request_id): (Option<&str>, Option<&str>),
        mut fields: Value,
    ) -> Self {
        fields.sort_all_objects();
        let fields = Revision::of(fields.to_string().as_bytes());
        Self::of_hashes(
            connection,
            assistant,
            run,
            request_id.map(|id| Revision::of(id.as_bytes())),
            fields,
        )
    }

    pub(super) fn of_hashes(
        connection: Arc<Connection>,
        assistant: AssistantId,
        run: Option<&str>,
        request_id: Option<Revision>,
        fields: Revision,
    ) -> Self {
        let owner = match run {
            Some(run) => Owner::Run(run.to_owned()),
            None if assistant.is_named() => Owner::Assistant(assistant.clone()),
            None => Owner::Connection(connection.name.clone()),
        };
        let key = match request_id {
            Some(id) => Key::RequestId(assistant.clone(), id),
            None => Key::Fields(assistant.clone(), owner.clone(), fields),
        };
        Self {
            connection,
            assistant,
            owner,
            fields,
            key,
        }
    }

    pub fn run(&self) -> Option<&str> {
        if let Owner::Run(run) = &self.owner {
            Some(run)
        } else {
            None
        }
    }

    pub(super) fn has_request_id(&self) -> bool {
        self.request_id().is_some()
    }

    pub(super) fn request_id(&self) -> Option<Revision> {
        if let Key::RequestId(_, id) = self.key {
            Some(id)
        } else {
            None
        }
    }

    pub(super) fn outcome_kept(&self) -> Duration {
        if self.has_request_id() {
            limits::REQUEST_ID_KEPT
        } else {
            limits::OUTCOME_KEPT
        }
    }
}
