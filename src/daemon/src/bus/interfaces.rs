//! The three interfaces. `dbus/io.qvac.Jarvis.xml` describes them.

use std::sync::Arc;

use protocol::{ErrorKind, Hint, to_json};
use serde::Serialize;
use zbus::message::Header;
use zbus::object_server::SignalEmitter;
use zbus::{Connection, interface};

use super::connections::Connections;
use super::error::BusError;
use crate::pipeline::{self, Interface};
use crate::service::Service;

type Result<T> = std::result::Result<T, BusError>;

/// A bus drops the connection that sends it more than 128 MiB at once.
const REPLY_BYTES: usize = 100 << 20;

pub struct Session(pub Arc<Connections>);
pub struct Approvals(pub Arc<Connections>);
pub struct Control(pub Arc<Connections>);

#[interface(name = "io.qvac.Jarvis.Session", introspection_docs = false)]
impl Session {
    #[zbus(out_args("json"))]
    async fn obsidian_action(
        &self,
        json: String,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &Connection,
    ) -> Result<String> {
        let sender = self.0.sender(&header, bus).await?;
        sendable(pipeline::act(&self.0.service, sender, Interface::Session, json).await?)
    }

    #[zbus(out_args("json"))]
    async fn get_runtime_status(
        &self,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &Connection,
    ) -> Result<String> {
        let sender = self.0.sender(&header, bus).await?;
        look(&self.0, |service| pipeline::runtime_status(service, sender)).await
    }

    async fn reload_settings(
        &self,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &Connection,
    ) -> Result<()> {
        let sender = self.0.sender(&header, bus).await?;
        Ok(pipeline::reload_settings(&self.0.service, sender).await?)
    }

    #[zbus(out_args("json"))]
    async fn get_tool_definition(
        &self,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &Connection,
    ) -> Result<String> {
        let sender = self.0.sender(&header, bus).await?;
        look(&self.0, |service| {
            pipeline::tool_definition(service, sender)
        })
        .await
    }

    #[zbus(out_args("json"))]
    async fn authorize(
        &self,
        json: String,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &Connection,
    ) -> Result<String> {
        let sender = self.0.sender(&header, bus).await?;
        sendable(pipeline::authorize(&self.0.service, sender, json).await?)
    }

    #[zbus(out_args("json"))]
    async fn identify(
        &self,
        json: String,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &Connection,
    ) -> Result<String> {
        let sender = self.0.sender(&header, bus).await?;
        sendable(pipeline::identify(&self.0.service, sender, json).await?)
    }

    #[zbus(out_args("json"))]
    async fn list_actions(&self) -> Result<String> {
        look(&self.0, |service| service.catalog.list()).await
    }

    #[zbus(out_args("json"))]
    async fn check_token(&self, token: String) -> Result<String> {
        look(&self.0, move |service| service.assistants.holder_of(&token)).await
    }

    #[zbus(signal)]
    pub async fn settings_changed(emitter: &SignalEmitter<'_>) -> zbus::Result<()>;

    #[zbus(signal)]
    pub async fn tool_definition_changed(emitter: &SignalEmitter<'_>) -> zbus::Result<()>;
}

#[interface(name = "io.qvac.Jarvis.Approvals", introspection_docs = false)]
impl Approvals {
    #[zbus(out_args("json"))]
    async fn list_requests(
        &self,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &Connection,
    ) -> Result<String> {
        let sender = self.0.sender(&header, bus).await?;
        let open = pipeline::list_requests(&self.0.service, sender).await?;
        sendable(to_json(&open).to_string())
    }

    #[zbus(out_args("json"))]
    async fn describe_request(
        &self,
        id: String,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &Connection,
    ) -> Result<String> {
        let sender = self.0.sender(&header, bus).await?;
        sendable(pipeline::describe_request(&self.0.service, sender, id).await?)
    }

    async fn answer(
        &self,
        id: String,
        decision: String,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &Connection,
    ) -> Result<()> {
        let sender = self.0.sender(&header, bus).await?;
        Ok(pipeline::answer(&self.0.service, sender, id, decision).await?)
    }

    #[zbus(out_args("json"))]
    async fn decide(
        &self,
        json: String,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &Connection,
    ) -> Result<String> {
        let sender = self.0.sender(&header, bus).await?;
        sendable(pipeline::decide(&self.0.service, sender, json).await?)
    }

    #[zbus(signal)]
    pub async fn requested(emitter: &SignalEmitter<'_>, id: &str) -> zbus::Result<()>;

    #[zbus(signal)]
    pub async fn resolved(emitter: &SignalEmitter<'_>, id: &str, outcome: &str)
    -> zbus::Result<()>;
}

#[interface(name = "io.qvac.Jarvis.Control", introspection_docs = false)]
impl Control {
    #[zbus(out_args("json"))]
    async fn control_action(
        &self,
        json: String,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &Connection,
    ) -> Result<String> {
        let sender = self.0.sender(&header, bus).await?;
        sendable(pipeline::act(&self.0.service, sender, Interface::Control, json).await?)
    }

    #[zbus(signal)]
    pub async fn changed(emitter: &SignalEmitter<'_>, topic: &str) -> zbus::Result<()>;
}

/// For the methods that clients poll. They give no note text, and are not logged.
async fn look<T: Serialize + 'static>(
    connections: &Connections,
    reply: impl FnOnce(&Service) -> T + Send + 'static,
) -> Result<String> {
    let as_json = move |service: &Service| to_json(&reply(service)).to_string();
    sendable(connections.service.blocking(as_json).await?)
}

fn sendable(json: String) -> Result<String> {
    if json.len() > REPLY_BYTES {
        let error = ErrorKind::TooLarge.because("the reply is too large for the bus.");
        return Err(error.hint(Hint::AskForLess).into());
    }
    Ok(json)
}
