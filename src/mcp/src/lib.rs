//! The MCP bridge. It has the Session interface and nothing else, so it also works in the sandbox.

mod images;
mod pages;
mod read_tool;
mod relay;
mod runs;
mod server;

use std::sync::Arc;

use client::Assistant;
use futures_util::StreamExt;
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
        Self { relay: Arc::new(Relay::new(assistant)), options }
    }

    /// Serves standard input and output until the input ends.
    pub async fn serve(&self) -> Result<(), Fault> {
        let changes = tool_changes(self.relay.daemon.clone()).await?;
        match Server::new(self.relay.clone(), self.options.clone(), changes).await.serve(rmcp::transport::stdio()).await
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

/// A daemon that has just started may have other settings than the last one.
async fn tool_changes(assistant: Assistant) -> zbus::Result<watch::Receiver<()>> {
    let mut announcements = assistant.session.receive_tool_definition_changed().await?;
    let mut owners = assistant.session.inner().receive_owner_changed().await?;
    let (sender, changes) = watch::channel(());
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
            sender.send_replace(());
        }
    });
    Ok(changes)
}
