//! What every command is given: the global flags, and the daemon.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::OnceCell;

use super::{Result, output};
use crate::client::Client;
use crate::wire::Request;

pub struct Context {
    pub bus_name: String,
    pub json: bool,
    client: OnceCell<Client>,
}

impl Context {
    pub fn new(bus_name: String, json: bool) -> Self {
        Self { bus_name, json, client: OnceCell::new() }
    }

    /// Connects on first use, so that a command which needs no daemon needs no bus.
    pub async fn client(&self) -> Result<&Client> {
        Ok(self.client.get_or_try_init(|| Client::connect(&self.bus_name)).await?)
    }

    /// Runs an action as the user.
    pub async fn command<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        Ok(self.client().await?.command(request).await?)
    }

    /// Prints `reply` as JSON under `--json`, and otherwise as `in_words` puts it.
    pub fn show<T: Serialize>(&self, reply: &T, in_words: impl FnOnce(&T) -> Result<()>) -> Result<()> {
        if self.json { output::json(reply) } else { in_words(reply) }
    }
}
