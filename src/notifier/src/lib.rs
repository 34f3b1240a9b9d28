//! Desktop notifications for open requests. It runs inside the daemon, yet is a client like any
//! other: it has its own connection, and knows only the Approvals interface.

#[macro_use]
extern crate translation;

mod board;
mod desktop;
mod events;
mod excerpt;
mod notice;
mod screen;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use client::{Client, Failure, Outcome, Result};
use protocol::{BUS_NAME, Decision, ErrorKind};
use tokio::sync::{oneshot, watch};
use tokio::task::JoinHandle;
pub use translation::start as choose_language;

use self::board::{Board, Topic};
pub use self::desktop::{APP_NAME, SERVER_NAME};
use self::events::{Event, Events, ServerSignal};
use self::notice::{Button, Notice};
use self::screen::Screen;

/// A frozen notification server must not hold up the daemon's exit.
const STOP_WITHIN: Duration = Duration::from_secs(1);
/// So that a server which can't start, or crashes on what we send, isn't started over and over.
const SERVER_START_PAUSE: Duration = Duration::from_secs(10);

pub struct Notifier {
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl Notifier {
    /// `daemon` is its name on the bus. `wanted` follows `obsidianNotifications`. It keeps `lacks_server` true
    /// while the desktop has no notification server, and can start none.
    pub fn start(
        daemon: String,
        wanted: watch::Receiver<bool>,
        lacks_server: Arc<AtomicBool>,
    ) -> Self {
        let (stop, stopped) = oneshot::channel();
        let task = tokio::spawn(async move {
            match Worker::connect(&daemon, wanted).await {
                Ok(worker) => worker.run(stopped, &lacks_server).await,
                Err(failure) => tracing::warn!("there will be no desktop notifications: {failure}"),
            }
        });
        Self { stop, task }
    }

    /// Takes the notifications down, since their buttons would do nothing.
    pub async fn stop(self) {
        drop(self.stop);
        let _ = tokio::time::timeout(STOP_WITHIN, self.task).await;
    }
}

struct Worker {
    client: Client,
    wanted: watch::Receiver<bool>,
    events: Events,
    board: Board,
    /// None while there is no notification server.
    screen: Option<Screen>,
    starting_server: Option<JoinHandle<()>>,
    /// Lets the app's window take the focus on Wayland. It comes just before the click.
    activation_token: Option<String>,
}

impl Worker {
    async fn connect(daemon: &str, wanted: watch::Receiver<bool>) -> Result<Self> {
        let client = Client::connect(daemon).await?;
        let events = Events::listen(&client.approvals).await?;
        let board = Board::default();
        Ok(Self {
            client,
            wanted,
            events,
            board,
            screen: None,
            starting_server: None,
            activation_token: None,
        })
    }

    async fn run(mut self, mut stopped: oneshot::Receiver<()>, lacks_server: &AtomicBool) {
        loop {
            let event = tokio::select! {
                _ = &mut stopped => break,
                Ok(()) = self.wanted.changed() => Event::RequestsChanged,
                event = self.events.next() => event,
            };
            match event {
                Event::BusLost => return,
                Event::RequestsChanged => {}
                Event::ServerChanged(owner) => {
                    let has_server = owner.is_some() || desktop::can_start_server(&self.bus()).await.unwrap_or(false);
                    lacks_server.store(!has_server, Ordering::Relaxed);
                    self.screen = owner.map(|owner| Screen::new(self.bus(), owner));
                }
                Event::AppMissing(topic) => self.board.bring_back(
                    topic,
                    tr!("The app did not open. To see the details, run “jarvis-vault watch” in a terminal."),
                ),
                Event::Server { sender, id, signal } => {
                    // Any peer can send such a signal, and other programs' notifications cause them
                    // too.
                    let Some(topic) = self.screen.as_ref().and_then(|screen| screen.topic(&sender, id)) else {
                        continue;
                    };
                    self.react(topic, id, signal).await;
                }
            }
            if let Err(failure) = self.refresh().await {
                tracing::warn!("could not show a notification: {failure}");
            }
        }
        if let Some(screen) = &mut self.screen {
            screen.clear().await;
        }
    }

    fn bus(&self) -> zbus::Connection {
        self.client.approvals.inner().connection().clone()
    }

    async fn react(&mut self, topic: Topic, id: u32, signal: ServerSignal) {
        let button = match signal {
            ServerSignal::Token(token) => return self.activation_token = Some(token),
            ServerSignal::Pressed(button) => Some(button),
            ServerSignal::Closed => None,
        };
        let Some(screen) = &mut self.screen else {
            return;
        };
        if screen.take_down(id).await {
            self.board.dismiss(&topic);
        }
        match (button, topic) {
            (Some(Button::Allow), Topic::Request(request)) => {
                self.answer(request, Decision::Once).await
            }
            (Some(Button::Deny), Topic::Request(request)) => {
                self.answer(request, Decision::Deny).await
            }
            (Some(Button::Review), topic) => self.review(topic),
            _ => {}
        }
    }

    async fn answer(&mut self, request: String, decision: Decision) {
        let notice = match self.client.decide(&request, decision, Vec::new()).await {
            Ok(Outcome::Applied(_) | Outcome::Denied) => None,
            Ok(Outcome::Failed(error)) => Some(Notice::not_done(error)),
            Err(Failure::Refused(error)) if error.kind == ErrorKind::NotFound => {
                Some(Notice::too_late())
            }
            Err(failure) => {
                return self.board.bring_back(
                    Topic::Request(request),
                    tr!("Your answer failed: {cause}", cause = failure),
                );
            }
        };
        if let Some((screen, notice)) = self.screen.as_mut().zip(notice) {
            screen.mention(&notice).await;
        }
    }

    /// In a task of its own, because the app may take long to start.
    fn review(&mut self, topic: Topic) {
        let Some(request) = self.board.first_request(&topic) else {
            return;
        };
        let bus = self.bus();
        let token = self.activation_token.take();
        let events = self.events.sender();
        // The app that the bus starts shows the daemon of the usual name.
        let has_app = self.client.approvals.inner().destination().as_str() == BUS_NAME;
        tokio::spawn(async move {
            if !has_app || desktop::review_in_app(&bus, &request, token).await.is_err() {
                let _ = events.send(Event::AppMissing(topic));
            }
        });
    }

    /// Makes the screen match the open requests.
    async fn refresh(&mut self) -> Result<()> {
        let wanted = *self.wanted.borrow();
        let Some(screen) = &mut self.screen else {
            return if wanted {
                self.start_server().await
            } else {
                Ok(())
            };
        };
        let open = if wanted {
            self.client.open_requests().await?
        } else {
            Vec::new()
        };
        screen.forget_all_but(&open);
        for request in self.board.lacking_excerpts(&open) {
            let files = self
                .client
                .describe(&request)
                .await
                .map(|described| described.files)
                .unwrap_or_default();
            self.board.set_excerpt(request, excerpt::of(&files));
        }
        Ok(screen.show(self.board.arrange(&open)).await?)
    }

    /// Some desktops start their server only on demand.
    async fn start_server(&mut self) -> Result<()> {
        let tried_just_now = self
            .starting_server
            .as_ref()
            .is_some_and(|task| !task.is_finished());
        if !tried_just_now && !self.client.open_requests().await?.is_empty() {
            let bus = self.bus();
            self.starting_server = Some(tokio::spawn(async move {
                let _ = desktop::start_server(&bus).await;
                tokio::time::sleep(SERVER_START_PAUSE).await;
            }));
        }
        Ok(())
    }
}
