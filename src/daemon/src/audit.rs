//! One record for each call, to the journal and the daily log. A record never holds note text, a
//! query or a message.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use consent::{Connection, Outcome, RecentCommits, Request};
use jiff::Timestamp;
use parking_lot::Mutex;
use protocol::{ActionEffect, CallKind, LogEntry, Result, USER, VaultPath, limits, text};
use serde_json::{Map, Value};

use crate::arguments::Arguments;
use crate::operation_log::OperationLog;

const RUN_CHARS: usize = 64;
/// Room for a name, and for the effect in front of it.
const SUBJECT_CHARS: usize = limits::NAME_BYTES + 45;

pub struct Auditor {
    pub log: OperationLog,
    /// Why the last line could not be written.
    failure: Mutex<Option<String>>,
}

/// The entry of a call that is under way. Each step of the call adds what it learns.
#[derive(Clone)]
pub struct Record {
    pub entry: LogEntry,
    /// The call only collects an outcome whose entry is in the log already.
    pub is_logged: bool,
    /// The call is of a simple tool, whose reply is put into sentences once it is logged.
    pub is_spoken: bool,
    connection: Arc<Connection>,
    recent: Option<RecentCommits>,
    started: Instant,
}

impl Record {
    pub fn begin(connection: Arc<Connection>) -> Self {
        let entry = LogEntry {
            time: Timestamp::now(),
            decision: "none".to_owned(),
            assistant: USER.to_owned(),
            ..LogEntry::default()
        };
        Self {
            entry,
            is_logged: false,
            is_spoken: false,
            connection,
            recent: None,
            started: Instant::now(),
        }
    }

    /// The call counts as activity, which keeps a series of changes together for "undo that".
    pub fn track(&mut self, recent: &RecentCommits) {
        recent.call_began(self.entry.time);
        self.recent = Some(recent.clone());
    }

    pub fn describe(&mut self, arguments: &Arguments) {
        let spec = &arguments.action.spec;
        let fields = &arguments.fields;
        let changes_vault = arguments.changes_vault() && !arguments.is_preview;
        self.entry.action = spec.name.to_owned();
        self.entry.kind = kind_of(spec.effect, changes_vault);
        self.entry.path = loggable_path(text_of(fields, "path"));
        self.entry.destination = loggable_path(text_of(fields, "destination"));
        self.entry.bytes = text_bytes(fields);
        self.entry.subject = arguments.subject();
        self.describe_run(arguments.run.as_deref().or(text_of(fields, "run")));
    }

    pub fn describe_run(&mut self, run: Option<&str>) {
        let run = text::shorten(run.unwrap_or_default(), RUN_CHARS);
        self.entry.run = text::printable_line(&run);
    }

    /// The file that a name without its extension turned out to mean.
    pub fn describe_found(&mut self, path: &VaultPath) {
        self.entry.path = loggable_path(Some(path.as_str()));
    }

    /// For an action that names no path of its own.
    pub fn describe_plan(&mut self, paths: &[VaultPath]) {
        if self.entry.path.is_empty()
            && let Some(first) = paths.first()
        {
            self.describe_found(first);
        }
    }

    /// For the user's look at a request, or answer to it.
    pub fn describe_request<W>(&mut self, request: &Request<W>) {
        self.describe_plan(&request.details.paths);
        self.entry.request = Some(request.id.clone());
        if let Some(vault) = &request.details.vault {
            self.entry.vault.clone_from(&vault.name);
        }
    }

    /// For a call that collects an outcome. It has not seen what the record of the request has.
    pub fn describe_like(&mut self, of_request: &Self) {
        self.entry.path.clone_from(&of_request.entry.path);
        self.entry.vault.clone_from(&of_request.entry.vault);
        self.entry.change = of_request.entry.change;
        self.entry.summary.clone_from(&of_request.entry.summary);
    }

    fn describe_reply(&mut self, reply: &Value) {
        if let Some(run) = reply["run"].as_str() {
            self.describe_run(Some(run));
        }
        if self.entry.path.is_empty() {
            self.entry.path = loggable_path(reply["path"].as_str());
        }
        if let Some(start) = reply["offset"].as_u64() {
            self.entry.bytes = match reply["nextOffset"].as_u64() {
                Some(end) => end.saturating_sub(start),
                None => decoded_bytes(reply["content"].as_str(), reply["encoding"].as_str()),
            };
        }
    }
}

