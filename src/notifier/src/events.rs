//! What wakes the notifier. A task of its own reads the signals: a stream that nobody drains stalls
//! the whole connection, replies included.

use std::sync::Arc;

use client::ApprovalsProxy;
use futures_util::StreamExt;
use tokio::sync::{Notify, mpsc};
use zbus::fdo::DBusProxy;
use zbus::message::Type;
use zbus::names::OwnedUniqueName;
use zbus::{MatchRule, Message, MessageStream, Result};

use super::desktop::SERVER_NAME;
use super::notice::Button;

pub enum Event {
    RequestsChanged,
    ServerChanged(Option<OwnedUniqueName>),
    /// Nothing has checked yet that `sender` is the server.
    Server {
        sender: OwnedUniqueName,
        id: u32,
        signal: ServerSignal,
    },
    AppMissing(super::Topic),
    BusLost,
}

pub enum ServerSignal {
    Pressed(Button),
    Closed,
    Token(String),
}

pub struct Events {
    sender: mpsc::UnboundedSender<Event>,
    receiver: mpsc::UnboundedReceiver<Event>,
    /// A flood of requests is one event, however long it waits.
    requests_changed: Arc<Notify>,
}

impl Events {
    /// If there is a server already, the first event names it.
    pub async fn listen(approvals: &ApprovalsProxy<'static>) -> Result<Self> {
        let connection = approvals.inner().connection();
        let bus = DBusProxy::new(connection).await?;
        let from_server = MatchRule::builder()
            .msg_type(Type::Signal)
            .sender(SERVER_NAME)?
            .interface(SERVER_NAME)?;
        let mut signals =
            MessageStream::for_match_rule(from_server.build(), connection, None).await?;
        let mut owners = bus
            .receive_name_owner_changed_with_args(&[(0, SERVER_NAME)])
            .await?;
        let mut requests = approvals.inner().receive_all_signals().await?;

        let (sender, receiver) = mpsc::unbounded_channel();
        let events = Self {
            sender: sender.clone(),
            receiver,
            requests_changed: Arc::default(),
        };
        let requests_changed = Arc::clone(&events.requests_changed);
        tokio::spawn(async move {
            let first_owner = bus.get_name_owner(
                zbus::names::WellKnownName::from_static_str_unchecked(SERVER_NAME).into(),
            );
            let mut first_owner = std::pin::pin!(first_owner);
            let mut owner_known = false;
            loop {
                let event = tokio::select! {
                    owner = &mut first_owner, if !owner_known => Some(Event::ServerChanged(owner.ok())),
                    Some(change) = owners.next() => {
                        let owner = change.args().ok().and_then(|args| Option::clone(args.new_owner()).map(Into::into));
                        Some(Event::ServerChanged(owner))
                    }
                    Some(_) = requests.next() => {
                        requests_changed.notify_one();
                        None
                    }
                    message = signals.next() => match message {
                        Some(Ok(message)) => server_signal(&message),
                        _ => break,
                    },
                };
                owner_known |= matches!(event, Some(Event::ServerChanged(_)));
                if event.is_some_and(|event| sender.send(event).is_err()) {
                    break;
                }
            }
            let _ = sender.send(Event::BusLost);
        });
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

    pub fn sender(&self) -> mpsc::UnboundedSender<Event> {
        self.sender.clone()
    }
}

fn server_signal(message: &Message) -> Option<Event> {
    let header = message.header();
    let body = message.body();
    let with_text = || body.deserialize::<(u32, String)>().ok();
    let (id, signal) = match header.member()?.as_str() {
        "ActionInvoked" => with_text()
            .and_then(|(id, key)| Some((id, ServerSignal::Pressed(key.parse().ok()?))))?,
        "ActivationToken" => with_text().map(|(id, token)| (id, ServerSignal::Token(token)))?,
        "NotificationClosed" => (
            body.deserialize::<(u32, u32)>().ok()?.0,
            ServerSignal::Closed,
        ),
        _ => return None,
    };
    Some(Event::Server {
        sender: header.sender()?.to_owned().into(),
        id,
        signal,
    })
}
