//! The way to the daemon. The bus runs on a thread of its own, so no call can hold up the window.

use std::sync::Arc;

use client::{Client, Failure, Result};
use futures_util::{StreamExt, stream};
use tokio::runtime::{Builder, Handle};
use tokio::sync::OnceCell;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Topic {
    Settings,
    Grants,
    Vault,
    Requests,
    Assistants,
}

#[derive(Debug, Clone, Copy)]
pub enum Event {
    Appeared,
    Vanished,
    Changed(Topic),
}

pub type Events = UnboundedReceiver<Event>;

#[derive(Clone)]
pub struct Link {
    runtime: Handle,
    bus_name: Arc<str>,
    client: Arc<OnceCell<Client>>,
    events: UnboundedSender<Event>,
}

impl Link {
    pub fn start(bus_name: &str) -> std::io::Result<(Self, Events)> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (events, received) = unbounded_channel();
        let link = Self {
            runtime: runtime.handle().clone(),
            bus_name: bus_name.into(),
            client: Arc::default(),
            events,
        };
        std::thread::Builder::new()
            .name("bus".into())
            .spawn(move || runtime.block_on(std::future::pending::<()>()))?;
        Ok((link, received))
    }

    pub fn bus_name(&self) -> &str {
        &self.bus_name
    }

    /// Connects first if need be. The future can be awaited from any thread.
    pub async fn call<T, Work>(
        &self,
        work: impl FnOnce(Client) -> Work + Send + 'static,
    ) -> Result<T>
    where
        T: Send + 'static,
        Work: Future<Output = Result<T>> + Send,
    {
        let link = self.clone();
        let task = self.runtime.spawn(async move {
            let client = link.client.get_or_try_init(|| link.connect()).await?;
            work(client.clone()).await
        });
        task.await.map_err(Failure::unreachable)?
    }

    /// Subscribes before the first call, so that no change falls between a reply and its signal.
    async fn connect(&self) -> Result<Client> {
        let client = Client::connect(&self.bus_name).await?;
        let owners = client.control.inner().receive_owner_changed().await?;
        let changes = client.control.receive_changed().await?;
        let requested = client.approvals.receive_requested().await?;
        let resolved = client.approvals.receive_resolved().await?;
        let presence = owners.map(|owner| match owner {
            Some(_) => Some(Event::Appeared),
            None => Some(Event::Vanished),
        });
        let topics = changes.map(|signal| {
            let topic = signal.args().ok()?.topic.parse().ok()?;
            Some(Event::Changed(topic))
        });
        let requests_changed = Some(Event::Changed(Topic::Requests));
        let mut all = stream::select_all([
            presence.boxed(),
            topics.boxed(),
            requested.map(move |_| requests_changed).boxed(),
            resolved.map(move |_| requests_changed).boxed(),
        ]);
        let events = self.events.clone();
        tokio::spawn(async move {
            while let Some(event) = all.next().await {
                if let Some(event) = event {
                    // Sending fails only once the window has closed.
                    let _ = events.send(event);
                }
            }
            events.send(Event::Vanished)
        });
        Ok(client)
    }
}
