//! The daemon's side: which run a call goes to, waiting, and withdrawal.

use std::collections::HashMap;
use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use client::{Assistant, Failure, Result};
use protocol::calls::{BeginRun, Call, Cancel, EndRun, Envelope, GetStatus, ListChanges};
use protocol::{
    ActionEffect, ActionEntry, Audience, ErrorKind, Fact, Hint, Revision, TASK_RUN, random_token,
    to_json,
};
use serde_json::Value;
use tokio::sync::{Mutex, OnceCell, watch};

use super::request::Request;
use super::runs::{Runs, vault_of};
use super::{Transport, simple, status};

/// How long a cancelled call gets to end before `cancel` is sent, and sent again.
const WITHDRAWAL_INTERVAL: Duration = Duration::from_millis(100);
/// How long a call gets to end after the input has, before we look whether it waits for the user.
const LAST_CALL: Duration = Duration::from_millis(300);

pub struct Relay {
    pub daemon: Assistant,
    pub transport: Transport,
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
    pub fn new(daemon: Assistant, transport: Transport) -> Self {
        Self {
            daemon,
            transport,
            input_has_ended: watch::Sender::new(false),
            runs: Runs::default(),
            unanswered: Mutex::default(),
            runs_with_requests: Mutex::default(),
            is_closing: AtomicBool::new(false),
            actions: OnceCell::new(),
        }
    }

    /// After `wait_ms`, the model hears that the user hasn't answered.
    pub async fn call(
        &self,
        json: String,
        wait_ms: u64,
        cancelled: impl Future<Output = ()>,
    ) -> Result<String> {
        // The daemon says what is wrong with a call that we can't place, and logs it.
        let Ok(mut request) = protocol::read_object(&json).map(Request::from) else {
            return self.daemon.act(&json).await;
        };
        let known = self.actions().await?;
        let Some(action) = known
            .iter()
            .find(|known| request.text("action") == Some(&known.name))
        else {
            return self.daemon.act(&json).await;
        };
        check_offered(action)?;
        request.set("waitMs", wait_ms);

        let cancelled = pin!(cancelled);
        let names_run = request.text("run").is_some();
        match action.name.as_str() {
            BeginRun::NAME => {
                let vault = vault_of(&self.daemon, &request).await?;
                let begun = self.act(&request).await?;
                self.runs.add(request, vault, &begun).await?;
                Ok(begun)
            }
            EndRun::NAME if names_run => self.end_run(request).await,
            Cancel::NAME if !names_run && request.text("requestId").is_none() => {
                self.cancel_all(&request).await
            }
            GetStatus::NAME => status::without_path(&self.send(action, request, cancelled).await?),
            _ if !names_run && belongs_in_run(action, &request) => {
                self.send_in_current_run(action, request, cancelled).await
            }
            _ => self.send(action, request, cancelled).await,
        }
    }

    pub async fn actions(&self) -> Result<&Vec<ActionEntry>> {
        self.actions.get_or_try_init(|| self.daemon.actions()).await
    }

    /// Ends the model's runs, but for those in which a named assistant's request waits for the next
    /// bridge.
    pub async fn close(&self) {
        self.is_closing.store(true, Ordering::Relaxed);
        let with_requests = self.runs_with_requests.lock().await.clone();
        for run in self.runs.ids().await {
            let has_request = with_requests.values().any(|waiting| *waiting == run);
            if !(self.daemon.is_named() && has_request) {
                let _ = self.daemon.send(EndRun { run }).await;
            }
        }
    }

    async fn send_in_current_run(
        &self,
        action: &ActionEntry,
        request: Request,
        mut cancelled: Pin<&mut impl Future>,
    ) -> Result<String> {
        let mut is_renewed = false;
        loop {
            let Some(run) = self.runs.current(&self.daemon, &request).await? else {
                let in_task = request.with("run", TASK_RUN);
                return self.send(action, in_task, cancelled).await;
            };
            let in_run = request.clone().with("run", &run);
            let reply = self.send(action, in_run, cancelled.as_mut()).await;
            if is_run_lost(&reply) && !is_renewed {
                self.runs.renew(&self.daemon, &run).await?;
                is_renewed = true;
                continue;
            }
            if action.name == EndRun::NAME && reply.is_ok() {
                self.runs.forget(&run).await;
            }
            return reply;
        }
    }

    async fn end_run(&self, request: Request) -> Result<String> {
        let named = request.text("run").unwrap_or_default();
        let run = self.runs.present_id(named).await;
        let reply = self.act(&request.with("run", &run)).await;
        if reply.is_ok() || is_run_lost(&reply) {
            self.runs.forget(&run).await;
        }
        reply
    }

    /// A plain `cancel` doesn't reach an unnamed assistant's requests in the model's runs.
    async fn cancel_all(&self, request: &Request) -> Result<String> {
        let mut all: Value = client::decode(&self.act(request).await?)?;
        let mut withdrawn = all["withdrawn"].as_u64().unwrap_or_default();
        for run in self.runs.ids().await {
            let mut cancel = Envelope::from(Cancel {});
            cancel.run = Some(run);
            if let Ok(more) = self.daemon.send(cancel).await {
                withdrawn += more.withdrawn as u64;
            }
        }
        all["withdrawn"] = withdrawn.into();
        self.unanswered.lock().await.clear();
        self.runs_with_requests.lock().await.clear();
        Ok(all.to_string())
    }

