//! The daemon's side: which run a call goes to, waiting, and withdrawal.

use std::collections::HashMap;
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use client::{Assistant, Failure, Request, Result};
use protocol::{
    ActionEffect, ActionEntry, Audience, Error, ErrorKind, Remedy, Revision, random_token, to_json,
};
use serde_json::{Value, json};
use tokio::sync::{Mutex, OnceCell, watch};

use super::runs::{Runs, vault_of};
use super::status;

/// How long a cancelled call gets to end before `cancel` is sent, and sent again.
const WITHDRAWAL_INTERVAL: Duration = Duration::from_millis(100);
/// How long a call gets to end after the input has, before we look whether it waits for the user.
const LAST_CALL: Duration = Duration::from_millis(300);

pub struct Call {
    pub json: String,
    /// The MCP client's name for itself.
    pub client: Option<String>,
    /// After this long, `Pending` goes to the model.
    pub wait_ms: u64,
}

pub struct Relay {
    pub daemon: Assistant,
    pub input_has_ended: watch::Sender<bool>,
    runs: Runs,
    /// The request ids of calls that gave `Pending`, by the hash of their fields.
    unanswered: Mutex<HashMap<Revision, String>>,
    /// The run of each call that is under way or gave `Pending`, by the same hash.
    runs_with_requests: Mutex<HashMap<Revision, String>>,
    is_closing: AtomicBool,
    actions: OnceCell<Vec<ActionEntry>>,
}

impl Relay {
    pub fn new(daemon: Assistant) -> Self {
        Self {
            daemon,
            input_has_ended: watch::Sender::new(false),
            runs: Runs::default(),
            unanswered: Mutex::default(),
            runs_with_requests: Mutex::default(),
            is_closing: AtomicBool::new(false),
            actions: OnceCell::new(),
        }
    }

    pub async fn call(&self, call: Call, cancelled: impl Future<Output = ()>) -> Result<String> {
        let request = protocol::read_object(&call.json).map(Request::from).ok();
        let known = self.actions().await?;
        let action = request
            .as_ref()
            .and_then(|request| known.iter().find(|known| known.name == request.action()));
        // The daemon says what is wrong with it, and logs it.
        let Some((mut request, action)) = request.zip(action) else {
            return self.daemon.act(&call.json).await;
        };
        check_offered(action)?;
        request.set("waitMs", call.wait_ms);
        let mut cancelled = pin!(cancelled);
        if action.name == "begin_run" {
            let vault = vault_of(&self.daemon, &request).await?;
            let begun = self.send(action, request.clone(), cancelled).await?;
            return self.runs.add(request, vault, &begun).await.map(|()| begun);
        }
        if action.name == "cancel"
            && request.text("run").is_none()
            && request.text("requestId").is_none()
        {
            return self.cancel_all(&request).await;
        }
        if action.name == "end_run"
            && let Some(run) = request.text("run")
        {
            let run = self.runs.present_id(run).await;
            let reply = self
                .send(action, request.with("run", &run), cancelled)
                .await;
            if reply.is_ok() || is_run_lost(&reply) {
                self.runs.forget(&run).await;
            }
            return reply;
        }
        if action.name == "status" {
            return status::without_path(&self.send(action, request, cancelled).await?);
        }
        if request.text("run").is_some() || !belongs_in_run(action, &request) {
            return self.send(action, request, cancelled).await;
        }
        let vault = vault_of(&self.daemon, &request).await?;
        let mut is_renewed = false;
        loop {
            let current = self
                .runs
                .current(&self.daemon, vault.as_deref(), call.client.as_deref())
                .await;
            let reply = self
                .send(
                    action,
                    request.clone().with("run", &current.id),
                    cancelled.as_mut(),
                )
                .await;
            let Some(run) = current.id else { return reply };
            if is_run_lost(&reply) && !current.is_new && !is_renewed {
                self.runs.renew(&self.daemon, &run).await?;
                is_renewed = true;
                continue;
            }
            if action.name == "end_run" && reply.is_ok() {
                self.runs.forget(&run).await;
            }
            return reply;
        }
    }

    pub async fn actions(&self) -> Result<&Vec<ActionEntry>> {
        self.actions.get_or_try_init(|| self.daemon.actions()).await
    }

    /// Ends the runs, but for those in which a named assistant's request waits for the next bridge.
    pub async fn close(&self) {
        self.is_closing.store(true, Ordering::Relaxed);
        let kept: Vec<String> = self
            .runs_with_requests
            .lock()
            .await
            .values()
            .cloned()
            .collect();
        for run in self.runs.ids().await {
            if !(self.daemon.is_named() && kept.contains(&run)) {
                let _ = self.act(&Request::new("end_run").with("run", run)).await;
            }
        }
    }

