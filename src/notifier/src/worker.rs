//! The notifier's loop: it takes each event, and then makes the screen match the board.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use client::{Client, Result};
use protocol::{Decision, OpenRequest};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinHandle;
use zbus::names::OwnedUniqueName;

use super::board::{Board, Topic};
use super::button::Button;
use super::errands::{self, Finding};
use super::events::{Event, Events, ServerSignal};
use super::screen::Screen;
use super::unasked::{Gathering, UnaskedChange};
use crate::desktop;

/// Keeps a server that can't start, or crashes on what we send, from being started over and over.
const SERVER_START_PAUSE: Duration = Duration::from_secs(10);

/// What the notifier and the daemon tell each other apart from the bus.
pub struct Wiring {
    /// Follows `obsidianNotifications`.
    pub wanted: watch::Receiver<bool>,
    /// The notifier keeps it true while the desktop has no notification server, and can start none.
    pub lacks_server: Arc<AtomicBool>,
    /// No signal carries these, since any peer on the bus can read a signal.
    pub unasked: mpsc::UnboundedReceiver<UnaskedChange>,
}

pub struct Worker {
    client: Client,
    wiring: Wiring,
    events: Events,
    board: Board,
    gathering: Gathering,
    /// None while there is no notification server.
    screen: Option<Screen>,
    starting_server: Option<JoinHandle<()>>,
    app_shows_requests: bool,
    /// It comes just before the click that it belongs to.
    activation_token: Option<String>,
}

impl Worker {
    pub async fn connect(daemon: &str, wiring: Wiring) -> Result<Self> {
        let client = Client::connect(daemon).await?;
        let events = Events::listen(&client.approvals).await?;
        Ok(Self {
            client,
            wiring,
            events,
            board: Board::default(),
            gathering: Gathering::default(),
            screen: None,
            starting_server: None,
            app_shows_requests: false,
            activation_token: None,
        })
    }

    pub async fn run(mut self, mut stopped: oneshot::Receiver<()>) {
        loop {
            let event = tokio::select! {
                _ = &mut stopped => break,
                Ok(()) = self.wiring.wanted.changed() => Event::RequestsChanged,
                event = self.events.next() => event,
                Some(change) = self.wiring.unasked.recv() => {
                    self.gather(change);
                    continue;
                }
                batch = self.gathering.next() => {
                    self.events.start(errands::describe(self.client.clone(), batch));
                    continue;
                }
            };
            match event {
                Event::BusLost => return,
                Event::RequestsChanged => {}
                Event::RequestsInView(is_in_view) => self.app_shows_requests = is_in_view,
                Event::ServerChanged(owner) => self.change_server(owner).await,
                Event::Found(finding) => self.take_finding(finding),
                Event::Server { sender, id, signal } => {
                    if !self.react(&sender, id, signal).await {
                        continue;
                    }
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

    fn gather(&mut self, change: UnaskedChange) {
        let can_show = !self.wiring.lacks_server.load(Ordering::Relaxed);
        if can_show && *self.wiring.wanted.borrow() {
            self.gathering.add(change);
        }
    }

    async fn change_server(&mut self, owner: Option<OwnedUniqueName>) {
        let bus = self.bus();
        let has_server = owner.is_some() || desktop::can_start_server(&bus).await.unwrap_or(false);
        self.wiring
            .lacks_server
            .store(!has_server, Ordering::Relaxed);
        self.screen = owner.map(|owner| Screen::new(bus, owner));
    }

    fn take_finding(&mut self, finding: Finding) {
        match finding {
            Finding::Report(report) => self.board.report(report),
            Finding::Mention(notice) => self.board.mention(notice),
            Finding::Stopped(batch) => self.board.note_stop(batch),
            Finding::Failed(topic, remark) => self.board.bring_back(topic, remark),
        }
    }

    /// Returns whether the signal was about a notification of ours. Any peer can send such a
    /// signal, and other programs' notifications cause them too.
    async fn react(&mut self, sender: &OwnedUniqueName, id: u32, signal: ServerSignal) -> bool {
        let Some(screen) = &mut self.screen else {
            return false;
        };
        let Some(sent) = screen.find(sender, id) else {
            return false;
        };
        match signal {
            ServerSignal::Token(token) => self.activation_token = Some(token),
            ServerSignal::Dismissed => {
                if screen.note_closed(id) {
                    self.board.dismiss(&sent.topic);
                }
            }
            ServerSignal::Lost => {
                if screen.note_closed(id) {
                    self.board.note_lost(&sent.topic);
                }
            }
            ServerSignal::Pressed(button) if sent.notice.buttons.contains(&button) => {
                screen.take_down(id).await;
                self.board.dismiss(&sent.topic);
                self.press(button, sent.topic);
            }
            ServerSignal::Pressed(_) => {}
        }
        true
    }

    fn press(&mut self, button: Button, topic: Topic) {
        let client = self.client.clone();
        let token = self.activation_token.take();
        match (button, topic) {
            (Button::Review, topic) => self.events.start(errands::review(client, topic, token)),
            (Button::Undo, Topic::Changes(batch)) => {
                self.events.start(errands::undo(client, batch));
            }
            (Button::Stop, Topic::Changes(batch)) => {
                self.events.start(errands::stop(client, batch));
            }
            (_, Topic::Request(id)) => self.answer(vec![id], button),
            (_, Topic::Queue(ids)) => self.answer(ids, button),
            (_, Topic::Changes(_) | Topic::Mention(_)) => {}
        }
    }

    fn answer(&mut self, requests: Vec<String>, button: Button) {
        let Some(decision) = button.decision() else {
            return;
        };
        for id in &requests {
            self.board.note_answer(id, decision == Decision::Deny);
        }
        self.events
            .start(errands::answer(self.client.clone(), requests, decision));
    }

    async fn refresh(&mut self) -> Result<()> {
        if !*self.wiring.wanted.borrow() {
            self.board = Board::default();
            if let Some(screen) = &mut self.screen {
                screen.clear().await;
            }
            return Ok(());
        }
        if self.screen.is_none() {
            return self.start_server().await;
        }
        let open = self.requests_to_show().await?;
        if let Some(screen) = &mut self.screen {
            let abilities = screen.abilities().await?;
            screen.show(self.board.arrange(&open, abilities)).await?;
        }
        Ok(())
    }

    /// A banner would only cover the app's own list of them.
    async fn requests_to_show(&self) -> Result<Vec<OpenRequest>> {
        if self.app_shows_requests {
            return Ok(Vec::new());
        }
        self.client.open_requests().await
    }

    /// Some desktops start their server only on demand.
    async fn start_server(&mut self) -> Result<()> {
        if self
            .starting_server
            .as_ref()
            .is_some_and(|task| !task.is_finished())
        {
            return Ok(());
        }
        if self.board.has_asides() || !self.requests_to_show().await?.is_empty() {
            let bus = self.bus();
            self.starting_server = Some(tokio::spawn(async move {
                let _ = desktop::start_server(&bus).await;
                tokio::time::sleep(SERVER_START_PAUSE).await;
            }));
        }
        Ok(())
    }
}
