//! The MCP bridge. It has the Session interface and nothing else, so it also works in the sandbox.

mod images;
mod input;
mod pages;
mod read_tool;
mod relay;
mod runs;
mod server;
mod status;

use std::sync::Arc;

use client::Assistant;
use futures_util::StreamExt;
use input::Input;
use relay::Relay;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
pub use server::Options;
use server::Server;
use tokio::sync::watch;

pub type Fault = Box<dyn std::error::Error + Send + Sync>;

pub struct Bridge {
    relay: Arc<Relay>,
    options: Options,
}

impl Bridge {
    pub fn new(assistant: Assistant, options: Options) -> Self {
        Self {
            relay: Arc::new(Relay::new(assistant)),
            options,
        }
    }

    /// Serves standard input and output until the input ends.
    pub async fn serve(&self) -> Result<(), Fault> {
        let changes = tool_changes(self.relay.daemon.clone()).await?;
        let streams = (
            Input::new(self.relay.input_has_ended.clone()),
            tokio::io::stdout(),
        );
        match Server::new(self.relay.clone(), self.options.clone(), changes)
            .serve(streams)
            .await
        {
            Ok(running) => Ok(running.waiting().await.map(drop)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(fault) => Err(fault.into()),
        }
    }

    /// Ends the connection's runs with their grants. Only a named assistant's requests stay open.
    pub async fn close(self) {
        self.relay.close().await;
    }
}

/// The guidance, sent anew whenever the tool changes. A daemon that has just started may have other
/// settings than the last one.
async fn tool_changes(assistant: Assistant) -> zbus::Result<watch::Receiver<String>> {
    let mut announcements = assistant.session.receive_tool_definition_changed().await?;
    let mut owners = assistant.session.inner().receive_owner_changed().await?;
    let (sender, changes) = watch::channel(guidance(&assistant).await);
    tokio::spawn(async move {
        loop {
            tokio::select! {
                Some(_) = announcements.next() => {}
                Some(owner) = owners.next() => {
                    if owner.is_none() {
                        continue;
                    }
                    // If no daemon ran when the bridge started, its parent isn't bound yet.
                    let _ = assistant.identify().await;
                }
                else => return,
            }
            sender.send_replace(guidance(&assistant).await);
        }
    });
    Ok(changes)
}

/// Empty while there is no tool.
async fn guidance(assistant: &Assistant) -> String {
    assistant
        .tool_definition()
        .await
        .map(|tool| tool.guidance)
        .unwrap_or_default()
}
