//! What every command is given: the global flags, and the daemon.

use std::cell::RefCell;

use client::{Client, Failure, Request};
use protocol::{ErrorKind, RuntimeStatus, limits, to_json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tokio::sync::OnceCell;

use super::{Problem, Result, output};

pub struct Context {
    pub bus_name: String,
    pub json: bool,
    /// The vault that `--vault` names.
    pub vault: Option<String>,
    /// The whole tree of commands, for man pages and completions.
    pub commands: fn() -> clap::Command,
    client: OnceCell<Client>,
    /// Of the replies so far, and not shown yet.
    warnings: RefCell<Vec<String>>,
}

impl Context {
    pub fn new(
        bus_name: String,
        json: bool,
        vault: Option<String>,
        commands: fn() -> clap::Command,
    ) -> Self {
        Self {
            bus_name,
            json,
            vault,
            commands,
            client: OnceCell::new(),
            warnings: RefCell::default(),
        }
    }

    /// Connects on first use, so that a command which needs no daemon needs no bus.
    pub async fn client(&self) -> Result<&Client> {
        Ok(self
            .client
            .get_or_try_init(|| Client::connect(&self.bus_name))
            .await?)
    }

    /// Runs an action as the user. The reply's warnings are shown when the command ends.
    pub async fn command<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        let reply: Value = self.probe(request).await?;
        let replies =
            std::iter::once(&reply).chain(reply["results"].as_array().into_iter().flatten());
        let warnings = replies
            .filter_map(|reply| reply["warnings"].as_array())
            .flatten()
            .filter_map(Value::as_str);
        self.warnings
            .borrow_mut()
            .extend(warnings.map(str::to_owned));
        Ok(client::decode(&reply.to_string())?)
    }

    /// Like [`Self::command`], for a call that the user didn't ask for, and whose warnings would
    /// only confuse.
    pub async fn probe<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        Ok(self
            .client()
            .await?
            .command(&self.in_vault(request))
            .await?)
    }

    /// A call that names its vault keeps it.
    pub fn in_vault(&self, request: &Request) -> Request {
        request
            .clone()
            .with("vault", request.text("vault").or(self.vault.as_deref()))
    }

    /// For a command that is the same in all vaults.
    pub fn refuse_vault(&self, command: &str) -> Result<()> {
        let refusal = |_| {
            Err(Problem::bad_input(format!(
                "`{command}` is not about one vault. Leave out --vault."
            )))
        };
        self.vault.as_ref().map_or(Ok(()), refusal)
    }

    /// The user's own. In a sandbox or under a terminal agent, where that is refused, it is the
    /// assistant's.
    pub async fn runtime_status(&self) -> Result<RuntimeStatus> {
        let client = self.client().await?;
        match client
            .command(&self.in_vault(&Request::new("runtime_status")))
            .await
        {
            Err(Failure::Unreachable(_)) if self.vault.is_none() => {
                Ok(client.runtime_status().await?)
            }
            Err(Failure::Refused(error))
                if error.kind == ErrorKind::Forbidden && self.vault.is_none() =>
            {
                Ok(client.runtime_status().await?)
            }
            status => Ok(status?),
        }
    }

    pub fn show_warnings(&self) {
        self.warnings.take().iter().for_each(output::warn);
    }

    /// A paged reply in one piece: its list `key` holds every entry, or the first `most`.
    pub async fn list<T: DeserializeOwned>(
        &self,
        mut request: Request,
        key: &str,
        most: Option<usize>,
    ) -> Result<T> {
        let most = most.unwrap_or(usize::MAX);
        let mut entries = Vec::new();
        loop {
            request.set("limit", (most - entries.len()).min(limits::PAGE_ENTRIES));
            let mut page: Map<String, Value> = self.command(&request).await?;
            if let Some(Value::Array(more)) = page.remove(key) {
                entries.extend(more);
            }
            let next = page.get("nextOffset").and_then(Value::as_u64);
            request.set("offset", next);
            if next.is_none() || entries.len() >= most {
                page.insert(key.to_owned(), entries.into());
                return Ok(client::decode(&Value::Object(page).to_string())?);
            }
        }
    }

    /// Like [`Self::show`], for a reply that holds `entries`. `if_none` goes to standard error.
    pub fn show_each<E>(
        &self,
        reply: &impl Serialize,
        entries: &[E],
        if_none: &str,
        in_words: impl FnMut(&E) -> Result<()>,
    ) -> Result<()> {
        self.show(reply, |_| {
            if entries.is_empty() {
                output::remark(if_none);
            }
            entries.iter().try_for_each(in_words)
        })
    }

    /// Prints `reply` as JSON under `--json`, and otherwise as `in_words` puts it.
    pub fn show<T: Serialize>(
        &self,
        reply: &T,
        in_words: impl FnOnce(&T) -> Result<()>,
    ) -> Result<()> {
        if !self.json {
            return in_words(reply);
        }
        let reply = to_json(reply);
        let shown = reply["warnings"]
            .as_array()
            .map(Vec::as_slice)
            .unwrap_or_default();
        self.warnings
            .borrow_mut()
            .retain(|warning| !shown.iter().any(|it| it == warning));
        output::json(&reply)
    }
}