    /// Keeps track of the call while it waits in a run.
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
        if self.needs_request_id(action, &request) {
            let id = match self.unanswered.lock().await.remove(&fields) {
                Some(earlier) => earlier,
                None => random_token(16).map_err(Failure::Refused)?,
            };
            request.set("requestId", &id);
            own_id = Some(id);
        }
        if run != TASK_RUN {
            self.runs_with_requests.lock().await.insert(fields, run);
        }

        let reply = self.act_unless(cancelled, action, &request).await;
        let is_pending =
            matches!(&reply, Err(Failure::Refused(error)) if error.kind == ErrorKind::Pending);
        if !is_pending {
            self.runs_with_requests.lock().await.remove(&fields);
        } else if let Some(id) = own_id {
            self.unanswered.lock().await.insert(fields, id);
        }
        reply
    }

    /// A request id lets one change of a run be withdrawn without the others.
    fn needs_request_id(&self, action: &ActionEntry, request: &Request) -> bool {
        // A simple tool never gives `Pending`, so its id is not kept. Under a new id, only a named
        // assistant's repeat would join the open request.
        let repeat_would_ask_again = simple::is_simple(action) && !self.daemon.is_named();
        self.transport == Transport::Stdio
            && request.text("requestId").is_none()
            && is_new_change(action, request)
            && !repeat_would_ask_again
    }

    async fn act_unless(
        &self,
        cancelled: Pin<&mut impl Future>,
        action: &ActionEntry,
        request: &Request,
    ) -> Result<String> {
        // An HTTP client that hangs up may only have timed out, and its request is to stay open.
        if self.transport == Transport::Http {
            return self.act(request).await;
        }
        let mut reply = pin!(self.act(request));
        tokio::select! {
            reply = &mut reply => return reply,
            _ = cancelled => {}
            () = self.left_waiting() => if self.daemon.is_named() {
                let why = "the user has not answered yet.";
                let pending = ErrorKind::Pending.because(why).hint(Hint::RepeatToWait);
                return Err(Failure::Refused(pending));
            },
        }
        // `cancel` is repeated until the call ends, since it may not have opened its request yet.
        loop {
            if let Ok(reply) = tokio::time::timeout(WITHDRAWAL_INTERVAL, &mut reply).await {
                return reply;
            }
            // Closing cancels every call, and is not the client's word to withdraw it.
            let outlives_bridge = self.daemon.is_named() && self.is_closing.load(Ordering::Relaxed);
            if !outlives_bridge {
                self.daemon.send(withdrawal(action, request)).await?;
            }
        }
    }

    /// Returns once the input has ended while a request is open. Any other call is seen through,
    /// since a script may close its input and still read the replies.
    async fn left_waiting(&self) {
        let mut input_has_ended = self.input_has_ended.subscribe();
        let _ = input_has_ended.wait_for(|has_ended| *has_ended).await;
        loop {
            tokio::time::sleep(LAST_CALL).await;
            let status = self.daemon.runtime_status().await;
            if status.is_ok_and(|status| status.open_requests > 0) {
                return;
            }
        }
    }

    async fn act(&self, request: &Request) -> Result<String> {
        self.daemon.act(&request.to_string()).await
    }
}

/// The `cancel` that reaches this call's request, and as few others as it can.
fn withdrawal(action: &ActionEntry, request: &Request) -> Envelope<Cancel> {
    let field = |name| request.text(name).map(str::to_owned);
    let mut cancel = Cancel {}.in_vault(field("vault"));
    cancel.request_id = field("requestId");
    let run_is_target = action.fields.iter().any(|field| field == "run");
    if cancel.request_id.is_none() && !run_is_target {
        cancel.run = field("run");
    }
    cancel
}

/// The daemon itself refuses the user's own commands.
fn check_offered(action: &ActionEntry) -> Result<()> {
    if action.audience != Audience::Programs {
        return Ok(());
    }
    let refusal = ErrorKind::Forbidden.because(format!("{} is for the user.", action.name));
    Err(Failure::Refused(refusal.hint(Hint::SetUp)))
}

fn is_run_lost(reply: &Result<String>) -> bool {
    matches!(reply, Err(Failure::Refused(error)) if *error.fact() == Fact::NoSuchRun)
}

/// `undo` with no run keeps its meaning of "undo that".
fn is_new_change(action: &ActionEntry, request: &Request) -> bool {
    action.effect.changes(request.fields()) && action.effect != ActionEffect::Undoes
}

fn belongs_in_run(action: &ActionEntry, request: &Request) -> bool {
    let is_about_run = [Cancel::NAME, ListChanges::NAME, EndRun::NAME].contains(&&*action.name);
    is_about_run || is_new_change(action, request)
}

fn fingerprint(request: &Request) -> Revision {
    let mut fields: Value = to_json(request.fields());
    fields["waitMs"] = Value::Null;
    fields.sort_all_objects();
    Revision::of(fields.to_string().as_bytes())
}
