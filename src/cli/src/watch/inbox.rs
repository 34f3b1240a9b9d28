//! The requests that wait, kept current from the daemon's signals.

use std::collections::VecDeque;

use client::Client;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;

use crate::{Problem, Result};

pub enum Event {
    Requested(String),
    /// The id, and the outcome.
    Resolved(String, String),
    DaemonStopped,
    DaemonStarted,
}

pub struct Inbox {
    events: mpsc::UnboundedReceiver<Event>,
    /// Not shown yet, oldest first.
    waiting: VecDeque<String>,
    /// Open at the start. Their signals may still be on the way.
    listed: Vec<String>,
}

impl Inbox {
    pub async fn open(client: &Client) -> Result<Self> {
        let approvals = &client.approvals;
        let requested = approvals.receive_requested().await?;
        let requested = requested.map(|signal| {
            let id = signal.args().ok()?.id.to_owned();
            Some(Event::Requested(id))
        });
        let resolved = approvals.receive_resolved().await?.map(|signal| {
            let args = signal.args().ok()?;
            Some(Event::Resolved(args.id.to_owned(), args.outcome.to_owned()))
        });
        let owners = approvals.inner().receive_owner_changed().await?;
        let owners = owners.map(|owner| match owner {
            Some(_) => Some(Event::DaemonStarted),
            None => Some(Event::DaemonStopped),
        });
        let mut signals = stream::select(stream::select(requested, resolved), owners);

        // Signals left unread, as while the user is in the editor, would stall the whole
        // connection.
        let (sender, events) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            while let Some(event) = signals.next().await {
                if let Some(event) = event
                    && sender.send(event).is_err()
                {
                    break;
                }
            }
        });
        let listed: Vec<String> = client
            .open_requests()
            .await?
            .into_iter()
            .map(|request| request.id)
            .collect();
        Ok(Self {
            events,
            waiting: listed.clone().into(),
            listed,
        })
    }

    pub fn take(&mut self) -> Option<String> {
        self.waiting.pop_front()
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// Waits for the next event. Nothing is lost if the wait is given up.
    pub async fn event(&mut self) -> Result<Event> {
        let event = self
            .events
            .recv()
            .await
            .ok_or_else(|| Problem::Unreachable("the session bus is gone".into()))?;
        match &event {
            Event::Requested(id) if !self.listed.contains(id) => self.waiting.push_back(id.clone()),
            Event::Resolved(id, _) => self.waiting.retain(|waiting| waiting != id),
            // What a stopped daemon held turns out to be gone when its turn comes.
            Event::Requested(_) | Event::DaemonStopped | Event::DaemonStarted => {}
        }
        Ok(event)
    }
}
