//! The daemon's side: one run for the connection's changes, waiting, and withdrawal.

use std::pin::pin;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};
use tokio::sync::Mutex;

use crate::client::{self, Failure, Result, SessionProxy};
use crate::values::{Error, ErrorKind, limits, text};
use crate::wire::{Action, Request, RunBegun};

const CLIENT_NAME_CHARS: usize = 80;
/// How long a cancelled call gets to end before `cancel` is sent, and sent again.
const WITHDRAWAL_INTERVAL: Duration = Duration::from_millis(100);

pub struct Call {
    pub fields: Map<String, Value>,
    /// The MCP client's name for itself.
    pub client: Option<String>,
    /// After this long, `Pending` goes to the model. None waits for the answer.
    pub patience: Option<Duration>,
}

pub struct Relay {
    pub session: SessionProxy<'static>,
    /// Begun at the first change.
    run: Mutex<Option<String>>,
    /// Counts them, and is locked while one is under way.
    withdrawals: Mutex<u64>,
}

impl Relay {
    pub fn new(session: SessionProxy<'static>) -> Self {
        Self { session, run: Mutex::default(), withdrawals: Mutex::default() }
    }

    pub async fn call(&self, mut call: Call, cancelled: impl Future<Output = ()>) -> Result<String> {
        let request = screen(&call.fields)?;
        let mut cancelled = pin!(cancelled);
        let Some(request) = request.filter(|request| request.run.is_none() && belongs_in_run(request)) else {
            return self.send(&call, &mut cancelled).await;
        };
        if request.action == Action::Cancel {
            // An undo or a read that waits belongs to the connection, not to its run.
            self.act(&call.fields.clone().into()).await?;
        }
        let run = self.current_run(call.client.as_deref()).await;
        call.fields.insert("run".into(), json!(run));
        match self.send(&call, &mut cancelled).await {
            Err(Failure::Refused(error)) if run.is_some() && is_about_run(&error) => {
                self.run.lock().await.take_if(|current| Some(&*current) == run.as_ref());
                call.fields.insert("run".into(), json!(self.current_run(call.client.as_deref()).await));
                self.send(&call, &mut cancelled).await
            }
            reply => reply,
        }
    }

    /// None where the daemon won't begin one. The call itself then says why, or goes ahead as a run of its own.
    async fn current_run(&self, client: Option<&str>) -> Option<String> {
        let mut run = self.run.lock().await;
        if run.is_none() {
            let title = format!("{} over MCP", text::shorten(client.unwrap_or("An assistant"), CLIENT_NAME_CHARS));
            let begun = self.act(&json!({"action": Action::BeginRun, "title": title})).await.ok()?;
            *run = client::decode::<RunBegun>(&begun).ok().map(|begun| begun.run);
        }
        run.clone()
    }

    pub async fn end_run(&self) {
        if let Some(run) = self.run.lock().await.take() {
            let _ = self.act(&json!({"action": Action::EndRun, "run": run})).await;
        }
    }

    async fn send(&self, call: &Call, cancelled: &mut (impl Future<Output = ()> + Unpin)) -> Result<String> {
        let (request, started) = (Value::from(call.fields.clone()), Instant::now());
        loop {
            let withdrawals = *self.withdrawals.lock().await;
            let mut reply = pin!(self.act(&request));
            let reply = tokio::select! {
                biased;
                () = &mut *cancelled => return self.withdraw(&request["run"], reply).await,
                reply = &mut reply => reply,
            };
            let Err(Failure::Refused(error)) = &reply else { return reply };
            let goes_on = match error.kind {
                ErrorKind::Pending => {
                    request["waitMs"].is_null() && call.patience.is_none_or(|patience| started.elapsed() < patience)
                }
                // `cancel` takes all of an owner's requests, so this one may have gone along with another.
                ErrorKind::Denied => {
                    error.message.contains("withdrawn") && *self.withdrawals.lock().await != withdrawals
                }
                _ => false,
            };
            if !goes_on {
                return reply;
            }
        }
    }

    /// Repeats `cancel` until the call ends, since it may not have opened its request yet.
    async fn withdraw(&self, run: &Value, mut reply: impl Future<Output = Result<String>> + Unpin) -> Result<String> {
        let mut withdrawals = self.withdrawals.lock().await;
        loop {
            if let Ok(reply) = tokio::time::timeout(WITHDRAWAL_INTERVAL, &mut reply).await {
                return reply;
            }
            *withdrawals += 1;
            self.act(&json!({"action": Action::Cancel, "run": run})).await?;
        }
    }

    async fn act(&self, request: &Value) -> Result<String> {
        Ok(self.session.obsidian_action(&request.to_string()).await?)
    }
}

/// Refuses what is not for a model. Any other fault is left to the daemon, which logs it.
fn screen(fields: &Map<String, Value>) -> Result<Option<Request>> {
    let json = Value::from(fields.clone()).to_string();
    match Request::parse(&json) {
        Err(too_large) if json.len() > limits::REQUEST_BYTES => Err(Failure::Refused(too_large)),
        Ok(Request { action: action @ (Action::Initialize | Action::Verify), .. }) => {
            let message = format!("{action} is for the user. Ask them to set the vault up with `jarvis-vault init`.");
            Err(Failure::Refused(ErrorKind::Forbidden.because(message)))
        }
        parsed => Ok(parsed.ok()),
    }
}

/// `undo` with no run keeps its meaning of "undo that".
fn belongs_in_run(request: &Request) -> bool {
    match request.action {
        Action::Undo => false,
        Action::Cancel | Action::Changes | Action::EndRun => true,
        _ => request.changes_vault(),
    }
}

fn is_about_run(error: &Error) -> bool {
    error.kind == ErrorKind::NotFound && error.message.contains("begin_run")
}
