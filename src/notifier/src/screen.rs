//! Our notifications on one server. Its ids mean nothing to the next server, so calls go to its
//! unique name.

use std::collections::HashMap;

use protocol::OpenRequest;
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

pub struct Screen {
    bus: Connection,
    owner: OwnedUniqueName,
    abilities: Option<Abilities>,
    shown: HashMap<Topic, (u32, Notice)>,
    /// Kept while a request is open, since the server may report a click after the closing.
    topics: HashMap<u32, Topic>,
}

impl Screen {
    pub fn new(bus: Connection, owner: OwnedUniqueName) -> Self {
        Self {
            bus,
            owner,
            abilities: None,
            shown: HashMap::new(),
            topics: HashMap::new(),
        }
    }

    /// What a signal is about, if it comes from this server and the notification is ours.
    pub fn topic(&self, sender: &OwnedUniqueName, id: u32) -> Option<Topic> {
        self.topics
            .get(&id)
            .filter(|_| *sender == self.owner)
            .cloned()
    }

    pub fn forget_all_but(&mut self, open: &[OpenRequest]) {
        self.topics.retain(|_, topic| match topic {
            Topic::Request(id) => open.iter().any(|request| request.id == *id),
            Topic::Queue => !open.is_empty(),
        });
    }

    /// A notification is never reused for another request: a click meant for the one must not
    /// answer the other.
    pub async fn show(&mut self, notices: Vec<(Topic, Notice)>) -> Result<()> {
        let unwanted = self
            .shown
            .iter()
            .filter(|(topic, _)| notices.iter().all(|(wanted, _)| wanted != *topic));
        for id in unwanted.map(|(_, (id, _))| *id).collect::<Vec<_>>() {
            self.take_down(id).await;
        }
        for (topic, notice) in notices {
            let replaces = match self.shown.get(&topic) {
                Some((_, shown)) if *shown == notice => continue,
                Some((id, _)) => *id,
                None => NEW,
            };
            let id = self.send(&notice, replaces, NEVER_EXPIRE).await?;
            self.topics.insert(id, topic.clone());
            self.shown.insert(topic, (id, notice));
        }
        Ok(())
    }

    /// Says something that needs no answer.
    pub async fn mention(&mut self, notice: &Notice) {
        let _ = self.send(notice, NEW, EXPIRE_AS_USUAL).await;
    }

    /// Whether it was still up, as far as we knew.
    pub async fn take_down(&mut self, id: u32) -> bool {
        let was_shown = self.shown.extract_if(|_, (shown, _)| *shown == id).count() > 0;
        if was_shown && let Ok(server) = self.server().await {
            // It fails if the server has closed it already.
            let _ = server.close_notification(id).await;
        }
        was_shown
    }

    pub async fn clear(&mut self) {
        let _ = self.show(Vec::new()).await;
    }

    async fn send(&mut self, notice: &Notice, replaces: u32, timeout: i32) -> Result<u32> {
        let server = self.server().await?;
        let abilities = match self.abilities {
            Some(abilities) => abilities,
            None => {
                let names = server.get_capabilities().await?;
                let has = |name: &str| names.iter().any(|known| known == name);
                *self.abilities.insert(Abilities {
                    markup: has("body-markup"),
                    buttons: has("actions"),
                })
            }
        };
        let actions = if abilities.buttons {
            notice.actions.as_slice()
        } else {
            &[]
        };
        let hints = HashMap::from([("desktop-entry", Value::from(APP_NAME))]);
        let body = notice.body(abilities);
        server
            .notify(
                "Jarvis Vault",
                replaces,
                APP_NAME,
                &notice.title,
                &body,
                actions,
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
