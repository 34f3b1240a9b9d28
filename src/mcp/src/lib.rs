//! The MCP bridge. It has the Session interface and nothing else, so it also works in the sandbox.

mod definition;
pub mod http;
mod images;
mod input;
mod pages;
mod read_tool;
mod relay;
mod request;
mod runs;
mod server;
mod simple;
mod status;

use std::sync::Arc;

use client::Assistant;
use input::Input;
use relay::Relay;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
pub use server::Options;
use server::Server;

pub type Fault = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Transport {
    Stdio,
    /// Each request stands alone, so the server can send no notification and hears of no
    /// cancellation.
    Http,
}

/// Serves one client on standard input and output.
pub struct Bridge {
    relay: Arc<Relay>,
    options: Options,
}

impl Bridge {
    pub fn new(assistant: Assistant, options: Options) -> Self {
        Self {
            relay: Arc::new(Relay::new(assistant, Transport::Stdio)),
            options,
        }
    }

    /// Returns when the input ends.
    pub async fn serve(&self) -> Result<(), Fault> {
        let definition = definition::follow(self.relay.daemon.clone()).await?;
        let input = Input::new(self.relay.input_has_ended.clone());
        let server = Server::new(self.relay.clone(), self.options.clone(), definition);
        match server.serve((input, tokio::io::stdout())).await {
            Ok(running) => {
                running.waiting().await?;
                Ok(())
            }
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(fault) => Err(fault.into()),
        }
    }

    /// Ends the runs that the model began. Only a named assistant's requests stay open.
    pub async fn close(self) {
        self.relay.close().await;
    }
}
