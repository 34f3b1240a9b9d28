//! What every command is given: the global flags, and the daemon.

use std::cell::RefCell;

use client::{Client, Failure};
use protocol::calls::{Call, Envelope, GetRuntimeStatus, Paged};
use protocol::{ErrorKind, ListPage, RuntimeStatus, limits, to_json, warnings_in};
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
    /// `--preview` was given, so no change may be made.
    pub is_preview: bool,
    /// The whole tree of commands, for man pages and completions.
    pub commands: fn() -> clap::Command,
    client: OnceCell<Client>,
    /// The warnings of the replies so far that are not shown yet.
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
            is_preview: false,
            commands,
            client: OnceCell::new(),
            warnings: RefCell::default(),
        }
    }

    /// Connects on first use, so that a command which needs no daemon needs no bus.
    pub async fn client(&self) -> Result<&Client> {
        let connect = || Client::connect(&self.bus_name);
        Ok(self.client.get_or_try_init(connect).await?)
    }

    /// Makes a call as the user. The reply's warnings are shown when the command ends.
    pub async fn send<C: Call>(&self, call: impl Into<Envelope<C>>) -> Result<C::Reply> {
        self.send_object(call.into().to_object()).await
    }

    /// Like [`Self::send`], for a call that the user has handed in as JSON.
    pub async fn send_object<Reply: DeserializeOwned>(
        &self,
        mut call: Map<String, Value>,
    ) -> Result<Reply> {
        self.add_vault(&mut call);
        let json = Value::Object(call).to_string();
        let reply = self.client().await?.act(&json).await?;
        // Any reply may carry warnings, also one whose type has no place for them.
        let warnings = warnings_in(&client::decode(&reply)?);
        self.warnings.borrow_mut().extend(warnings);
        Ok(client::decode(&reply)?)
    }

    /// Like [`Self::send`], for a call that the user didn't ask for, and whose warnings would only
    /// confuse.
    pub async fn probe<C: Call>(&self, call: C) -> Result<C::Reply> {
        let call = call.in_vault(self.vault.clone());
        Ok(self.client().await?.send(call).await?)
    }

    /// Addresses a call to the vault of `--vault`, unless the call names its own vault.
    pub fn add_vault(&self, call: &mut Map<String, Value>) {
        let own_vault = call.get("vault").and_then(Value::as_str);
        if own_vault.is_none_or(str::is_empty)
            && let Some(vault) = &self.vault
        {
            call.insert("vault".to_owned(), vault.as_str().into());
        }
    }

    /// A paged reply in one piece. Its list holds every entry, or the first `most` entries.
    pub async fn list<C: Paged>(
        &self,
        call: impl Into<Envelope<C>>,
        most: Option<usize>,
    ) -> Result<C::Reply> {
        let mut envelope = call.into();
        let most = most.unwrap_or(usize::MAX);
        let mut entries = Vec::new();
        let mut offset = 0;
        loop {
            let limit = (most - entries.len()).min(limits::PAGE_ENTRIES);
            envelope.call.set_page(offset, limit);
            let mut page = self.send::<C>(envelope.clone()).await?;
            entries.append(page.entries_mut());
            match page.next_offset() {
                Some(next_offset) if entries.len() < most => offset = next_offset,
                _ => {
                    *page.entries_mut() = entries;
                    return Ok(page);
                }
            }
        }
    }

    /// For a command that is the same in all vaults.
    pub fn refuse_vault(&self, command: &str) -> Result<()> {
        if self.vault.is_some() {
            return Err(Problem::bad_input(format!(
                "`{command}` is not about one vault. Leave out --vault."
            )));
        }
        Ok(())
    }

    /// The user's own status. A sandbox or a terminal agent is refused that, and gets the
    /// assistant's status.
    pub async fn runtime_status(&self) -> Result<RuntimeStatus> {
        let client = self.client().await?;
        let call = GetRuntimeStatus {}.in_vault(self.vault.clone());
        let status = client.send(call).await;
        let is_kept_out = match &status {
            Ok(_) => false,
            Err(Failure::Unreachable(_)) => true,
            Err(Failure::Refused(error)) => error.kind == ErrorKind::Forbidden,
        };
        if is_kept_out && self.vault.is_none() {
            return Ok(client.runtime_status().await?);
        }
        Ok(status?)
    }

    pub fn show_warnings(&self) {
        for warning in self.warnings.take() {
            output::warn(warning);
        }
    }

    /// Like [`Self::show`], for a reply that holds `entries`. `if_none` goes to standard error.
    pub fn show_each<E>(
        &self,
        reply: &impl Serialize,
        entries: &[E],
        if_none: &str,
        mut in_words: impl FnMut(&E) -> Result<()>,
    ) -> Result<()> {
        self.show(reply, |_| {
            if entries.is_empty() {
                output::remark(if_none);
            }
            for entry in entries {
                in_words(entry)?;
            }
            Ok(())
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
        if let Some(shown) = reply["warnings"].as_array() {
            let is_shown = |warning: &String| shown.iter().any(|other| other == warning);
            self.warnings
                .borrow_mut()
                .retain(|warning| !is_shown(warning));
        }
        output::json(&reply)
    }
}
