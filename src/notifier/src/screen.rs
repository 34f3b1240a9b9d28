//! Our notifications on one server. Its ids mean nothing to the next server, so calls go to its
//! unique name.

use std::collections::{HashMap, VecDeque};

use zbus::names::OwnedUniqueName;
use zbus::proxy::CacheProperties;
use zbus::zvariant::Value;
use zbus::{Connection, Result};

use super::board::Topic;
use super::desktop::{APP_NAME, NotificationsProxy};
use super::notice::{Abilities, Notice};

const NEW: u32 = 0;
const NEVER_EXPIRE: i32 = 0;
const EXPIRE_AS_USUAL: i32 = -1;
const CLOSED_REMEMBERED: usize = 32;

#[derive(Clone)]
pub struct Sent {
    id: u32,
    pub topic: Topic,
    pub notice: Notice,
}

pub struct Screen {
    bus: Connection,
    owner: OwnedUniqueName,
    abilities: Option<Abilities>,
    shown: Vec<Sent>,
    /// Newest first. A server may report a click after the closing.
    closed: VecDeque<Sent>,
}

impl Screen {
    pub fn new(bus: Connection, owner: OwnedUniqueName) -> Self {
        Self {
            bus,
            owner,
            abilities: None,
            shown: Vec::new(),
            closed: VecDeque::new(),
        }
    }

    /// The notification that a signal is about, if it comes from this server and that is ours.
    pub fn find(&self, sender: &OwnedUniqueName, id: u32) -> Option<Sent> {
        if *sender != self.owner {
            return None;
        }
        self.shown
            .iter()
            .chain(&self.closed)
            .find(|sent| sent.id == id)
            .cloned()
    }

    pub async fn abilities(&mut self) -> Result<Abilities> {
        if let Some(abilities) = self.abilities {
            return Ok(abilities);
        }
        let server = self.server().await?;
        let capabilities = server.get_capabilities().await?;
        let information = server.get_server_information().await;
        let name = information.map(|(name, ..)| name).unwrap_or_default();
        Ok(*self.abilities.insert(Abilities::of(&name, &capabilities)))
    }

    /// A notification never changes its topic or its words: a click must mean what the user read.
    /// The old ones go first, since a server may drop one to make room.
    pub async fn show(&mut self, notices: Vec<(Topic, Notice)>) -> Result<()> {
        let is_same = |sent: &Sent, (topic, notice): &(Topic, Notice)| {
            sent.topic == *topic && sent.notice == *notice
        };
        let unwanted: Vec<u32> = self
            .shown
            .iter()
            .filter(|sent| !notices.iter().any(|wanted| is_same(sent, wanted)))
            .map(|sent| sent.id)
            .collect();
        for id in unwanted {
            self.take_down(id).await;
        }
        for wanted in notices {
            if !self.shown.iter().any(|sent| is_same(sent, &wanted)) {
                let (topic, notice) = wanted;
                let id = self.send(&topic, &notice).await?;
                self.shown.push(Sent { id, topic, notice });
            }
        }
        Ok(())
    }

    /// Returns whether it was still up, as far as we knew.
    pub fn note_closed(&mut self, id: u32) -> bool {
        let Some(position) = self.shown.iter().position(|sent| sent.id == id) else {
            return false;
        };
        self.closed.push_front(self.shown.remove(position));
        self.closed.truncate(CLOSED_REMEMBERED);
        true
    }

    pub async fn take_down(&mut self, id: u32) {
        if self.note_closed(id)
            && let Ok(server) = self.server().await
        {
            // It fails if the server has closed it already.
            let _ = server.close_notification(id).await;
        }
    }

    pub async fn clear(&mut self) {
        let _ = self.show(Vec::new()).await;
    }

    async fn send(&mut self, topic: &Topic, notice: &Notice) -> Result<u32> {
        let abilities = self.abilities().await?;
        let timeout = match topic {
            Topic::Request(_) | Topic::Queue(_) => NEVER_EXPIRE,
            Topic::Changes(_) | Topic::Mention(_) => EXPIRE_AS_USUAL,
        };
        let hints = HashMap::from([("desktop-entry", Value::from(APP_NAME))]);
        let body = notice.body(abilities);
        let actions = notice.actions(abilities);
        let server = self.server().await?;
        server
            .notify(
                "Jarvis Vault",
                NEW,
                APP_NAME,
                notice.title(),
                &body,
                &actions,
                hints,
                timeout,
            )
            .await
    }

    async fn server(&self) -> Result<NotificationsProxy<'static>> {
        let builder = NotificationsProxy::builder(&self.bus).destination(self.owner.clone())?;
        builder.cache_properties(CacheProperties::No).build().await
    }
}