impl Auditor {
    pub fn in_folder(state_folder: &Path) -> Self {
        Self {
            log: OperationLog::in_folder(state_folder),
            failure: Mutex::default(),
        }
    }

    /// Writes the record of a call that has ended.
    pub fn close(&self, record: Record, result: &Result<Value>) {
        if let Some(recent) = &record.recent {
            recent.call_ended(Timestamp::now());
        }
        if !record.is_logged {
            self.write(record, result);
        }
    }

    /// Writes the outcome of a request that no call waits for, under the call that asked.
    pub fn close_request(&self, mut record: Record, request_id: &str, outcome: &Outcome) {
        record.entry.time = Timestamp::now();
        record.entry.request = Some(request_id.to_owned());
        record.entry.decision.clone_from(&outcome.decision);
        self.write(record, &outcome.result);
    }

    pub fn warning(&self) -> Option<String> {
        let cause = self.failure.lock().clone()?;
        Some(format!("The operation log can't be written: {cause}."))
    }

    fn write(&self, mut record: Record, result: &Result<Value>) {
        if let Ok(reply) = result {
            record.describe_reply(reply);
        }
        let microseconds = record.started.elapsed().as_micros();
        let mut entry = record.entry;
        entry.outcome = outcome_name(result).to_owned();
        entry.subject = text::printable_line(&text::shorten(&entry.subject, SUBJECT_CHARS));
        entry.caller.clone_from(&record.connection.name);
        entry.program = record.connection.program().to_owned();
        entry.duration_us = u64::try_from(microseconds).unwrap_or(u64::MAX);
        to_journal(&entry);
        let appended = self.log.append(entry);
        *self.failure.lock() = appended.err().map(|cause| cause.to_string());
    }
}

pub fn kind_of(effect: ActionEffect, changes_vault: bool) -> CallKind {
    if changes_vault {
        CallKind::Change
    } else if effect == ActionEffect::Administers {
        CallKind::Other
    } else {
        CallKind::Read
    }
}

pub fn outcome_name<T>(result: &Result<T>) -> &'static str {
    match result {
        Ok(_) => "ok",
        Err(error) => error.kind.into(),
    }
}

fn to_journal(entry: &LogEntry) {
    let mut parts = vec![
        entry.action.as_str(),
        entry.path.as_str(),
        entry.destination.as_str(),
        entry.subject.as_str(),
    ];
    parts.retain(|part| !part.is_empty());
    tracing::info!(
        jarvis_action = entry.action,
        jarvis_path = entry.path,
        jarvis_outcome = entry.outcome,
        jarvis_decision = entry.decision,
        jarvis_caller = entry.caller,
        jarvis_assistant = entry.assistant,
        jarvis_vault = entry.vault,
        jarvis_run = entry.run,
        jarvis_bytes = entry.bytes,
        jarvis_duration_us = entry.duration_us,
        "{} → {} (by {} as {}, decision {})",
        parts.join(" "),
        entry.outcome,
        entry.program,
        entry.assistant,
        entry.decision
    );
}

fn text_of<'a>(fields: &'a Map<String, Value>, field: &str) -> Option<&'a str> {
    fields.get(field)?.as_str()
}

/// What is no path may be note text in the wrong field, so only the start of its first line is
/// kept.
fn loggable_path(path: Option<&str>) -> String {
    let path = path.unwrap_or_default();
    if VaultPath::parse(path).is_ok() {
        return text::printable_line(path);
    }
    let first_line = path.lines().next().unwrap_or_default();
    text::printable_line(&text::shorten(first_line, limits::NAME_BYTES))
}

/// The size of the texts in a call. Those in a batch's actions and in a list of edits count too.
fn text_bytes(fields: &Map<String, Value>) -> u64 {
    let mut bytes = decoded_bytes(text_of(fields, "content"), text_of(fields, "encoding"));
    for field in ["query", "replace"] {
        bytes += text_of(fields, field).unwrap_or_default().len() as u64;
    }
    let items = fields.values().filter_map(Value::as_array).flatten();
    for inner_fields in items.filter_map(Value::as_object) {
        bytes += text_bytes(inner_fields);
    }
    bytes
}

fn decoded_bytes(content: Option<&str>, encoding: Option<&str>) -> u64 {
    let content = content.unwrap_or_default();
    let bytes = match encoding {
        Some("base64") => content.trim_end_matches('=').len() * 3 / 4,
        _ => content.len(),
    };
    bytes as u64
}
