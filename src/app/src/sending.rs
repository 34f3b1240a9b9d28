//! The pages' calls to the daemon.

use std::time::Duration;

use client::{Client, Failure, Result};
use protocol::calls::{self, Call, Envelope, Paged};
use protocol::{AssistantEntry, ListPage, Settings, VaultEntry, limits, to_json};
use serde_json::Map;

use crate::link::Topic;
use crate::shell::Shell;
use crate::ui::when_slow;

/// A call that takes longer makes the window ask whether the daemon still answers.
pub const PATIENCE: Duration = Duration::from_secs(5);

/// The start of a paged list.
pub struct Listing<T> {
    pub items: Vec<T>,
    pub more: bool,
}

type EntryOf<C> = <<C as Call>::Reply as ListPage>::Entry;

impl Shell {
    /// Runs `work` on the bus's thread.
    pub async fn call<T, Work>(
        &self,
        work: impl FnOnce(Client) -> Work + Send + 'static,
    ) -> Result<T>
    where
        T: Send + 'static,
        Work: Future<Output = Result<T>> + Send,
    {
        let reply = when_slow(PATIENCE, self.link.call(work), || self.doubt.notify_one()).await;
        if matches!(reply, Err(Failure::Unreachable(_))) {
            self.doubt.notify_one();
        }
        reply
    }

    pub async fn send<C: Call>(&self, call: impl Into<Envelope<C>>) -> Result<C::Reply> {
        let call = call.into();
        self.call(|client| async move { client.send::<C>(call).await })
            .await
    }

    /// Sends a call, and reports its failure under `heading`.
    pub async fn perform<C: Call>(
        &self,
        heading: &str,
        call: impl Into<Envelope<C>>,
    ) -> Option<C::Reply> {
        self.checked(heading, self.send(call).await)
    }

    /// Addresses a call to the vault that the pages show.
    pub fn in_view<C: Call>(&self, call: C) -> Envelope<C> {
        call.in_vault(self.vault_in_view())
    }

    /// Sends a call to the vault in view, as the viewer if there is one.
    pub async fn look<C: Call>(&self, call: C) -> Result<C::Reply> {
        let call = self.in_view(call);
        let viewer = self.viewer.borrow().clone();
        match viewer {
            Some(assistant) => {
                self.send(self.in_view(calls::ViewAs { assistant, call }))
                    .await
            }
            None => self.send(call).await,
        }
    }

    /// The first `wanted` entries of a list.
    pub async fn list<C: Paged>(
        &self,
        call: Envelope<C>,
        wanted: usize,
    ) -> Result<Listing<EntryOf<C>>> {
        let fetch = async |page: C| self.send(page.in_vault(call.vault.clone())).await;
        join_pages(call.call.clone(), wanted, fetch).await
    }

    /// Like [`Self::list`], in the vault in view and as the viewer if there is one.
    pub async fn look_through<C: Paged>(
        &self,
        call: C,
        wanted: usize,
    ) -> Result<Listing<EntryOf<C>>> {
        join_pages(call, wanted, async |page: C| self.look(page).await).await
    }

    pub async fn assistants(&self) -> Result<Vec<AssistantEntry>> {
        Ok(self.send(calls::ListAssistants {}).await?.assistants)
    }

    pub async fn vaults(&self) -> Result<Vec<VaultEntry>> {
        let vaults = self.send(calls::ListVaults {}).await?.vaults;
        let titles = vaults
            .iter()
            .map(|vault| (vault.name.clone(), vault.title.clone()));
        self.vault_titles.replace(titles.collect());
        Ok(vaults)
    }

    pub async fn settings(&self) -> Result<Settings> {
        Ok(self.send(calls::GetSettings {}).await?.settings)
    }

    /// Saves only the keys that `change` changes, so that what was changed elsewhere stays. Returns
    /// whether that worked.
    pub async fn configure(&self, change: impl FnOnce(&mut Settings)) -> bool {
        let _turn = self.settings_turn.lock().await;
        // If the settings can't be read, the change may mend them. The daemon refuses it otherwise.
        let old = self.settings().await.unwrap_or_default();
        let mut new = old.clone();
        change(&mut new);
        let call = calls::Configure {
            settings: changed_keys(&old, &new),
        };
        let reply = self.perform(tr!("Could Not Save the Setting"), call).await;
        // After a failure too, so that a switch goes back to what is true.
        self.changed(Topic::Settings);
        reply.is_some()
    }

    /// Has the daemon read its settings again, and then reloads what is in view.
    pub async fn refresh(&self) {
        let reply = self
            .call(|client| async move { client.reload_settings().await })
            .await;
        self.checked(tr!("Could Not Read the Settings"), reply);
        self.reload_all();
    }
}

async fn join_pages<C: Paged>(
    mut call: C,
    wanted: usize,
    fetch: impl AsyncFn(C) -> Result<C::Reply>,
) -> Result<Listing<EntryOf<C>>> {
    let mut items = Vec::new();
    let mut next = Some(0);
    while items.len() < wanted
        && let Some(offset) = next
    {
        call.set_page(offset, wanted.min(limits::PAGE_ENTRIES));
        let mut page = fetch(call.clone()).await?;
        items.append(page.entries_mut());
        next = page.next_offset();
    }
    let more = next.is_some() || items.len() > wanted;
    items.truncate(wanted);
    Ok(Listing { items, more })
}

fn changed_keys(old: &Settings, new: &Settings) -> Map<String, serde_json::Value> {
    let old = to_json(old);
    let mut keys = to_json(new).as_object().cloned().unwrap_or_default();
    keys.retain(|key, value| old.get(key) != Some(value));
    keys
}
