//! Which assistant a token stands for.

use std::collections::HashMap;
use std::sync::Arc;

use client::SessionProxy;
use protocol::TokenHolder;
use tokio::sync::{Mutex, OwnedSemaphorePermit};

use super::guest::Guest;
use super::refusal::Refusal;
use crate::Options;

pub struct Guests {
    /// This connection only checks tokens.
    session: SessionProxy<'static>,
    bus_name: String,
    options: Options,
    by_token: Mutex<HashMap<String, Arc<Guest>>>,
    /// Unknown tokens are checked one at a time. So a flood of wrong ones can't keep the daemon
    /// busy, and doesn't lock a right one out as a limit on their rate would.
    newcomers: Mutex<()>,
}

impl Guests {
    pub fn new(session: SessionProxy<'static>, bus_name: &str, options: Options) -> Self {
        Self {
            session,
            bus_name: bus_name.to_owned(),
            options,
            by_token: Mutex::default(),
            newcomers: Mutex::default(),
        }
    }

    /// Asks the daemon each time, so that a token which has ended is refused at once.
    pub async fn admit(&self, token: &str) -> Result<(Arc<Guest>, OwnedSemaphorePermit), Refusal> {
        self.dismiss(Guest::has_paused).await;
        let guest = match self.known(token).await {
            Some(guest) => guest,
            None => self.welcome(token).await?,
        };
        let turn = guest.take_turn().await?;
        if self.holder(token).await?.as_ref() != Some(&guest.name) {
            self.dismiss(|other| std::ptr::eq(other, &*guest)).await;
            return Err(Refusal::NoValidToken);
        }
        Ok((guest, turn))
    }

    /// Closes the connections of these guests, which ends their `session` grants.
    pub async fn dismiss(&self, is_leaving: impl Fn(&Guest) -> bool) {
        let mut by_token = self.by_token.lock().await;
        let leaving: Vec<_> = by_token.extract_if(|_, guest| is_leaving(guest)).collect();
        drop(by_token);
        for (_, guest) in leaving {
            guest.close().await;
        }
    }

    async fn known(&self, token: &str) -> Option<Arc<Guest>> {
        self.by_token.lock().await.get(token).cloned()
    }

    async fn welcome(&self, token: &str) -> Result<Arc<Guest>, Refusal> {
        let _one_at_a_time = self.newcomers.lock().await;
        if let Some(guest) = self.known(token).await {
            return Ok(guest);
        }
        let name = self.holder(token).await?.ok_or(Refusal::NoValidToken)?;
        self.dismiss(|earlier| earlier.name == name).await;
        let guest = Guest::connect(name, &self.bus_name, self.options.clone()).await?;
        let guest = Arc::new(guest);
        let mut by_token = self.by_token.lock().await;
        by_token.insert(token.to_owned(), guest.clone());
        Ok(guest)
    }

    async fn holder(&self, token: &str) -> client::Result<Option<String>> {
        let reply = self.session.check_token(token).await?;
        Ok(client::decode::<TokenHolder>(&reply)?.assistant)
    }
}
