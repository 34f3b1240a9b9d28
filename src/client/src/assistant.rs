//! The Session interface, as one assistant.

use std::sync::{Arc, Mutex, PoisonError};

use protocol::{ActionEntry, ActionList, RuntimeStatus, ToolDefinition};
use serde::Serialize;
use zbus::names::OwnedUniqueName;
use zbus::zvariant::DynamicType;

use crate::method::Method;
use crate::{Failure, Obstacle, Result, SessionProxy, decode};

/// A named assistant sends its calls only to the daemon to which it has identified itself. When
/// that daemon is gone, the assistant identifies itself to the next daemon. So it never acts as
/// `default`, even if the state folder was emptied in between.
#[derive(Debug, Clone)]
pub struct Assistant {
    pub session: SessionProxy<'static>,
    name: Option<String>,
    binds_parent: bool,
    identified_to: Arc<Mutex<Option<OwnedUniqueName>>>,
}

impl Assistant {
    pub fn new(session: SessionProxy<'static>, name: Option<String>) -> Self {
        Self {
            session,
            name,
            binds_parent: false,
            identified_to: Arc::default(),
        }
    }

    /// Asks the daemon to treat this program's parent, and every process that descends from the
    /// parent, as this assistant too.
    pub fn binding_parent(self) -> Self {
        Self {
            binds_parent: true,
            ..self
        }
    }

    /// Whether the assistant has a name of its own, so that its requests outlive its connection.
    pub fn is_named(&self) -> bool {
        self.name
            .as_ref()
            .is_some_and(|name| name != protocol::DEFAULT_ASSISTANT)
    }

    /// Tells the daemon the assistant's name. Every call does this when needed. Call it first to
    /// learn early that the user has made no assistant of that name.
    pub async fn identify(&self) -> Result<()> {
        let Some(name) = &self.name else {
            return Ok(());
        };
        let mut identity = serde_json::json!({"assistant": name});
        if self.binds_parent {
            identity["bindParent"] = true.into();
        }
        let method = Method::of(self.session.inner(), "Identify");
        let reply = method.call(&identity.to_string()).await?;
        let daemon = reply
            .header()
            .sender()
            .map(|sender| sender.to_owned().into());
        let mut identified_to = self
            .identified_to
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        *identified_to = daemon;
        Ok(())
    }

    /// Calls `ObsidianAction`.
    pub async fn act(&self, json: &str) -> Result<String> {
        self.call("ObsidianAction", &json).await
    }

    pub async fn tool_definition(&self) -> Result<ToolDefinition> {
        decode(&self.call("GetToolDefinition", &()).await?)
    }

    pub async fn runtime_status(&self) -> Result<RuntimeStatus> {
        decode(&self.call("GetRuntimeStatus", &()).await?)
    }

    pub async fn actions(&self) -> Result<Vec<ActionEntry>> {
        let reply = self.session.list_actions().await?;
        let list: ActionList = decode(&reply)?;
        Ok(list.actions)
    }

    async fn call(&self, method: &str, body: &(impl Serialize + DynamicType)) -> Result<String> {
        if self.name.is_none() {
            let method = Method::of(self.session.inner(), method);
            return method.call_for_text(body).await;
        }
        if let Some(reply) = self.call_identified(method, body).await {
            return reply;
        }
        self.identify().await?;
        self.call_identified(method, body)
            .await
            .ok_or_else(|| Failure::unreachable("it has just stopped"))?
    }

    /// Calls the daemon that knows this assistant. Returns `None` if no daemon got the call.
    async fn call_identified(
        &self,
        method: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Option<Result<String>> {
        let daemon = self
            .identified_to
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()?;
        let method = Method::of(self.session.inner(), method).at(daemon.into_inner().into());
        match method.call_for_text(body).await {
            Err(failure) if failure.is_from(Obstacle::NotRunning) => None,
            reply => Some(reply),
        }
    }
}
