//! `watch`: each request as it comes, and the answer to it.

mod inbox;
mod menu;
mod question;
mod queue;
mod review;

use std::time::Duration;

use client::Client;
use inbox::{Event, Inbox};
use protocol::{DescribedRequest, ErrorKind};
use question::Asked;
use serde_json::json;

use super::interrupt::until_interrupted;
use super::keyboard::Keyboard;
use super::output::{self, CAUTION, FAINT, Line, say};
use super::{Context, Problem, Result};

/// An answer meant for a request that has just vanished must not fall on the next one.
const REACTION_TIME: Duration = Duration::from_millis(1500);

pub async fn run(context: &Context) -> Result<()> {
    let client = context.client().await?;
    let inbox = Inbox::open(client).await?;
    if context.json {
        report(client, inbox).await
    } else {
        until_interrupted(converse(client, inbox)).await
    }
}

async fn converse(client: &Client, mut inbox: Inbox) -> Result<()> {
    let mut keyboard = Keyboard::new();
    say(Line::styled(FAINT, "Watching for requests. Ctrl-C stops."))?;
    loop {
        let Some(id) = inbox.take() else {
            tokio::select! {
                event = inbox.event() => announce(&event?)?,
                () = keyboard.ended() => break,
            }
            continue;
        };
        let Some(described) = describe(client, &id).await? else {
            continue;
        };
        match review::hold(client, described, &mut inbox, &mut keyboard).await? {
            Asked::Answer(()) => {}
            Asked::Gone if keyboard.is_terminal() => tokio::time::sleep(REACTION_TIME).await,
            Asked::Gone => {}
            Asked::InputEnded => break,
        }
    }
    say(Line::styled(
        FAINT,
        "The input has ended. `jarvis-vault watch --json` follows requests without it.",
    ))
}

fn announce(event: &Event) -> Result<()> {
    match event {
        Event::DaemonStopped => say(Line::styled(
            CAUTION,
            "The daemon has stopped. Waiting for it to come back.",
        )),
        Event::DaemonStarted => say(Line::styled(FAINT, "The daemon is running.")),
        Event::Requested(_) | Event::Resolved(..) => Ok(()),
    }
}

/// One line of JSON for each thing that happens.
async fn report(client: &Client, mut inbox: Inbox) -> Result<()> {
    loop {
        while let Some(id) = inbox.take() {
            if let Some(request) = describe(client, &id).await? {
                output::json(&json!({"event": "requested", "id": id, "request": request}))?;
            }
        }
        match inbox.event().await? {
            Event::Resolved(id, outcome) => {
                output::json(&json!({"event": "resolved", "id": id, "outcome": outcome}))?
            }
            Event::DaemonStopped => output::json(&json!({"event": "stopped"}))?,
            Event::Requested(_) | Event::DaemonStarted => {}
        }
    }
}

/// None for a request that is no longer open.
async fn describe(client: &Client, id: &str) -> Result<Option<DescribedRequest>> {
    match client.describe(id).await.map_err(Problem::from) {
        Ok(described) => Ok(Some(described)),
        Err(problem) if problem.is(ErrorKind::NotFound) => Ok(None),
        Err(problem) => problem.tell().map(|()| None),
    }
}