    /// An undo or a read that waits belongs to the connection, and a change to its vault's run.
    async fn cancel_all(&self, request: &Request) -> Result<String> {
        let count = |reply: &Value| reply["withdrawn"].as_u64().unwrap_or_default();
        let mut all: Value = client::decode(&self.act(request).await?)?;
        for run in self.runs.ids().await {
            let reply = self.act(&Request::new("cancel").with("run", run)).await;
            let more = reply
                .and_then(|reply| client::decode(&reply))
                .map_or(0, |reply: Value| count(&reply));
            all["withdrawn"] = json!(count(&all) + more);
        }
        self.unanswered.lock().await.clear();
        self.runs_with_requests.lock().await.clear();
        Ok(all.to_string())
    }

    /// A request id lets one change of a run be withdrawn without the others.
    async fn send(
        &self,
        action: &ActionEntry,
        mut request: Request,
        cancelled: Pin<&mut impl Future>,
    ) -> Result<String> {
        let Some(run) = request.text("run").map(str::to_owned) else {
            return self.act_unless(cancelled, action, &request).await;
        };
        let fields = fingerprint(&request);
        let mut own_id = None;
        if request.text("requestId").is_none() && is_new_change(action, &request) {
            let earlier = self.unanswered.lock().await.remove(&fields);
            own_id = Some(
                earlier
                    .map_or_else(|| random_token(16), Ok)
                    .map_err(Failure::Refused)?,
            );
            request.set("requestId", &own_id);
        }
        self.runs_with_requests.lock().await.insert(fields, run);
        let reply = self.act_unless(cancelled, action, &request).await;
        if matches!(&reply, Err(Failure::Refused(error)) if error.kind == ErrorKind::Pending) {
            self.unanswered
                .lock()
                .await
                .extend(own_id.map(|id| (fields, id)));
        } else {
            self.runs_with_requests.lock().await.remove(&fields);
        }
        reply
    }

    async fn act_unless(
        &self,
        cancelled: Pin<&mut impl Future>,
        action: &ActionEntry,
        request: &Request,
    ) -> Result<String> {
        let mut reply = pin!(self.act(request));
        tokio::select! {
            reply = &mut reply => return reply,
            _ = cancelled => {}
            () = self.left_waiting() => if self.daemon.is_named() {
                let why = "the user has not answered yet. Repeat the same call to wait on.";
                return Err(Failure::Refused(ErrorKind::Pending.because(why)));
            },
        }
        let id = request.text("requestId");
        let is_target = action.fields.iter().any(|field| field == "run");
        let run = request.text("run").filter(|_| id.is_none() && !is_target);
        let cancel = Request::new("cancel")
            .with("run", run)
            .with("requestId", id)
            .with("vault", request.text("vault"));
        // Repeated until the call ends, since it may not have opened its request yet.
        loop {
            match tokio::time::timeout(WITHDRAWAL_INTERVAL, &mut reply).await {
                Ok(reply) => return reply,
                // Closing cancels every call, and is not the client's word to withdraw it.
                Err(_) if self.daemon.is_named() && self.is_closing.load(Ordering::Relaxed) => {}
                Err(_) => drop(self.act(&cancel).await?),
            }
        }
    }

    /// Returns once the input has ended while a request is open. Any other call is seen through,
    /// since a script may close its input and still read the replies.
    async fn left_waiting(&self) {
        let _ = self
            .input_has_ended
            .subscribe()
            .wait_for(|has_ended| *has_ended)
            .await;
        loop {
            tokio::time::sleep(LAST_CALL).await;
            if self
                .daemon
                .runtime_status()
                .await
                .is_ok_and(|status| status.open_requests > 0)
            {
                return;
            }
        }
    }

    async fn act(&self, request: &Request) -> Result<String> {
        self.daemon.act(&request.to_string()).await
    }
}

/// The daemon itself refuses the user's own commands.
fn check_offered(action: &ActionEntry) -> Result<()> {
    if action.audience != Audience::Programs {
        return Ok(());
    }
    let message = format!("{} is for the user. {}", action.name, Remedy::SetUp);
    Err(Failure::Refused(ErrorKind::Forbidden.because(message)))
}

fn is_run_lost(reply: &Result<String>) -> bool {
    matches!(reply, Err(Failure::Refused(error)) if *error == Error::no_such_run())
}

/// `undo` with no run keeps its meaning of "undo that".
fn is_new_change(action: &ActionEntry, request: &Request) -> bool {
    action.effect.changes(request.fields()) && action.effect != ActionEffect::Undoes
}

fn belongs_in_run(action: &ActionEntry, request: &Request) -> bool {
    is_new_change(action, request) || matches!(&*action.name, "cancel" | "changes" | "end_run")
}

fn fingerprint(request: &Request) -> Revision {
    let mut fields: Value = to_json(request);
    fields["waitMs"] = json!(null);
    fields.sort_all_objects();
    Revision::of(fields.to_string().as_bytes())
}
