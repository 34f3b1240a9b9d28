//! What wakes the notifier. A task of its own reads the signals: a stream that nobody drains stalls
//! the whole connection, replies included.

use std::sync::Arc;

use client::ApprovalsProxy;
use futures_util::StreamExt;
use tokio::sync::{Notify, mpsc};
use zbus::fdo::DBusProxy;
use zbus::message::Type;
use zbus::names::{BusName, OwnedUniqueName};
use zbus::{MatchRule, Message, MessageStream, Result};

use super::button::Button;
use super::desktop::SERVER_NAME;
use super::errands::Finding;

/// The reason of `NotificationClosed` when the user has closed it.
const DISMISSED_BY_USER: u32 = 2;

pub enum Event {
    RequestsChanged,
    ServerChanged(Option<OwnedUniqueName>),
    /// Whether the app has the focus, and shows the requests itself.
    RequestsInView(bool),
    /// Nothing has checked yet that `sender` is the server.
    Server {
        sender: OwnedUniqueName,
        id: u32,
        signal: ServerSignal,
    },
    Found(Finding),
    BusLost,
}

pub enum ServerSignal {
    Pressed(Button),
    Dismissed,
    /// It has expired, or the server needed room.
    Lost,
    Token(String),
}

pub struct Events {
    sender: mpsc::UnboundedSender<Event>,
    receiver: mpsc::UnboundedReceiver<Event>,
    /// A flood of requests is one event, however long it waits.
    requests_changed: Arc<Notify>,
}

impl Events {
    /// One of the first events tells whether there is a server already.
    pub async fn listen(approvals: &ApprovalsProxy<'static>) -> Result<Self> {
        let connection = approvals.inner().connection();
        let from_server = MatchRule::builder()
            .msg_type(Type::Signal)
            .sender(SERVER_NAME)?
            .interface(SERVER_NAME)?
            .build();
        let mut signals = MessageStream::for_match_rule(from_server, connection, None).await?;
        let mut requests = approvals.inner().receive_all_signals().await?;
        let (sender, receiver) = mpsc::unbounded_channel();
        let events = Self {
            sender: sender.clone(),
            receiver,
            requests_changed: Arc::default(),
        };

        let requests_changed = Arc::clone(&events.requests_changed);
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    Some(_) = requests.next() => requests_changed.notify_one(),
                    message = signals.next() => {
                        let Some(Ok(message)) = message else { break };
                        if let Some(event) = server_signal(&message) {
                            let _ = sender.send(event);
                        }
                    }
                    () = sender.closed() => break,
                }
            }
            let _ = sender.send(Event::BusLost);
        });

        let bus = DBusProxy::new(connection).await?;
        let in_view = format!("{}.RequestsInView", approvals.inner().destination());
        // A name of the greatest length leaves no room for this ending.
        if let Ok(in_view) = BusName::try_from(in_view) {
            let event = |owner: Option<_>| Event::RequestsInView(owner.is_some());
            events.follow_owner(&bus, in_view, event).await?;
        }
        events
            .follow_owner(&bus, SERVER_NAME.try_into()?, Event::ServerChanged)
            .await?;
        Ok(events)
    }

    pub async fn next(&mut self) -> Event {
        tokio::select! {
            // A click goes first, so that it meets the notification that was clicked.
            biased;
            Some(event) = self.receiver.recv() => event,
            () = self.requests_changed.notified() => Event::RequestsChanged,
        }
    }

    /// Runs the errand beside all else. What it finds comes as an event.
    pub fn start(&self, errand: impl Future<Output = Option<Finding>> + Send + 'static) {
        let sender = self.sender.clone();
        tokio::spawn(async move {
            if let Some(finding) = errand.await {
                let _ = sender.send(Event::Found(finding));
            }
        });
    }

    /// Sends an event for the name's owner now, and one for each later owner.
    async fn follow_owner(
        &self,
        bus: &DBusProxy<'static>,
        name: BusName<'static>,
        event: fn(Option<OwnedUniqueName>) -> Event,
    ) -> Result<()> {
        let mut changes = bus
            .receive_name_owner_changed_with_args(&[(0, name.as_str())])
            .await?;
        let sender = self.sender.clone();
        let mut owner = bus.get_name_owner(name).await.ok();
        let _ = sender.send(event(owner.clone()));
        tokio::spawn(async move {
            while let Some(change) = changes.next().await {
                let Ok(arguments) = change.args() else {
                    continue;
                };
                let new_owner = Option::clone(arguments.new_owner()).map(OwnedUniqueName::from);
                if new_owner != owner {
                    owner = new_owner;
                    let _ = sender.send(event(owner.clone()));
                }
            }
        });
        Ok(())
    }
}

fn server_signal(message: &Message) -> Option<Event> {
    let header = message.header();
    let body = message.body();
    let (id, signal) = match header.member()?.as_str() {
        "ActionInvoked" => {
            let (id, key): (u32, String) = body.deserialize().ok()?;
            (id, ServerSignal::Pressed(key.parse().ok()?))
        }
        "ActivationToken" => {
            let (id, token): (u32, String) = body.deserialize().ok()?;
            (id, ServerSignal::Token(token))
        }
        "NotificationClosed" => match body.deserialize::<(u32, u32)>().ok()? {
            (id, DISMISSED_BY_USER) => (id, ServerSignal::Dismissed),
            (id, _) => (id, ServerSignal::Lost),
        },
        _ => return None,
    };
    let sender = header.sender()?.to_owned().into();
    Some(Event::Server { sender, id, signal })
}
